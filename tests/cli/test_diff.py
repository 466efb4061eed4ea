"""Why two runs differ, and the debug trace."""

import pytest
from scenarios import link, probe, scenario

TABLE = '[simulators.t]\nkind = "table"\nfile = "t.csv"\ntime = "t"\ntime_unit = "s"\n'
SERVER = '[simulators.desk]\nkind = "devs"\nmodel = "std.Delay"\nparams = { delay = "2 s" }\n'
MEASURES = '[measures]\ntotal = { sum = "t.v" }\n'


def run_on(simweft, third, *flags, more="", folder="."):
    simweft.write(f"{folder}/t.csv", f"t,v,w\n0,1,0\n1,2,0\n2,{third},0\n3,4,0\n")
    simweft.write(f"{folder}/s.toml", scenario(TABLE, SERVER, link("t.v", "desk.in"), MEASURES, more))
    return simweft("run", f"{folder}/s.toml", *flags)


def test_equal_runs_from_two_folders(simweft):
    run_on(simweft, 3)
    run_on(simweft, 3, "-o", "other.db", folder="moved")
    diff = simweft.json("diff", "s.db", "other.db")
    assert diff["same_messages"]
    assert (diff["settings"], diff["inputs"], diff["measures"], diff["messages"]) == ([], [], [], None)
    assert "same messages" in simweft("diff", "s.db", "other.db").stdout


def test_a_changed_input_file_and_the_first_message_that_differs(simweft):
    run_on(simweft, 3)
    run_on(simweft, 30, "--seed", 5)
    diff = simweft.json("diff", "s.db")
    assert diff["settings"] == [{"name": "seed", "a": 0, "b": 5}]
    assert [change["name"][-5:] for change in diff["inputs"]] == ["t.csv"]
    assert diff["measures"] == [{"name": "total", "a": 10, "b": 37}]
    parting = diff["messages"]
    assert parting["time_ns"] == 2 * 10**9
    assert [(parting[side][0]["place"], parting[side][0]["value"]) for side in "ab"] == [
        ("t.v", 3),
        ("t.v", 30),
    ]
    assert '--debug "' in simweft("diff", "s.db").stdout


def test_a_message_that_one_run_lacks(simweft):
    run_on(simweft, 3)
    run_on(simweft, 3, "--set", "simulators.desk.params.delay=3 s")
    diff = simweft.json("diff", "s.db", "--run", 2, "--run", 1)
    assert diff["settings"] == [{"name": "simulators.desk.params.delay", "a": "3 s", "b": "2 s"}]
    assert (diff["messages"]["time_ns"], diff["messages"]["b"][0]["place"]) == (2 * 10**9, "desk.out")


def test_a_shorter_run_and_other_recording_are_no_parting(simweft):
    run_on(simweft, 3)
    run_on(simweft, 3, "--until", "2 s", more='[record]\nports = ["t.w", { port = "t.v", every = "2 s" }]')
    diff = simweft.json("diff", "s.db")
    assert diff["messages"] is None
    assert {"t.v", "desk.out"} <= set(diff["ports_left_out"])


def test_a_failed_run_only_breaks_off(simweft):
    simweft.write("s.toml", scenario(probe("a")))
    simweft("run", "s.toml")
    simweft("run", "s.toml", "--set", "simulators.a.params.fail_at_s=2", status=1)
    text = simweft("diff", "s.db").stdout
    assert "the pump broke" in text and "2 messages that both recorded agree until" in text


def test_debug_traces_find_a_difference_that_is_not_recorded(simweft):
    nothing = "[record]\nports = []"
    plain = run_on(simweft, 3, "--json", "-o", "plain.db", more=nothing)
    traced = run_on(simweft, 3, "--json", "--debug", "1 s..2 s", more=nothing)
    assert traced.stdout == plain.stdout
    assert "1 s: delivered t.v -> desk.in: 2" in traced.stderr
    assert "1 s: dropped t.w: 0" in traced.stderr
    assert '2 s: state desk: {"desk":{"now":2.0,' in traced.stderr
    assert simweft.query("s.db", "SELECT DISTINCT time_ns / 1e9 FROM debug ORDER BY 1") == [(1,), (2,)]

    run_on(simweft, 30, "--debug", "2 s..", more=nothing)
    diff = simweft.json("diff", "s.db")
    assert diff["messages"] is None
    assert [diff["debug"][side][0]["value"] for side in "ab"] == [3, 30]
    assert "The debug traces part at 2 s" in simweft("diff", "s.db").stdout


def test_a_state_that_differs_is_named_and_traced_back(simweft):
    text = """
        run.until = "9 s"
        links = [{ from = "clock.out", to = "line.in" }]
        simulators.clock = { kind = "devs", model = "std.Source", params.interval = "1 s" }
        simulators.line = { kind = "devs", model = "std.Delay", params.delay = "1 h" }
    """
    for delay in ("1 h", "2 h"):
        simweft(
            "run", simweft.write("s.toml", text), f"--set=simulators.line.params.delay={delay}", "--debug=5 s"
        )
    printed = simweft("diff", "s.db").stdout
    assert "\n  line." in printed
    assert 'run both with --debug "0 s..5 s"' in printed


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["diff", "s.db"], "only one run"),
        (["diff", "s.db", "--run", "4"], "no run 4"),
        (["run", "s.toml", "--debug", "2 s..1 s"], "ends before it starts"),
        (["run", "s.toml", "--debug", "soon"], "--debug"),
    ],
)
def test_bad_arguments(simweft, arguments, says):
    run_on(simweft, 3)
    assert says in simweft.refuses(*arguments)
