"""`simweft study`: designs, statistics, failures and resuming."""

import json
import math
import shlex
import signal
import statistics
import time
from collections import Counter

import pytest
from conftest import TIMEOUT_S, ended
from queues import queue
from scenarios import place, probe, scenario

T_9 = 2.262157163  # from a table of Student's t: 97.5%, 9 degrees of freedom
TWO_DESKS = queue("[study]\nreplications = 10\nfactors.servers = [1, 2]")
RUNS = "SELECT factors, replication, status, digest FROM runs ORDER BY factors, replication"


def study(simweft, text, *arguments, status=0):
    return simweft.json("study", simweft.write("s.toml", text), *arguments, status=status)


def design(simweft, table, *arguments):
    found = study(simweft, queue(f"[study]\nreplications = 1\n{table}", until="1 s"), *arguments)
    return [point["factors"] for point in found["points"]]


def values(simweft, name, factors):
    sql = (
        "SELECT value FROM runs JOIN measures USING (run) WHERE name = ? AND factors = ? ORDER BY replication"
    )
    return [value for (value,) in simweft.query("s.db", sql, name, json.dumps(factors, separators=",:"))]


def count_runs(simweft):
    return simweft.query("s.db", "SELECT count(*) FROM runs")[0][0]


def assert_t_interval(estimate, sample):
    mean, half = statistics.mean(sample), T_9 * statistics.stdev(sample) / math.sqrt(10)
    assert [estimate[key] for key in ("mean", "low", "high", "n")] == pytest.approx(
        [mean, mean - half, mean + half, 10]
    )


def test_mm1_gives_the_textbook_answers(simweft):
    text = queue('[study]\nprecision = { wait = "8%", present = 0.08 }', until="400 h")
    measures = study(simweft, text)["points"][0]["measures"]
    assert measures["present"]["low"] < 4 < measures["present"]["high"]
    assert measures["wait"]["low"] < 12 < measures["wait"]["high"] < 14


def test_intervals_and_paired_differences_are_student_s(simweft):
    found = study(simweft, TWO_DESKS)
    one, two = (values(simweft, "wait", {"servers": n}) for n in (1, 2))
    assert_t_interval(found["points"][0]["measures"]["wait"], one)
    [difference] = found["differences"]
    assert (difference["point"], difference["baseline"]) == (1, 0)
    assert_t_interval(difference["measures"]["wait"], [b - a for a, b in zip(one, two, strict=True)])


def test_points_share_their_random_numbers(simweft):
    study(simweft, TWO_DESKS)
    one, two = (values(simweft, "arrived", {"servers": n}) for n in (1, 2))
    assert one == two
    assert len(set(one)) > 3


def test_run_repeats_any_replication(simweft):
    study(simweft, TWO_DESKS)
    again = simweft.json("run", "s.toml", "--set", "servers=2", "--replication", 7, "-o", "again.db")
    assert ('{"servers":2}', 7, "finished", again["digest"]) in simweft.query("s.db", RUNS)


@pytest.mark.parametrize("flags", [(), ("--set", "study.factors.servers=[1, 2, 3]")])
def test_a_run_keeps_its_own_point_and_not_the_list_of_all(simweft, flags):
    study(simweft, TWO_DESKS, "--until", "1 s", *flags)
    for settings, overrides in simweft.query("s.db", "SELECT scenario, overrides FROM provenances"):
        assert "study" not in json.loads(settings)
        assert [change["name"] for change in json.loads(overrides)] == ["run.until", "servers"]


def test_threads_change_nothing(simweft):
    text = TWO_DESKS + "precision.wait = 0.3\n"
    assert study(simweft, text, "--threads", 1, "-o", "1.db") == study(
        simweft, text, "--threads", 5, "-o", "5.db"
    )
    assert simweft.query("1.db", RUNS) == simweft.query("5.db", RUNS)


def test_ranks_change_nothing(simweft, mpirun):
    text = TWO_DESKS + 'precision.wait = 0.3\nseries = ["desk.wait"]\n'
    rows = "SELECT factors, replication, time_ns, value FROM runs JOIN trace USING (run) ORDER BY 1, 2, seq"
    alone = study(simweft, text)
    output, _ = ended(mpirun(3, "s.toml", command="study"), 0)
    assert json.loads(output) == alone
    for sql in (RUNS, rows):
        assert simweft.query("out.db", sql) == simweft.query("s.db", sql)


def test_factors_are_crossed_in_the_order_written(simweft):
    points = design(simweft, 'factors.service = ["3 min", "1 min"]\nfactors.run.seed = [2, 1]')
    assert [tuple(point.values()) for point in points] == [
        ("3 min", 2),
        ("3 min", 1),
        ("1 min", 2),
        ("1 min", 1),
    ]
    assert list(points[0]) == ["service", "run.seed"]


def test_a_range_gives_evenly_spaced_levels(simweft):
    points = design(simweft, 'factors.gap = { range = ["1 s", "100 s"], levels = 3, scale = "log" }')
    assert points == [{"gap": "1 s"}, {"gap": "10 s"}, {"gap": "100 s"}]


def test_listed_points_are_crossed_with_factors_and_pinned_by_set(simweft):
    table = 'points = [{ servers = 2, gap = "1 s" }, { servers = 3 }]\nfactors.service = ["1 s", "2 s"]'
    assert len(design(simweft, table)) == 4
    assert design(simweft, table, "--set", "service=5 s") == [
        {"servers": 2, "gap": "1 s", "service": "5 s"},
        {"servers": 3, "service": "5 s"},
    ]


def test_a_latin_hypercube_has_one_point_in_each_part_of_each_range(simweft):
    table = """latin_hypercube = 40
        factors.gap = { range = ["10 s", "50 s"] }
        factors.service = { range = ["1 s", "10000 s"], scale = "log" }
        factors.servers = { range = [1, 4], whole = true }"""
    points = design(simweft, table)
    gaps, services = ([float(point[name].split()[0]) for point in points] for name in ("gap", "service"))
    assert sorted(map(int, gaps)) == list(range(10, 50))
    assert sorted(int(10 * math.log10(service)) for service in services) == list(range(40))
    assert Counter(point["servers"] for point in points) == {1: 10, 2: 10, 3: 10, 4: 10}
    assert design(simweft, table) == points != design(simweft, table, "--seed", 1)


def test_a_baseline_pairs_points_that_agree_otherwise(simweft):
    found = study(simweft, TWO_DESKS + 'factors.gap = ["4 min", "5 min"]\nbaseline = { servers = 2 }')
    assert [(pair["point"], pair["baseline"]) for pair in found["differences"]] == [(0, 2), (1, 3)]


def test_each_point_is_replicated_until_its_interval_is_narrow(simweft):
    text = TWO_DESKS + 'half_width.wait = "90 s"\n'
    busy, calm = study(simweft, text)["points"]
    assert busy["replications"] > calm["replications"] == 10
    assert busy["precise"]
    assert 1 < busy["measures"]["wait"]["high"] - busy["measures"]["wait"]["mean"] <= 1.5
    capped = study(simweft, text + "max_replications = 12")["points"][0]
    assert (capped["replications"], capped["precise"]) == (12, False)
    assert "wider than the study asks" in simweft("study", "s.toml").stdout


def test_every_kind_of_measure_is_summarised_and_nulls_are_counted(simweft):
    more = """hourly = { count = "arrivals.out", per = "1 h" }
        lengths = { count = "desk.in_system", by = "x" }
        early = { last = "desk.in_system", at = "30 min" }
        worst = { quantile = "desk.wait", q = 0.9 }
        load = { integral = "desk.in_system" }
        crowded = { longest_spell = "desk.in_system", where = "x > 2" }
        ratio = { expression = "load / 7200 - present" }
        jam = { first_time = "desk.in_system", where = "x > 7" }
        [study]"""
    measures = study(simweft, queue(more))["points"][0]["measures"]
    hours = [estimate["mean"] for name, estimate in measures.items() if name.startswith("hourly[")]
    assert len(hours) == 2
    assert sum(hours) == pytest.approx(measures["arrived"]["mean"])
    for name in ("lengths[1]", "early", "worst", "load", "crowded"):
        assert_t_interval(measures[name], values(simweft, name, {}))
    assert measures["ratio"]["mean"] == pytest.approx(0, abs=1e-9)
    nulls = values(simweft, "jam", {}).count(None)
    assert 0 < nulls == measures["jam"]["nulls"] == 10 - measures["jam"]["n"]
    assert f"({nulls} null)" in simweft("study", "s.toml").stdout


def test_series_are_kept_only_on_request(simweft):
    study(simweft, TWO_DESKS)
    assert simweft.query("s.db", "SELECT count(*) FROM trace") == [(0,)]
    study(simweft, TWO_DESKS + 'series = ["desk.in_system"]')
    assert simweft.query("s.db", "SELECT count(DISTINCT run), port FROM trace GROUP BY port") == [
        (20, "in_system")
    ]


def test_failed_replications_are_reported_and_can_be_repeated(simweft):
    text = scenario(
        probe("a", "failure_chance = 0.5, noise = 1"),
        '[measures]\ntotal = { sum = "a.out" }\n[study]\nreplications = 8\nfactors.run.until = ["2 s"]',
    )
    done = simweft("study", simweft.write("s.toml", text), "--json", status=1)
    found = json.loads(done.stdout)
    [point] = found["points"]
    stored = simweft.query("s.db", "SELECT replication FROM runs WHERE status = 'failed' ORDER BY 1")
    assert [(failure["replication"],) for failure in found["failures"]] == stored
    assert 0 < point["failed"] == len(stored) == 8 - point["measures"]["total"]["n"]
    assert f"{len(stored)} of 8 runs failed" in done.stderr
    command = shlex.split(done.stderr.split("to repeat it: simweft ")[1].splitlines()[0])
    assert "the pump broke" in simweft(*command, status=1).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_study_resumes(simweft, how):
    text = queue("[study]\nreplications = 60", until="100 h")
    study(simweft, text, "--replications", 1)
    process = simweft.start("study", "s.toml", "--threads", 1, "--replications", 100000)
    deadline = time.monotonic() + TIMEOUT_S
    while count_runs(simweft) < 3 and time.monotonic() < deadline:
        time.sleep(0.005)
    process.send_signal(how)
    process.communicate(timeout=TIMEOUT_S)
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    kept = count_runs(simweft)
    assert kept >= 3
    more = ("--replications", kept + 5)
    assert study(simweft, text, *more) == study(simweft, text, *more, "-o", "whole.db")
    assert simweft.query("s.db", RUNS) == simweft.query("whole.db", RUNS)


def test_only_the_same_inputs_are_resumed(simweft):
    text = scenario(
        '[simulators.t]\nkind = "table"\nfile = "t.csv"\ntime = "t"\ntime_unit = "s"',
        '[measures]\ntotal = { sum = "t.x" }\n[study]\nreplications = 2',
        until="1 s",
    )

    def total_and_runs(text, *arguments):
        return study(simweft, text, *arguments)["points"][0]["measures"]["total"]["mean"], count_runs(simweft)

    simweft.write("t.csv", "t,x\n0,1\n1,2\n")
    assert total_and_runs(text) == (3, 2)
    assert total_and_runs(text + "# a comment") == (3, 2)
    simweft.write("t.csv", "t,x\n0,1\n1,5\n")
    assert total_and_runs(text) == (6, 4)
    assert total_and_runs(text, "--seed", 3) == (6, 6)
    assert total_and_runs(text.replace("sum", "max")) == (5, 8)
    assert total_and_runs(text, "--fresh") == (6, 10)
    assert total_and_runs(text) == (6, 10)


@pytest.mark.parametrize(
    ("table", "where", "message"),
    [
        ("replicatons = 3", "replicatons", "did you mean `replications`"),
        ("replications = 20000000", "20000000", "at most 10000000"),
        ("factors.servrs = [1, 2]", "servrs", "did you mean `servers`"),
        ('factors.service = ["1 min", "2 kg"]', '"2 kg"', "with service = 2 kg"),
        ("factors.servers = []", "[]", "has no values"),
        ("factors.servers = { range = [1, 4] }", "{ range", "needs `levels`"),
        ("latin_hypercube = 77", "77", "no range to sample"),
        ("points = [{ gap = 1 }]\nfactors.gap = [2]", "gap = [2]", "set twice"),
        ("factors.servers = [1, 2]\nbaseline = { servers = 3 }", "{ servers = 3", "no design point has"),
        ("precision.wiat = 0.1", "0.1", "did you mean `wait`"),
        ("precision.wait = 77", "77", "share of the mean"),
        ('half_width.wait = "1 kg"', '"1 kg"', "is not a"),
        ('series = ["desk.nothing"]', '"desk.nothing"', "matches no output port"),
    ],
)
def test_bad_input_is_refused_by_check_and_before_any_run(simweft, table, where, message):
    text = queue(f"[study]\n{table}")
    for command in ("check", "study"):
        errors = simweft.refuses(command, simweft.write("s.toml", text))
        assert place(text, where) in errors
        assert message in errors
    assert not (simweft.folder / "s.db").exists()


def test_a_scenario_without_a_study_needs_replications(simweft):
    assert "no [study] table" in simweft.refuses("study", simweft.write("s.toml", queue("")))
    assert study(simweft, queue(""), "--replications", 3)["points"][0]["measures"]["wait"]["n"] == 3
