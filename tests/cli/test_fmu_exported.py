"""FMUs that other projects' exporters make, against FMPy."""

import math
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
from conftest import SANITIZED
from fmpy import simulate_fmu
from fmus import fmu, run, series
from scenarios import link

pytestmark = pytest.mark.skipif(SANITIZED, reason="Python cannot load a library built with a sanitizer")

TANK = """
from pathlib import Path
from {package} import {base}, {real} as Real, {whole} as Whole, Boolean, String
from {package} import Fmi{version}Causality as Causality, Fmi{version}Variability as Variability

class Tank({base}):
    def __init__(self, **keys):
        super().__init__(**keys)
        self.time, self.level, self.inflow, self.leak = 0.0, 2.0, 0.0, 0.5
        self.steps, self.low, self.note, self.gives_up = 0, False, "", "never"
        add = self.register_variable
        if {version} == 3:
            add(Real("time", causality=Causality.independent, variability=Variability.continuous))
        add(Real("level", causality=Causality.output))
        add(Real("inflow", causality=Causality.input))
        add(Real("leak", causality=Causality.parameter, variability=Variability.tunable))
        add(String("gives_up", causality=Causality.parameter, variability=Variability.fixed))
        for kind, name in (Whole, "steps"), (Boolean, "low"), (String, "note"):
            add(kind(name, causality=Causality.output, variability=Variability.discrete))

    def do_step(self, time, step):
        print("a stray line")
        if time >= 3 and self.gives_up == "raising":
            raise ValueError("the tank has burst")
        self.level += step * (self.inflow - self.leak * self.level)
        self.steps += 1
        self.low = self.level < 1
        self.note = (Path(self.resources) / "note.txt").read_text()
        return True
"""

SPRING = """
from pythonfmu3 import Float64, Fmi3Causality, Fmi3Initial, Fmi3SlaveBase, Fmi3Variability, ModelExchange

class Spring(Fmi3SlaveBase, ModelExchange):
    def __init__(self, **keys):
        super().__init__(**keys)
        self.time, self.x, self.v, self.dx, self.dv = 0.0, 1.0, 0.0, 0.0, 0.0
        def add(name, causality, **more):
            more["variability"] = Fmi3Variability.continuous
            self.register_variable(Float64(name, causality=causality, **more))
        add("time", Fmi3Causality.independent)
        add("x", Fmi3Causality.output, initial=Fmi3Initial.exact)
        add("v", Fmi3Causality.output, initial=Fmi3Initial.exact)
        add("dx", Fmi3Causality.local, derivative=1)
        add("dv", Fmi3Causality.local, derivative=2)

    def get_continuous_state_derivatives(self):
        return [self.v, -self.x]
"""

EXPORTERS = {
    2: {"package": "pythonfmu", "base": "Fmi2Slave", "real": "Real", "whole": "Integer"},
    3: {"package": "pythonfmu3", "base": "Fmi3Slave", "real": "Float64", "whole": "Int64"},
}


def export(folder, package, source):
    (folder / "model.py").write_text(source)
    (folder / "note.txt").write_text("from the resources")
    subprocess.run(
        [sys.executable, "-m", package, "build", "-f", "model.py", "note.txt"], cwd=folder, check=True
    )
    return next(folder.glob("*.fmu"))


def by_fmpy(file, **options):
    """Its result. It gets a process of its own, as these FMUs leave threads behind."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(simulate_fmu, str(file), validate=False, **options).result()


@pytest.fixture(scope="module", params=EXPORTERS)
def tank(request, tmp_path_factory):
    words = EXPORTERS[request.param]
    return export(
        tmp_path_factory.mktemp("tank"), words["package"], TANK.format(version=request.param, **words)
    )


def test_co_simulation_agrees_with_fmpy(simweft, tank):
    done = run(simweft, fmu("m", tank, "0.25 s", "params = { leak = 0.8, inflow = 0.1 }"), until="5 s")
    expected = by_fmpy(tank, stop_time=5, output_interval=0.25, start_values={"leak": 0.8, "inflow": 0.1})
    for port in ("level", "steps"):
        assert series(simweft, port) == list(zip(expected["time"], expected[port], strict=True))
    assert [low in (1, "true") for _, low in series(simweft, "low")] == list(expected["low"])
    assert series(simweft, "note")[-1] == (5, "from the resources")
    assert done.stderr.count("a stray line") == 20


def test_two_instances_in_series(simweft, tank):
    run(simweft, fmu("up", tank, "0.5 s"), fmu("m", tank, "0.5 s"), link("up.level", "m.inflow"), until="4 s")
    up = down = 2.0
    for _ in range(8):
        up, down = up - 0.25 * up, down + 0.5 * (up - 0.5 * down)
    assert series(simweft, "level")[-1] == (4, down)


def test_an_exception_in_a_step_fails_the_run(simweft, tank):
    keys = 'params.gives_up = "raising"\nlogging = true'
    done = run(simweft, fmu("m", tank, "1 s", keys), until="9 s", status=1)
    assert "the tank has burst" in done.stderr and "m at 4 s" in done.stderr
    assert series(simweft, "steps")[-1] == (3, 3)


def test_model_exchange_agrees_with_fmpy_and_the_analytic_solution(simweft):
    spring = export(simweft.folder, "pythonfmu3", SPRING)
    run(simweft, fmu("m", spring, "0.5 s", "params.x = 2"), until="5 s")
    expected = by_fmpy(
        spring, stop_time=5, output_interval=0.5, relative_tolerance=1e-9, start_values={"x": 2}
    )
    ours = [x for _, x in series(simweft, "x")]
    assert ours == pytest.approx(list(expected["x"]), abs=1e-6)
    assert ours == pytest.approx([2 * math.cos(k / 2) for k in range(11)], abs=1e-6)
