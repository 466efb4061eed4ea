"""The Modelica Association's Reference FMUs, which SIMWEFT_REFERENCE_FMUS holds in 2.0/ and 3.0/."""

import csv
import json
import math
import os
from pathlib import Path

import pytest
from fmpy import simulate_fmu
from fmus import EXCHANGE, IMPACTS, fmu, run, series
from scenarios import scenario

FOLDER = os.environ.get("SIMWEFT_REFERENCE_FMUS")
RESULTS = Path(
    os.environ.get("SIMWEFT_REFERENCE_RESULTS", Path(__file__).resolve().parents[3] / "shared/data/fmi")
)
pytestmark = pytest.mark.skipif(not FOLDER, reason="SIMWEFT_REFERENCE_FMUS is not set")

STEPS = {
    "BouncingBall": 0.01,
    "Dahlquist": 0.1,
    "Feedthrough": 0.1,
    "Resource": 1,
    "Stair": 0.2,
    "VanDerPol": 0.01,
}
MODELS = [(version, name) for version in (2, 3) for name in STEPS] + [(3, "StateSpace")]
each_place = pytest.mark.parametrize("place", ["", "isolate = true"])


def reference(version, name):
    return Path(FOLDER).resolve() / f"{version}.0/{name}.fmu"


def published(name):
    path = RESULTS / f"{name}_out.csv"
    if not path.is_file():
        pytest.skip(f"there is no {path}")
    with path.open() as file:
        return list(csv.DictReader(file))


def as_published(value):
    """A value of the trace or a cell of the published results, as a list of numbers or else as text."""
    text = {"false": "0", "Option 1": "1"}.get(value, value.hex() if isinstance(value, bytes) else str(value))
    try:
        return [float(word) for word in text.strip("[]").replace(",", " ").split()]
    except ValueError:
        return text


def check_against_published(simweft, version, name, keys):
    rows = published(name)
    run(
        simweft,
        fmu("m", reference(version, name), f"{STEPS.get(name, 1)} s", keys),
        until=f"{rows[-1]['time']} s",
    )
    ports = [port for (port,) in simweft.query("s.db", "select distinct port from trace")]
    assert ports and (version == 2 or len(ports) == len(rows[0]) - 1)
    for port in ports:
        ours = dict(series(simweft, port))
        for row in rows:
            expected = as_published(row[port])
            if isinstance(expected, list):
                expected = pytest.approx(expected, rel=1e-12)
            assert as_published(ours[round(float(row["time"]), 9)]) == expected


@each_place
@pytest.mark.parametrize(("version", "name"), MODELS)
def test_co_simulation_gives_the_published_results(simweft, version, name, place):
    check_against_published(simweft, version, name, place)


@each_place
@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("name", ["Feedthrough", "Resource", "Stair"])
def test_model_exchange_without_states_gives_the_published_results(simweft, version, name, place):
    check_against_published(simweft, version, name, EXCHANGE + place)


@each_place
@pytest.mark.parametrize("version", [2, 3])
def test_the_ball_bounces_at_the_analytic_times(simweft, version, place):
    run(simweft, fmu("m", reference(version, "BouncingBall"), "0.1 s", EXCHANGE + place), until="3 s")
    heights = series(simweft, "h")
    assert [t for t, h in heights if h < 1e-9][:3] == pytest.approx(IMPACTS, abs=1e-6)
    assert heights[-1] == (3, pytest.approx(0))


@each_place
@pytest.mark.parametrize("version", [2, 3])
def test_dahlquist_decays_exponentially(simweft, version, place):
    run(simweft, fmu("m", reference(version, "Dahlquist"), "1 s", EXCHANGE + place), until="10 s")
    assert series(simweft, "x") == [(t, pytest.approx(math.exp(-t), rel=1e-5)) for t in range(11)]


@each_place
@pytest.mark.parametrize("version", [2, 3])
def test_van_der_pol_agrees_with_fmpy(simweft, version, place):
    file = reference(version, "VanDerPol")
    run(simweft, fmu("m", file, "0.5 s", EXCHANGE + place), until="20 s")
    options = {"stop_time": 20, "output_interval": 0.5, "relative_tolerance": 1e-10}
    expected = simulate_fmu(str(file), fmi_type="ModelExchange", validate=False, **options)
    assert [x for _, x in series(simweft, "x0")] == pytest.approx(list(expected["x0"]), abs=1e-5)


@each_place
def test_the_state_space_model_grows_exponentially(simweft, place):
    run(simweft, fmu("m", reference(3, "StateSpace"), "1 s", EXCHANGE + place), until="5 s")
    assert json.loads(series(simweft, "y")[-1][1]) == pytest.approx(
        [u * math.exp(5) for u in (1, 2, 3)], rel=1e-5
    )


@each_place
@pytest.mark.parametrize(
    ("mode", "end", "y1"), [("events = false\n", 0.4, 0.9851721), (EXCHANGE, 40, 0.7158271)]
)
def test_robertsons_stiff_reactions_reach_the_known_values(simweft, mode, end, y1, place):
    keys = f"{mode}tolerance = 1e-8\n{place}"
    run(simweft, fmu("m", reference(3, "Roberts"), f"{end} s", keys), until=f"{end} s")
    assert series(simweft, "y1")[-1] == (end, pytest.approx(y1, rel=1e-5))


@pytest.mark.parametrize(("version", "mode"), [(3, ""), (2, EXCHANGE), (3, EXCHANGE)])
def test_the_stair_jumps_at_whole_seconds(simweft, version, mode):
    run(simweft, fmu("m", reference(version, "Stair"), "0.7 s", mode), until="20 s")
    first = {count: t for t, count in reversed(series(simweft, "counter"))}
    assert first == {second + 1: second for second in range(10)}


def test_matrices_are_given_row_by_row(simweft):
    params = "params = { A = [[0, 0, 0], [0, 0, 0], [0, 0, 0]], D = [[0, 9, 0], [0, 0, 0], [0, 0, 0]] }"
    run(simweft, fmu("m", reference(3, "StateSpace"), "1 s", params), until="2 s")
    assert json.loads(series(simweft, "y")[-1][1]) == pytest.approx([2 + 18, 4, 6])


def test_clocks_is_refused(simweft):
    name = simweft.write("s.toml", scenario(fmu("m", reference(3, "Clocks"), "1 s")))
    assert "scheduled execution is not supported" in simweft.refuses("check", name)
