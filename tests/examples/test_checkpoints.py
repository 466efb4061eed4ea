"""Each example, stopped at random times and continued, is the unbroken run."""

import random

import pytest
from conftest import ROOT

# The seconds for which each runs here; 0 for its own length.
SPANS = {"water": 0, "wargame": 0, "irrigation": 40 * 86400, "plant": 0, "resolution": 1500, "ship": 0}


@pytest.mark.parametrize("name", SPANS)
def test_stopping_twice_changes_nothing(simweft, name):
    def run(*more):
        return simweft.json("run", ROOT / "examples" / name / "scenario.toml", "-o", "r.db", *more)

    def rows(number):
        query = "SELECT seq, time_ns, microstep, source, port, value FROM trace WHERE run = ? ORDER BY seq"
        return simweft.query("r.db", query, number)

    end = ["--until", f"{SPANS[name]} s"] if SPANS[name] else []
    whole = run(*end)
    first, second = sorted(random.Random(name).sample(range(whole["time_ns"]), 2))
    run("--until", f"{first} ns", "--checkpoint", "c")
    run("--until", f"{second} ns", "--checkpoint", "c", "--resume", "c")
    assert run(*end, "--resume", "c") == whole | {"run": 4}
    assert rows(4) == rows(1) != []
