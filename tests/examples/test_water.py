"""The water example and its models, against a plain day-by-day loop."""

import csv

import pytest
from conftest import ROOT

SCENARIO = ROOT / "examples/water/scenario.toml"
SYNTHETIC = SCENARIO.with_name("synthetic-weather.csv")
SEATTLE = ROOT.parent / "shared/data/weather/seattle-weather.csv"
SURFACE_M2 = {"covered": 0, "open": 500_000}


def daily_rain(path):
    rows = [row for row in csv.reader(path.read_text().splitlines()) if row[0][0].isdigit()]
    return [float(row[1]) for row in rows]


def shortage_by_loop(rain, capacity=2e6, design="covered"):
    """Rain comes at midnight and the town draws at noon; open water loses 2 mm in each half of the day."""
    surface = SURFACE_M2[design]
    stored, shortage = capacity / 2, 0
    for mm in rain:
        stored = min(capacity, stored + mm * (12_000 + surface / 1000))
        stored = max(0, stored - surface * 0.002)
        shortage += max(0, 25_000 - stored)
        stored = max(0, stored - 25_000 - surface * 0.002)
    return shortage


def assert_agrees(measures, rain, capacity=2e6, design="covered"):
    assert measures["shortage"] > 0
    assert measures["shortage"] == pytest.approx(shortage_by_loop(rain, capacity, design), rel=1e-12)
    assert measures["supplied"] + measures["shortage"] == pytest.approx(25_000 * len(rain), rel=1e-12)
    left = sum(measures[name] for name in ("supplied", "spilled", "evaporated", "stored"))
    assert left == pytest.approx(capacity / 2 + measures["collected"], rel=1e-12)
    assert (measures["evaporated"] > 0) == (design == "open")


@pytest.mark.parametrize("design", SURFACE_M2)
@pytest.mark.parametrize("capacity", [1e5, 2e6])
def test_synthetic_year(simweft, capacity, design):
    result = simweft.json("run", SCENARIO, "--set", f"capacity={capacity} m3", "--set", f"design={design}")
    assert_agrees(result["measures"], daily_rain(SYNTHETIC), capacity, design)


@pytest.mark.skipif(not SEATTLE.exists(), reason="the Seattle weather table is not beside the checkout")
@pytest.mark.parametrize("design", SURFACE_M2)
def test_four_years_of_seattle_weather(simweft, design):
    flags = ["--set", f"weather={SEATTLE}", "--until", "1461 d", "--set", f"design={design}"]
    result = simweft.json("run", SCENARIO, *flags)
    assert result["measures"]["rain"] == 4426.0
    assert result["undelivered"] == 0
    assert_agrees(result["measures"], daily_rain(SEATTLE), design=design)


def test_inflow_meets_demands_of_the_same_tag_before_it_spills(simweft):
    simweft.write("flows.csv", "t,inflow,a,b\n0,30,4,5\n1,0,8,8\n")
    links = [("inflow", "inflow"), ("a", "demand"), ("b", "demand")]
    scenario = """format = 1
        run.until = "1 s"
        simulators.flows = { kind = "table", file = "flows.csv", time = "t", time_unit = "s", units = %s }
        simulators.basin = { kind = "devs", model = "water.Reservoir", params = { capacity = "10 m3" } }
    """.replace("%s", '{ inflow = "m3", a = "m3", b = "m3" }')
    scenario += "".join(f'[[links]]\nfrom = "flows.{a}"\nto = "basin.{b}"\n' for a, b in links)
    simweft("run", simweft.write("basin.toml", scenario))

    def sent(port):
        return [
            row[0]
            for row in simweft.query("basin.db", "SELECT value FROM trace WHERE port = ? ORDER BY seq", port)
        ]

    assert (sent("supply"), sent("spill"), sent("storage")) == ([9, 10], [16], [5, 10, 0])


@pytest.mark.parametrize("setting", ["capacity=-1 m3", "initial_fill=1.5", "runoff=40", "catchment=3 km"])
def test_impossible_parameter_is_refused(simweft, setting):
    message = simweft.refuses("run", SCENARIO, "--set", f"simulators.basin.params.{setting}")
    assert setting.partition("=")[0] in message


def test_an_unusual_mark_for_missing_rain_is_not_taken_as_rain(simweft):
    table = simweft.folder / simweft.write("gap.csv", "date,precipitation\n2001-01-01,1\n2001-01-02,-5555\n")
    done = simweft("run", SCENARIO, "--set", f"weather={table}", "--until", "2 d", status=1)
    assert "basin" in done.stderr
    assert "`rain` is -5555 mm" in done.stderr
