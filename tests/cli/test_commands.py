"""The command line itself: output, exit statuses, progress and signals."""

import json
import os
import signal

import pytest
from scenarios import link, probe, scenario

TOTAL = '[measures]\ntotal = { sum = "a.out" }'
NOISY = scenario(probe("a", "noise = 1"), probe("b"), link("a.out", "b.in", 'delay = "1 s"'), TOTAL)


def test_run_prints_one_object_and_adds_to_the_file(simweft):
    name = simweft.write("models/noisy.toml", NOISY)
    first, second = simweft.json("run", name), simweft.json("run", name, "--threads", 2)
    assert list(first) == ["status", "run", "time_ns", "digest", "undelivered", "measures"]
    assert (first["status"], first["run"], first["time_ns"], first["undelivered"]) == ("finished", 1, 3e9, 1)
    assert second == first | {"run": 2}
    assert simweft.query("noisy.db", "SELECT run, digest FROM runs") == [(n, first["digest"]) for n in (1, 2)]


def test_the_seed_and_the_replication_decide_the_draws(simweft):
    name = simweft.write("s.toml", NOISY)
    runs = [[], ["--seed", 0, "--replication", 0], ["--seed", 1], ["--replication", 1]]
    digests = [simweft.json("run", name, *flags)["digest"] for flags in runs]
    assert digests[0] == digests[1] and len(set(digests)) == 3
    assert simweft.query("s.db", "SELECT seed, replication FROM runs") == [(0, 0), (0, 0), (1, 0), (0, 1)]


def test_text_output_has_the_measures_with_their_units(simweft):
    done = simweft("run", simweft.write("s.toml", scenario(probe("a"), TOTAL)), "-o", "out.db")
    assert done.stdout.startswith("run 1 in out.db: finished at 3 s") and "total  4 m\n" in done.stdout
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("params", "time_ns", "rows"), [("fail_at_s = 2", 2e9, 2), ('refuse = "broke"', 0, 0)]
)
def test_a_failed_run_is_printed_and_kept(simweft, params, time_ns, rows):
    done = simweft("run", simweft.write("s.toml", scenario(probe("a", params), TOTAL)), "--json", status=1)
    result = json.loads(done.stdout)
    assert (result["status"], result["run"], result["time_ns"]) == ("failed", 1, time_ns)
    assert "broke" in result["error"] and result["error"] in done.stderr
    assert simweft.query("s.db", "SELECT status, (SELECT count(*) FROM trace) FROM runs") == [
        ("failed", rows)
    ]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_interrupts_a_run_that_says_whom_it_waits_for(simweft, number):
    text = scenario(probe("a"), probe("slow", "hang_at_s = 2"), TOTAL)
    with simweft.start("run", simweft.write("s.toml", text), "--json") as running:
        child = int(next(line for line in running.stderr if "slow: hanging as" in line).split()[-1])
        if number == signal.SIGINT:
            assert any("waiting for slow" in line for line in running.stderr)
        running.send_signal(number)
        assert json.loads(running.stdout.read())["status"] == "interrupted"
    assert running.returncode == 130
    assert simweft.query("s.db", "SELECT status FROM runs") == [("interrupted",)]
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_another_kind_of_file_is_left_untouched(simweft):
    name = simweft.write("s.toml", NOISY)
    simweft.refuses("run", name, "-o", name)
    simweft.refuses("graph", name, "-o", name)
    assert (simweft.folder / name).read_text() == NOISY


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([], "Usage"),
        (["rnu"], "did you mean `run`?"),
        (["run"], "SCENARIO is required"),
        (["run", "s.toml", "--sede", "1"], "did you mean `--seed`?"),
        (["run", "s.toml", "--until", "10", "s"], "needs quotes"),
        (["run", "s.toml", "--until", "10"], "--until: "),
        (["run", "s.toml", "--seed", "-1"], "--seed: "),
        (["run", "s.toml", "--threads", "0"], "--threads: expected a whole number from 1"),
        (["export", "none.db"], "none.db"),
    ],
)
def test_bad_arguments(simweft, arguments, says):
    simweft.write("s.toml", NOISY)
    assert says in simweft.refuses(*arguments)


def test_help_and_version(simweft):
    assert "--set NAME=VALUE" in simweft("run", "--help").stdout
    assert simweft("--version").stdout.startswith("simweft ")


def test_check_writes_nothing(simweft):
    assert simweft("check", simweft.write("s.toml", NOISY)).stdout == "s.toml: no problems\n"
    assert [path.name for path in simweft.folder.iterdir()] == ["s.toml"]


def test_graph_keeps_names_as_text(simweft):
    text = scenario(
        probe("a"), probe("'b\"c'", more='step = "1 s"'), link("a.out", 'b\\"c.in', 'delay = "2 s"')
    )
    dot = simweft("graph", simweft.write("s.toml", text)).stdout
    assert r'"b\"c" [label="b\"c\nstep 1 s"];' in dot
    assert r'"a" -> "b\"c" [label="out → in\ndelay 2 s"];' in dot


def test_export(simweft):
    name = simweft.write("s.toml", scenario(probe("a"), probe("b"), TOTAL))
    simweft("run", name)
    simweft("run", name, "--until", "0 s")
    assert len(simweft("export", "s.db", "--run", 1, "--port", "a.*").stdout.splitlines()) == 1 + 4
    simweft("export", "s.db", "--measures", "-o", "m.csv")
    kept = (simweft.folder / "m.csv").read_text()
    assert kept.count("total") == 2
    simweft.refuses("export", "s.db", "--run", 9, "-o", "m.csv")
    assert (simweft.folder / "m.csv").read_text() == kept
    assert not list(simweft.folder.glob("*.part"))


def test_a_run_prints_the_first_groups_of_each_measure(simweft):
    text = """
        run.until = "150 s"
        simulators.clock = { kind = "devs", model = "std.Source", params.interval = "1 s" }
        measures.each = { count = "clock.out", per = "1 s" }
        measures.total = { count = "clock.out" }
    """
    printed = simweft("run", simweft.write("s.toml", text)).stdout
    assert printed.count("each[") == 100
    assert "total" in printed
    assert "the first 100 groups" in printed
    assert len(simweft.json("run", "s.toml")["measures"]) > 150
