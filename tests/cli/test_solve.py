"""`simweft solve`, from the scenario to the answer. tests/study tests the search itself."""

import json

import pytest
from conftest import ended
from queues import queue
from scenarios import place, probe, scenario

# An M/M/1 queue's wait is s^2 / (3.75 min - s) for a mean service time s: 1 min at s = 1.5 min.
SEARCH = (
    '[solve]\nvary = "service"\nrange = ["0.5 min", "3 min"]\ntarget = "wait <= 60 s"\ntolerance = 0.05\n'
)
DESK = queue(SEARCH, until="40 h")
ROUGH = queue(SEARCH.replace("0.05", "0.2"), until="5 h")


def solve(simweft, text, *arguments, status=0):
    return simweft.json("solve", simweft.write("s.toml", text), *arguments, status=status)


def test_it_finds_the_service_time_that_theory_gives(simweft):
    found = solve(simweft, DESK + "[study]\nfactors.servers = [2, 3]")
    assert found["low"] <= 1.5 <= found["high"]
    assert found["low"] <= found["value"] <= found["high"] <= found["low"] + 0.1 * found["value"]
    assert (found["unit"], found["met"], found["threshold"]) == ("min", "below", 1)
    assert found["runs"] == sum(step["n"] for step in found["path"])
    assert simweft.query("s.db", "SELECT count(*) FROM runs") == [(found["runs"],)]


def test_threads_and_resuming_change_nothing(simweft):
    text = ROUGH
    found = solve(simweft, text, "--threads", 1)
    assert solve(simweft, text, "--threads", 4, "-o", "4.db") == found == solve(simweft, text)
    assert simweft.query("s.db", "SELECT count(*) FROM runs") == [(found["runs"],)]


def test_a_search_that_may_try_harder_takes_up_its_runs(simweft):
    first = solve(simweft, DESK + "max_runs = 60")
    assert not first["precise"]
    resumed = solve(simweft, DESK + "max_runs = 400")
    assert resumed == solve(simweft, DESK + "max_runs = 400", "-o", "fresh.db")
    [(runs, distinct)] = simweft.query(
        "s.db", "SELECT count(*), count(DISTINCT factors || replication) FROM runs"
    )
    assert distinct == runs
    assert simweft.query("s.db", "SELECT definition ->> 'max_runs' FROM analyses") == [(400,)]
    assert resumed["runs"] <= runs < resumed["runs"] + first["runs"]


def test_ranks_change_nothing(simweft, mpirun):
    found = solve(simweft, ROUGH)
    assert json.loads(ended(mpirun(2, "s.toml", command="solve"), 0)[0]) == found


def test_the_case_that_binds_is_named(simweft):
    found = solve(simweft, DESK + 'cases.gap = ["10 min", "225 s", "6 min"]')
    assert found["binding"] == {"gap": "225 s"}
    assert found["low"] <= 1.5 <= found["high"]
    assert "The case that binds is gap = 225 s." in simweft("solve", "s.toml").stdout


def test_a_parameter_that_refuses_fractions_is_searched_in_whole_numbers(simweft):
    # Erlang's C formula for a load of 4: the wait is 8.3 min with 5 servers and 2.1 min with 6.
    text = queue('[solve]\nvary = "servers"\nrange = [1, 20]\ntarget = "wait < 4"', until="40 h")
    found = solve(simweft, text, "--set", "service=15 min")
    assert (found["value"], found["low"], found["high"]) == (6, 6, 6)


@pytest.mark.parametrize(
    ("target", "status", "words"),
    [("wait < 1 h", "met_everywhere", "met everywhere"), ("wait > 1 h", "met_nowhere", "met nowhere")],
)
def test_a_range_without_a_crossing_fails(simweft, target, status, words):
    found = solve(simweft, queue(SEARCH), "--set", f"solve.target={target}", status=1)
    assert (found["status"], found["value"], found["low"], found["high"]) == (status, None, None, None)
    assert words in found["verdict"]


def test_a_response_that_is_not_monotonic_is_named(simweft):
    text = queue('hump = { expression = "present * (1 - present)" }\n' + SEARCH, until="40 h")
    found = solve(simweft, text, "--set", "solve.target=hump > 0.19", status=1)
    assert found["status"] == "not_monotonic"


def test_a_first_time_that_never_comes_counts_as_the_end(simweft):
    text = queue('jam = { first_time = "desk.in_system", where = "x > 3", unit = "h" }\n' + SEARCH)
    found = solve(simweft, text, "--set", "solve.target=jam >= 90 min", "--set", "solve.tolerance=0.3")
    assert found["path"][0]["mean"] == 2
    assert f"In {found['nulls']} runs jam was null, and counted as 2" in found["verdict"]


def test_any_other_null_needs_if_null(simweft):
    text = queue(
        'long = { max = "desk.wait", where = "x > 300" }\n' + SEARCH.replace("wait <= 60", "long <= 400")
    )
    assert "`if_null`" in solve(simweft, text, status=1)["error"]
    assert solve(simweft, text + "if_null = 0", "--set", "solve.tolerance=0.3")["nulls"] > 0


def test_a_failed_replication_stops_the_search(simweft):
    text = scenario(
        probe("a", "value = 1, failure_chance = 1"),
        '[measures]\ntotal = { sum = "a.out" }',
        '[solve]\nvary = "simulators.a.params.value"\nrange = [0, 9]\ntarget = "total >= 10"',
    )
    done = simweft("solve", simweft.write("s.toml", text), "--json", status=1)
    assert (json.loads(done.stdout)["status"], json.loads(done.stdout)["value"]) == ("failed", None)
    assert "the pump broke" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"service"', '"servic"', "did you mean `service`"),
        ('"wait <= 60 s"', '"wait = 60 s"', "is not a measure, one of"),
        ('"wait <= 60 s"', '"wiat <= 60 s"', "did you mean `wait`"),
        ('"wait <= 60 s"', '"wait <= 60 kg"', "is not a"),
        ('"wait <= 60 s"', '"wait[1] <= 60 s"', "has no groups"),
        ('"wait <= 60 s"', '"hourly <= 60"', "a value for each group"),
        ('["0.5 min", "3 min"]', '["3 min", "30 s"]', "from a lower"),
        ('["0.5 min", "3 min"]', '["1 kg", "3 kg"]', "with service = 1 kg"),
        ("0.05", "77", "share of the value"),
    ],
)
def test_bad_input_is_refused_by_check_and_before_any_run(simweft, old, new, message):
    text = queue('hourly = { count = "arrivals.out", per = "1 h" }\n' + SEARCH.replace(old, new))
    for command in ("check", "solve"):
        errors = simweft.refuses(command, simweft.write("s.toml", text))
        assert place(text, new) in errors
        assert message in errors
    assert not (simweft.folder / "s.db").exists()


def test_a_simulator_that_cannot_start_is_named(simweft):
    text = scenario(
        probe("a", 'value = 1, refuse = "no licence"'),
        '[measures]\ntotal = { sum = "a.out" }',
        '[solve]\nvary = "simulators.a.params.value"\nrange = [0, 9]\ntarget = "total >= 10"',
    )
    assert "no licence" in solve(simweft, text, status=1)["error"]
