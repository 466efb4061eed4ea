"""Threads and MPI ranks give the result of one thread."""

import json
import os
import signal

import pytest
from conftest import TIMEOUT_S, ended
from random_scenarios import EXAMPLES, random_scenario, result, shortened, two_probes


def same_everywhere(simweft, mpirun, *arguments, status=0):
    alone = result(simweft, simweft.json("run", *arguments, "-o", "out.db", status=status))
    threads = simweft.json("run", *arguments, "-o", "out.db", "--threads", 2, status=status)
    assert result(simweft, threads) == alone
    for ranks in (2, 3):
        output, _ = ended(mpirun(ranks, *arguments), status)
        assert result(simweft, json.loads(output)) == alone, f"{ranks} ranks"
    return alone


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMWEFT_SEEDS", "4"))))
def test_a_random_scenario_gives_one_result(simweft, mpirun, seed):
    assert same_everywhere(simweft, mpirun, simweft.write("s.toml", random_scenario(seed)))["rows"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.parent.name)
def test_an_example_gives_one_result(simweft, mpirun, example):
    same_everywhere(simweft, mpirun, *shortened(example))


def test_a_failure_is_the_same_on_any_rank(simweft, mpirun):
    text = two_probes(second="fail_at_s = 5", delay="")
    failed = same_everywhere(simweft, mpirun, simweft.write("s.toml", text), status=1)
    assert failed["time_ns"] == 5 * 10**9
    assert "the pump broke" in failed["error"]


def test_a_rank_that_does_not_exist_is_refused_once(simweft, mpirun):
    _, errors = ended(mpirun(2, simweft.write("s.toml", two_probes()), "--set", "simulators.b.rank=2"), 2)
    assert errors.count("b has `rank = 2`, but the last rank is 1") == 1
    assert not (simweft.folder / "out.db").exists()


def test_a_killed_rank_fails_the_run(simweft, mpirun):
    text = two_probes(second="hang_at_s = 5")
    job = mpirun(2, simweft.write("s.toml", text), "--set", "simulators.b.rank=1")
    program = next(line for line in job.stderr if "hanging as" in line).split()[-1]
    with open(f"/proc/{program}/stat") as stat:
        rank = int(stat.read().rsplit(")", 1)[1].split()[1])
    os.kill(rank, signal.SIGKILL)
    output, _ = job.communicate(timeout=TIMEOUT_S)
    assert job.returncode != 0
    assert "rank 1 (b) has died" in json.loads(output)["error"]
    assert simweft.query("out.db", "SELECT status FROM runs") == [("failed",)]
