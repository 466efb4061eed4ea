"""Bad luck: a kill at each step of a run and of a study, and a disk that fills."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import ROOT, TIMEOUT_S

# It notes its own id and its helper's. At the request that `fate` numbers, counted over all its runs, it
# kills the process that `fate` names: Simweft, which is its parent, itself, or the guard beside it.
PROGRAM = """
sleep 600 </dev/null >/dev/null 2>&1 &
echo $$ $! >>pids
while read -r request; do
  read -r left victim <fate
  echo $((left - 1)) $victim 1<>fate
  if [ $left = 1 ]; then
    case $victim in
      parent) kill -9 $PPID; sleep 600 ;;
      itself) kill -9 $$ ;;
      guard) for id in $(cat /proc/$PPID/task/*/children); do [ $id = $$ ] || kill -9 $id; done ;;
    esac
  fi
  case $request in
    *'"init"'*) echo '{"inputs": {"in": "float"}, "outputs": {"out": "float"}, "next": 0}' ;;
    *'"grant"'*) echo '{"y": [["out", 1]], "next": null}' ;;
    *'"input"'*) echo '{"y": [["out", 2]], "next": null}' ;;
    *) exit ;;
  esac
done
"""
SCENARIO = """
format = 1
run.until = "1500 ms"
links = [{ from = "clock.out", to = "program.in" }, { from = "noise.out", to = "dice.in" }]
simulators.clock = { kind = "devs", model = "std.Source", params.interval = "1 s" }
simulators.noise = { kind = "devs", model = "std.Source", params.interval = "1 ms" }
simulators.dice = { kind = "devs", model = "std.Channel", params = { delay = "1 ms", loss = 0.5 } }
simulators.program = { kind = "process", command = ["sh", "program.sh"] }
measures = { sent = { sum = "program.out" }, ticks = { count = "dice.out" } }
study.replications = 2
"""
REQUESTS = 4  # init, grant, input and stop
FIRST_RUN = "SELECT * FROM trace WHERE run = 1"


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_nothing_is_left(simweft):
    def left():
        pids = (simweft.folder / "pids").read_text().split()
        return [*filter(is_alive, pids), *(simweft.folder / "tmp").iterdir()]

    deadline = time.monotonic() + TIMEOUT_S
    while left() and time.monotonic() < deadline:
        time.sleep(0.005)
    assert left() == []


@pytest.fixture
def earlier(simweft, monkeypatch):
    """The result and the rows of a first run in s.db."""
    (simweft.folder / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(simweft.folder / "tmp"))
    simweft.write("program.sh", PROGRAM)
    simweft.write("s.toml", SCENARIO)
    simweft.write("fate", "0 nobody\n")
    return simweft.json("run", "s.toml"), simweft.query("s.db", FIRST_RUN)


def assert_whole(simweft, earlier):
    result, rows = earlier
    assert simweft.json("run", "s.toml")["digest"] == result["digest"]
    assert simweft.query("s.db", FIRST_RUN) == rows
    assert simweft.query("s.db", "PRAGMA integrity_check") == [("ok",)]
    assert simweft.query("s.db", "SELECT run FROM runs WHERE status = 'running'") == []
    assert_nothing_is_left(simweft)


@pytest.mark.parametrize(("victim", "status"), [("parent", -signal.SIGKILL), ("itself", 1), ("guard", 0)])
def test_a_kill_at_each_step_of_a_run(simweft, earlier, victim, status):
    for step in range(1, REQUESTS + 1):
        simweft.write("fate", f"{step} {victim}\n")
        simweft("run", "s.toml", status=status)
        assert_whole(simweft, earlier)


@pytest.mark.parametrize("victim", ["parent", "itself"])
def test_a_study_resumes_after_a_kill_at_each_step(simweft, earlier, victim):
    simweft.write("fate", "0 nobody\n")
    study = ["study", "s.toml", "--threads", 1]
    whole = simweft.json(*study, "-o", "whole.db")
    steps = -int((simweft.folder / "fate").read_text().split()[0])
    assert steps >= 2 * REQUESTS
    for step in range(1, steps + 1):
        simweft.write("fate", f"{step} {victim}\n")
        simweft(*study, "--fresh", status=-signal.SIGKILL if victim == "parent" else None)
        assert simweft.json(*study) == whole
    assert_whole(simweft, earlier)


def with_room(simweft, size, *arguments):
    """Runs it while no file may grow past `size` bytes."""
    return subprocess.run(
        [simweft.path, *arguments],
        cwd=simweft.folder,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_S,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        check=False,
    )


def test_a_study_resumes_after_the_disk_was_full(simweft, earlier):
    study = ["study", "s.toml", "--replications", "4", "--set", 'study.series=["noise.out"]']
    whole = simweft.json(*study, "-o", "whole.db")
    for size in (4096, 40_000, 80_000, 160_000):
        done = with_room(simweft, size, *study, "--fresh")
        assert done.returncode in (1, 2)
        assert "s.db" in done.stderr
        assert simweft.json(*study) == whole
    assert_whole(simweft, earlier)


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_full_disk_leaves_the_previous_output(simweft, earlier, command):
    simweft.write("out", "the previous one")
    done = with_room(simweft, 40_000, command, "s.db", "-o", "out")
    assert (done.returncode, done.stderr.partition(":")[0]) == (1, "cannot write out")
    assert [path.read_text() for path in simweft.folder.glob("out*")] == ["the previous one"]


@pytest.mark.parametrize("command", [("export", "s.db"), ("report", "s.db"), ("graph", "s.toml")])
def test_an_output_never_replaces_a_checkpoint(simweft, earlier, command):
    simweft("run", ROOT / "examples/plant/scenario.toml", "--checkpoint", "c")
    before = (simweft.folder / "c").read_bytes()
    os.symlink("c", simweft.folder / "link")
    for name in ("c", "link"):
        assert "a checkpoint" in simweft.refuses(*command, "-o", name)
    assert (simweft.folder / "c").read_bytes() == before
