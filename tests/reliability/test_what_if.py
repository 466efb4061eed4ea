"""A change between a checkpoint and its continuation takes effect, is refused or is named."""

import math
import shutil

import pytest
from conftest import ROOT


@pytest.fixture
def market(simweft):
    shutil.copytree(ROOT / "examples/market", simweft.folder, dirs_exist_ok=True)
    simweft("run", "scenario.toml", "--until", "5 d", "--checkpoint", "c")
    return ["run", "scenario.toml", "--resume", "c"]


def test_components_take_a_new_parameter(simweft, market):
    # Demand that does not vary is met in full, once the stocks have settled.
    assert simweft.json(*market)["measures"]["missed"] > 500
    calm = simweft.json(*market, "--set", "variation=0")["measures"]["missed"]
    assert calm == simweft.json(*market, "--set", "variation=0", "--until", "50 d")["measures"]["missed"]
    assert calm < 500


def test_clones_take_a_new_parameter(simweft):
    run = ["run", ROOT / "examples/plant/scenario.toml"]
    simweft(*run, "--until", "20 d", "--checkpoint", "c")
    short = simweft.json(*run, "--set", "generations=6")["measures"]
    assert short != simweft.json(*run)["measures"]
    assert simweft.json(*run, "--set", "generations=6", "--resume", "c")["measures"] == short


def test_other_components_are_refused(simweft, market):
    simweft.write("traders.csv", (simweft.folder / "traders.csv").read_text() + "shop5,0,0,0,1,1\n")
    assert "other components `trader`" in simweft.refuses(*market)


def test_a_changed_file_is_named(simweft, market):
    assert "routes.csv" not in simweft(*market).stderr
    simweft.write("routes.csv", (simweft.folder / "routes.csv").read_text() + "farm1,shop4\n")
    assert "routes.csv" in simweft(*market).stderr


def test_equations_take_a_new_sample_period(simweft):
    tank = 'kind = "ode"\nsample = "1 s"\nstates.level = { start = 1, rate = "-level" }'
    text = f'format = 1\nrun.until = "9 s"\nmeasures.n.count = "tank.level"\n[simulators.tank]\n{tank}'
    run = ["run", simweft.write("s.toml", text)]
    simweft(*run, "--until", "2 s", "--checkpoint", "c")
    # At 0, 1 and 2 s; at 3 s, as was scheduled; and at 6 and 9 s.
    assert simweft.json(*run, "--resume", "c", "--set", "simulators.tank.sample=3 s")["measures"] == {"n": 6}


def test_equations_take_a_new_tolerance(simweft):
    tank = 'kind = "ode"\nsample = "1 s"\nstates.level = { start = 1, rate = "-level" }'
    text = f'format = 1\nrun.until = "9 s"\nmeasures.end.last = "tank.level"\n[simulators.tank]\n{tank}'
    run = ["run", simweft.write("s.toml", text)]
    simweft(*run, "--until", "2 s", "--checkpoint", "c")

    def error(*change):
        return abs(simweft.json(*run, "--resume", "c", *change)["measures"]["end"] / math.exp(-9) - 1)

    assert error() < 1e-6 < error("--set", "simulators.tank.solver.tolerance=1e-3") < 0.1
