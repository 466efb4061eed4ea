"""The package's commands, against the command line's."""

import gc
import re
import signal
import subprocess
import sys
import threading
import warnings

import pytest
from conftest import ROOT, TIMEOUT_S
from package import sw

DESK = """format = 1
parameters.service = "3 min"
run.until = "20 h"
links = [{ from = "door.out", to = "desk.in" }]
[simulators]
door = { kind = "devs", model = "std.Source", params = { interval = "4 min", distribution = "exponential" } }
desk = { kind = "devs", model = "std.Server", params.service = "$service" }
[measures]
wait = { mean = "desk.wait", unit = "min" }
[study]
replications = 4
factors.service = ["3 min", "2 min"]
[solve]
vary = "service"
range = ["1 min", "3.5 min"]
target = "wait <= 2 min"
tolerance = 0.1
"""


@pytest.fixture
def desk(simweft, monkeypatch):
    monkeypatch.chdir(simweft.folder)
    return sw.load(simweft.write("desk.toml", DESK))


def python(folder, *arguments):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=TIMEOUT_S
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_run_is_that_of_the_command_line(desk, simweft):
    theirs = simweft.json("run", "desk.toml", "--set", "service=2 min", "--seed", 7, "--until", "5 h")
    ours = desk.run({"service": "2 min"}, seed=7, until=5 * 3600, output="desk.db")
    assert (ours.number, ours.status, ours.seed, ours.units) == (2, "finished", 7, {"wait": "min"})
    assert (ours.digest, ours.measures, ours.time_ns) == (
        theirs["digest"],
        theirs["measures"],
        theirs["time_ns"],
    )
    sql = "SELECT time_ns, source, port, value FROM trace WHERE run = 1 ORDER BY seq"
    rows = ours.trace[["time_ns", "source", "port", "value"]].itertuples(index=False, name=None)
    assert list(rows) == simweft.query("desk.db", sql)
    assert ours.port("desk.wait")["value"].mean() / 60 == pytest.approx(ours.measures["wait"])
    assert list(sw.Results("desk.db").runs["wait"]) == [ours.measures["wait"]] * 2
    assert desk.run(replay=ours).digest == ours.digest


def test_a_study_and_a_search_are_those_of_the_command_line(desk, simweft):
    study = desk.study()
    theirs = simweft.json("study", "desk.toml")
    assert study.answer == theirs
    assert list(study.points["high"]) == [point["measures"]["wait"]["high"] for point in theirs["points"]]
    means = study.runs.groupby("service")["wait"].mean()
    assert study.differences["mean"].item() == pytest.approx(means["2 min"] - means["3 min"])
    assert "</html>" in study.report("study.html").read_text()
    solution = desk.solve()
    assert solution.answer == simweft.json("solve", "desk.toml")
    assert solution.low <= solution.value <= solution.high
    assert solution.path["n"].sum() > 0


def test_factors_keep_their_order(desk):
    study = desk.study(factors={"service": ["1 min", "2 min"], "run.seed": range(2)}, replications=2)
    assert study.factors == ["service", "run.seed"]
    assert list(study.points["run.seed"]) == [0, 1, 0, 1]
    assert list(study.runs["replication"]) == [0, 1] * 4


def test_a_search_without_an_answer_raises(desk):
    with pytest.raises(sw.RunError) as failure:
        desk.solve(target="wait <= 1 d")
    assert failure.value.result.value is None
    assert str(failure.value) == repr(desk.solve(target="wait <= 1 d", check=False))


def test_a_study_keeps_what_did_not_fail():
    class Fragile(sw.Model):
        limit: int = 0

        def time_advance(self):
            return 1

        def internal(self):
            assert self.now < self.limit

    scenario = sw.Scenario(until=5).add("it", Fragile).measure("one", expression="1")
    with pytest.raises(sw.RunError, match=r"(?s)limit = 3 failed: it at 3 s: Assert.*4 of 8 runs") as failure:
        scenario.study(factors={"simulators.it.params.limit": [3, 9]}, replications=4, threads=2)
    assert list(failure.value.result.runs["status"].sort_values()) == ["failed"] * 4 + ["finished"] * 4
    assert len(failure.value.result.failures) == 4


def test_errors_have_the_command_line_s_text(desk, simweft):
    with pytest.raises(sw.InputError) as refusal:
        desk.run({"service": "3 kg", "simulators.door.modle": "x"})
    flags = "--set", "service=3 kg", "--set", "simulators.door.modle=x"
    assert str(refusal.value) == simweft.refuses("run", "desk.toml", *flags).strip()
    assert len(refusal.value.problems) == 2
    for work, arguments in [
        (lambda: sw.load("absent.toml"), ["check", "absent.toml"]),
        (lambda: sw.Results("desk.toml"), ["report", "desk.toml"]),
        (lambda: sw.describe("std.Sever"), ["describe", "std.Sever"]),
        (lambda: desk.run(realtime=-1), ["run", "desk.toml", "--realtime=-1"]),
        (lambda: desk.run(resume="desk.toml"), ["run", "desk.toml", "--resume", "desk.toml"]),
    ]:
        with pytest.raises(sw.InputError) as refusal:
            work()
        assert str(refusal.value) == simweft.refuses(*arguments).strip()


def test_a_loaded_scenario_can_be_added_to(desk):
    desk.add("exit", "std.Sink").link("desk.out", "exit.in", delay=30).measure("left", last="exit.count")
    run = desk.run()
    assert run.measures["left"] == pytest.approx(300, rel=0.2)
    assert run.settings == desk.resolve()


def test_diff_finds_the_setting_and_the_first_message(desk):
    a, b = desk.run(), desk.run({"service": "2 min"}, debug=(0, "1 h"))
    found = sw.diff(a, b)
    assert list(found.settings.loc["parameters.service"]) == ["3 min", "2 min"]
    assert found.time_ns == b.trace.query("port == 'wait'")["time_ns"].iloc[0]
    assert set(found.messages["side"]) == {"before", "a", "b"}
    assert "parameters.service" in str(found)
    assert "state" in set(b.debug["event"])
    assert sw.diff(a, desk.run()).same_messages
    closer = sw.diff(desk.run(debug=found.window), desk.run({"service": "2 min"}, debug=found.window))
    assert "The debug traces part" in str(closer)
    assert {"a", "b"} <= set(closer.debug_events["side"])


@pytest.mark.parametrize("command", ["check", "run", "study", "solve"])
def test_warnings_are_those_of_the_command_line(desk, simweft, command):
    link = '{ from = "door.out", to = "desk.in" }'
    simweft.write("desk.toml", DESK.replace(link, f"{link}, {link}"))
    with warnings.catch_warnings(), pytest.raises(sw.ScenarioWarning) as raised:
        warnings.simplefilter("error")
        getattr(desk, command)()
    assert str(raised.value) == simweft("check", "desk.toml").stderr.replace("warning: ", "").strip()


def test_a_file_that_changed_since_the_checkpoint_is_named_at_the_callers_line(desk, simweft):
    simweft.write("rain.csv", "t,rain\n0,1\n")
    desk.add("sky", kind="table", file="rain.csv", time="t", time_unit="s").run(until="1 h", checkpoint="c")
    simweft.write("rain.csv", "t,rain\n0,2\n")
    with pytest.warns(sw.ScenarioWarning, match="rain.csv differs") as caught:
        desk.run(resume="c")
    assert [warning.filename for warning in caught] == [__file__]


def test_a_run_without_an_output_leaves_no_file(desk, simweft):
    path = desk.run().results.path
    gc.collect()
    assert not path.parent.exists()
    assert [file.name for file in simweft.folder.iterdir()] == ["desk.toml"]


def test_python_goes_on_while_a_run_waits(tmp_path):
    """The run's program does not answer until Python has made a file, which needs the GIL."""
    started = threading.Event()
    program = "echo up >&2; until [ -e go ]; do sleep 0.01; done; read x; echo '{\"next\":null}'; read x"
    scenario = sw.Scenario(until=1, folder=tmp_path).add(
        "it", kind="process", command=["sh", "-c", program], timeout="60 s"
    )
    scenario.log = lambda line: started.set()
    helper = threading.Thread(target=lambda: started.wait(TIMEOUT_S) and (tmp_path / "go").touch())
    helper.start()
    assert scenario.run().status == "finished"
    helper.join()


ENDLESS = """
import simweft
class Stuck(simweft.Model):
    def time_advance(self): return 1
    def internal(self):
        if self.now == 1: print("running", flush=True)
        while {stuck}: pass
scenario = simweft.Scenario(until="99999 d").add("it", Stuck).measure("one", expression="1")
try:
    scenario.{command}
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize(
    ("stuck", "command"),
    [
        (False, "run(checkpoint='saved', output='out.db')"),
        (True, "run(output='out.db')"),
        (True, "study(replications=4, threads=2)"),
    ],
)
def test_ctrl_c_raises_keyboard_interrupt(stuck, command, tmp_path):
    code = ENDLESS.format(stuck=stuck, command=command)
    with subprocess.Popen(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            assert "running" in child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert child.wait(TIMEOUT_S) == 0
            assert child.stdout.read().endswith("interrupted\n")
        finally:
            child.kill()
    if "out.db" in command:
        assert sw.Results(tmp_path / "out.db").run().status == "interrupted"
    assert (tmp_path / "saved").exists() == ("checkpoint" in command)


def test_the_notebook_plots_a_study_in_under_20_lines(tmp_path):
    notebook = sw.EXAMPLES / "python/notebook.py"
    assert len(notebook.read_text().splitlines()) < 20
    assert python(tmp_path, notebook).count("shortage") == 6
    assert (tmp_path / "shortage.png").read_bytes().startswith(b"\x89PNG")


def test_the_comparison_finds_the_cause_and_the_better_design(tmp_path):
    printed = python(tmp_path, sw.EXAMPLES / "python/compare.py")
    assert re.search(r'parameters.consultation +"8 min" +-> +"9 min"', printed)
    # Two slow doctors with a queue each keep patients waiting longer.
    assert float(re.search(r"two +wait +\S+ +(\S+)", printed)[1]) > 0
    assert (tmp_path / "designs.html").exists()


def test_the_manual_s_code_runs(tmp_path):
    blocks = re.findall(
        r"^```python\n(.*?)^```$", (ROOT / "docs/python.md").read_text(), re.DOTALL | re.MULTILINE
    )
    assert len(blocks) > 3
    (tmp_path / "manual.py").write_text("\n".join(blocks))
    python(tmp_path, "manual.py")
