"""Hosts, real time, replays and checkpoints."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from conftest import TIMEOUT_S
from scenarios import link, probe, scenario

SHOP = scenario(
    """
    [parameters]
    service = "0.8 s"
    [simulators.door]
    kind = "devs"
    model = "std.Source"
    params = { interval = "1 s", distribution = "exponential" }
    [simulators.desk]
    kind = "devs"
    model = "std.Server"
    params.service = "$service"
    [simulators.tank]
    kind = "ode"
    step = "2 s"
    inputs.feed = { unit = "m/s" }
    states.h = { start = 0, rate = "feed" }
    [record]
    ports = ["desk.out", { port = "desk.wait", every = "7 s" }, "tank.h"]
    [measures]
    served = { count = "desk.out" }
    wait = { mean = "desk.wait" }
    level = { last = "tank.h" }
    """,
    link("door.out", "desk.in", 'delay = "3 s"'),
    until="100 s",
)


@pytest.fixture
def shop(simweft):
    simweft.write("s.toml", SHOP)
    return lambda *more, status=0: simweft.json("run", "s.toml", *more, status=status)


@contextmanager
def running(simweft, *more):
    """Gives a function that sends commands and returns their answers, and the process."""
    with simweft.start("run", "s.toml", "--json", *more) as process:

        def ask(*commands, status=0):
            flags = [word for command in commands for word in ("-c", command)]
            done = simweft("host", process.pid, "--json", *flags, status=status)
            return [json.loads(line) for line in done.stdout.splitlines()]

        try:
            yield ask, process
        finally:
            process.kill()


def result(process):
    return json.loads(process.communicate(timeout=TIMEOUT_S)[0])


def rows(simweft, run):
    query = "SELECT seq, time_ns, microstep, source, port, value FROM trace WHERE run = ? ORDER BY seq"
    return simweft.query("s.db", query, run)


@pytest.mark.parametrize("threads", [1, 2])
def test_watching_and_stepping_change_nothing(simweft, shop, threads):
    plain = shop()
    with running(simweft, "--paused", "--threads", threads) as (ask, process):
        assert ask("status")[0]["text"] == "paused before 0 s of 100 s"
        assert ask("step")[0]["time_ns"] == 1
        assert ask("pause 20 s", "resume", "wait")[2]["time_ns"] == 20e9
        assert ask("step 5 s")[0]["text"] == "paused before 25 s"
        served = sum(row[4] == "out" and row[1] < 25e9 for row in rows(simweft, 1))
        assert ask("measures")[0]["measures"]["served"] == served
        assert "saved" in ask("state desk")[0]
        (fortieth,) = [row[1] for row in rows(simweft, 1) if row[4:] == ("out", 40)]
        assert ask("break desk.out x == 40", "resume", "wait")[2]["time_ns"] == fortieth + 1
        ask("resume")
        assert result(process) == plain | {"run": 2}
    assert rows(simweft, 2) == rows(simweft, 1)


def test_inputs_are_converted_recorded_and_replayed(simweft, shop):
    with running(simweft, "--paused", "--seed", 5, "--set", "service=0.5 s") as (ask, process):
        ask("pause 9 s", "resume", "wait", "send tank.feed 3.6 km/h", "send desk.in a late guest")
        ask("checkpoint c", "resume")
        live = result(process)
    # The tank has a step, so the input counts from 10 s.
    assert live["measures"]["level"] == pytest.approx(90)
    assert "a late guest" in [row[5] for row in rows(simweft, 1)]
    assert shop("--replay", "s.db") == live | {"run": 2}
    assert shop("--resume", "c") == live | {"run": 3}
    assert rows(simweft, 1) == rows(simweft, 2) == rows(simweft, 3)
    assert shop("--seed", 5, "--set", "service=0.5 s")["digest"] != live["digest"]
    assert shop("--replay", "s.db", "--replay-run", 1, "--threads", 2)["digest"] == live["digest"]


def test_a_replay_says_whether_it_matches(simweft, shop):
    shop()
    assert "has the digest of run 1" in simweft("run", "s.toml", "--replay", "s.db").stderr
    assert "differs from run 2" in simweft("run", "s.toml", "--replay", "s.db", "--seed", 9).stderr


def test_a_host_hears_that_its_switch_was_refused(simweft):
    simweft.write("units.csv", "id,parent,men\nc,,\np,c,30\n")
    entities = """
    objects.Unit.men = { type = "int", aggregate = "sum" }
    entities = { class = "Unit", file = "units.csv", levels = ["company", "platoon"] }
    """
    simweft.write("s.toml", 'format = 1\nrun.until = "9 s"\n' + entities)
    with running(simweft, "--paused") as (ask, _):
        answers = ask("switch c compnay", "step", "switch c company", "step")
    assert 'the switch of "c" at 0 s was refused' in answers[1]["text"]
    assert "refused" not in answers[3]["text"]


def test_a_refused_command_changes_nothing(simweft, shop):
    refusals = {
        "puase": "did you mean `pause`",
        "send tank.feed 3 kg": "mass",
        "send tank.fed 1": "feed",
        "send tank.feed": "expected: send PORT VALUE",
        "break tank.h y > 1": "unknown name",
        "step -1 s": "longer than zero",
        "switch red platoon": "no [entities]",
        "checkpoint s.toml": "would be replaced",
        "speed 0": "above zero",
    }
    with running(simweft, "--paused") as (ask, process):
        for command, words in refusals.items():
            assert words in ask(command, status=2)[0]["error"]
        ask("resume")
        assert result(process)["digest"] == shop()["digest"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_another_user_cannot_attach(simweft, shop):
    with running(simweft, "--paused") as (ask, process):
        ask("status")
        with socket.socket(socket.AF_UNIX) as connection:
            os.seteuid(65534)
            try:
                connection.connect(f"\0simweft/0/{process.pid}")
            finally:
                os.seteuid(0)
            assert connection.recv(1) == b""
        assert ask("status")[0]["state"] == "paused"


def attached(process):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(f"\0simweft/{os.geteuid()}/{process.pid}")
    return connection


def answer_to(connection, command):
    connection.sendall(command + b"\n")
    with connection.makefile() as answers:
        return json.loads(answers.readline())


def test_a_host_past_the_limit_is_told_why(simweft, shop):
    with running(simweft, "--paused") as (ask, process), ExitStack() as hosts:
        ask("status")
        for _ in range(64):
            last = hosts.enter_context(attached(process))
            assert answer_to(last, b"status")["state"] == "paused"
        assert "limit of 64 hosts" in ask("status", status=2)[0]["error"]
        # The run hangs up once it has seen this host leave.
        last.shutdown(socket.SHUT_WR)
        assert last.recv(1) == b""
        assert ask("resume", "wait")[1]["digest"] == shop()["digest"]


def test_a_command_past_the_limit_is_refused(simweft, shop):
    longest = "status".ljust(2**20)
    with running(simweft, "--paused") as (ask, process):

        def script(text):
            host = [simweft.path, "host", str(process.pid)]
            return subprocess.run(host, input=text, capture_output=True, text=True, timeout=TIMEOUT_S)

        assert script(longest).stdout.startswith("paused")
        for text in (longest + " ", "#" * 2**21 + "stop"):
            refused = script(text)
            assert (refused.returncode, refused.stderr) == (2, "a command has at most 1 MiB\n")
        with attached(process) as connection:
            assert "at most 1 MiB" in answer_to(connection, longest.encode() + b" ")["error"]
        assert ask("status")[0]["state"] == "paused"


def test_real_time_never_runs_ahead_of_the_clock(shop):
    start = time.monotonic()
    paced = shop("--realtime", 200)
    assert time.monotonic() - start >= 0.5
    assert paced["digest"] == shop()["digest"]


def test_a_stalled_run_names_whom_it_waits_for_and_reports_its_lag(simweft):
    os.mkfifo(simweft.folder / "gate")
    stalling = """import sys
for line in sys.stdin:
    if '"grant"' in line: open("gate").read()
    print('{"inputs":{},"outputs":{},"next":0}' if '"init"' in line else '{"y":[],"next":null}', flush=True)
"""
    simweft.write("slow.py", stalling)
    simweft.write("s.toml", scenario('[simulators.slow]\nkind = "process"\ncommand = ["python3", "slow.py"]'))
    with running(simweft, "--realtime", 1000) as (ask, process):
        with (simweft.folder / "gate").open("w"):
            assert ask("status")[0]["waiting_for"] == "slow"
            # The progress line first shows after a second.
            assert "waiting for slow" in process.stderr.readline()
            assert "waiting for slow" in process.stderr.readline()
        assert "behind the wall clock" in process.communicate(timeout=TIMEOUT_S)[1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint(simweft, shop, number):
    with running(simweft, "--paused", "--checkpoint", "c", "--realtime", 1) as (ask, process):
        ask("step 30 s", "resume")
        process.send_signal(number)
        assert result(process)["status"] == "interrupted"
        assert process.returncode == 130
    assert shop("--resume", "c") | {"run": 3} == shop()
    assert rows(simweft, 2) == rows(simweft, 3)


def test_a_killed_run_continues_from_its_last_interval(simweft, shop):
    with running(simweft, "--paused", "--checkpoint", "c", "--checkpoint-every", "20 s") as (ask, _):
        ask("step 50 s")
    assert "after 40 s" in simweft.refuses("run", "s.toml", "--resume", "c", "--until", "39 s")
    assert shop("--resume", "c") | {"run": 3} == shop()
    assert rows(simweft, 2) == rows(simweft, 3)


def test_one_checkpoint_answers_several_what_ifs(simweft, shop):
    shop("--until", "50 s", "--checkpoint", "c")
    slow, quick = (shop("--resume", "c", "--set", f"service={span}") for span in ("5 s", "0.1 s"))
    assert slow["measures"]["served"] < quick["measures"]["served"]
    before = rows(simweft, 1)
    assert rows(simweft, 2)[: len(before)] == rows(simweft, 3)[: len(before)] == before


def test_a_table_goes_on_by_time_in_another_file(simweft):
    simweft.write("a.csv", "t,v\n0,1\n1,1\n2,1\n3,1\n")
    simweft.write("b.csv", "t,v\n-2,9\n-1,9\n0,9\n1,9\n2,20\n3,300\n")
    table = '[simulators.a]\nkind = "table"\nfile = "a.csv"\ntime = "t"\ntime_unit = "s"\n'
    simweft.write("s.toml", scenario(table, '[measures]\nv.sum = "a.v"'))
    simweft("run", "s.toml", "--until", "1.5 s", "--checkpoint", "c")
    continued = simweft.json("run", "s.toml", "--resume", "c", "--set", "simulators.a.file=b.csv")
    assert continued["measures"] == {"v": 322}


def test_a_wrong_checkpoint_is_refused(simweft, shop):
    shop("--until", "50 s", "--checkpoint", "c")
    whole = (simweft.folder / "c").read_bytes()
    damages = [whole[:-1], whole[:25], whole + b"x", whole[:99] + bytes([whole[99] ^ 1]) + whole[100:]]
    for damaged in damages:
        (simweft.folder / "bad").write_bytes(damaged)
        assert "bad: the checkpoint is damaged" in simweft.refuses("run", "s.toml", "--resume", "bad")
    os.truncate(simweft.folder / "bad", 5 << 30)
    assert "limit of 4 GiB" in simweft.refuses("run", "s.toml", "--resume", "bad")
    assert "not a checkpoint" in simweft.refuses("run", "s.toml", "--resume", "s.db")
    assert "would be replaced" in simweft.refuses("run", "s.toml", "--checkpoint", "s.db")
    assert "random streams" in simweft.refuses("run", "s.toml", "--resume", "c", "--seed", 1)
    other = simweft.write("other.toml", SHOP.replace('"1 s"', '"2 s"'))
    assert "another scenario" in simweft.refuses("run", other, "--resume", "c")
    assert simweft.query("s.db", "SELECT count(*) FROM runs") == [(1,)]


def test_those_that_cannot_save_are_named_before_the_run(simweft):
    simweft.write("s.toml", scenario(probe("a"), probe("b")))
    assert "a, b cannot be saved" in simweft.refuses("run", "s.toml", "--checkpoint", "c")


def test_a_checkpoint_of_format_1_is_continued(simweft, shop):
    shutil.copy(Path(__file__).with_name("checkpoint-format-1.ckpt"), simweft.folder / "c")
    assert shop("--resume", "c")["measures"] == pytest.approx(shop()["measures"])
