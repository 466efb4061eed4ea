"""The irrigation example and its components, against the water balance and FAO-56's worked examples."""

import csv
import json
import statistics

import pytest
from conftest import ROOT

SCENARIO = ROOT / "examples/irrigation/scenario.toml"
SYNTHETIC = SCENARIO.with_name("synthetic-weather.csv")
SEATTLE = ROOT.parent / "shared/data/weather/seattle-weather.csv"
needs_seattle = pytest.mark.skipif(
    not SEATTLE.exists(), reason="the Seattle table is not beside the checkout"
)
each_weather = pytest.mark.parametrize(
    "weather", [SYNTHETIC, pytest.param(SEATTLE, marks=needs_seattle)], ids=["synthetic", "seattle"]
)

FIELD = """format = 1
run.until = "10 d"
run.start = 2001-07-19
[simulators.field]
kind = "network"
step = "1 d"
components.atmosphere = { model = "water.Atmosphere", params = { reference_et = "5 mm/d" } }
components.rice = { model = "water.Rice", params = { kc_mid = 1.2, depletion_fraction = 0.4 } }
components.paddy.model = "water.Paddy"
components.paddy.params = { area = "1 ha", available_water = 160, depletion = 55 }
connect = [
  { kind = "air", between = ["atmosphere", "paddy"], all = true },
  { kind = "crop", all = true },
]
inputs.temp_max = { to = "atmosphere.temp_max" }
inputs.temp_min = { to = "atmosphere.temp_min" }
outputs.depletion = { mean = "paddy.depletion" }
outputs.kc = { mean = "rice.kc" }
outputs.reference_et = { mean = "atmosphere.reference_et" }
"""


def column(path, index):
    rows = [row for row in csv.reader(path.read_text().splitlines()) if len(row) > 3]
    return [float(row[index]) for row in rows[1:]]


def whole(weather):
    return ["--set", f"weather={weather}", "--set", f"run.until={len(column(weather, 1))} d"]


def sent(simweft, port):
    rows = simweft.query("field.db", "SELECT value FROM trace WHERE port = ? ORDER BY seq", port)
    return [value for (value,) in rows]


@each_weather
@pytest.mark.parametrize("requests", ["direct", "relayed"])
def test_water_is_conserved(simweft, weather, requests):
    measures = simweft.json("run", SCENARIO, *whole(weather), "--set", f"requests={requests}")["measures"]
    assert measures["balance_error"] < 1e-9
    hectares = 400 + 15 + sum(column(SCENARIO.with_name("paddies.csv"), 3))
    assert measures["gained"] == pytest.approx(sum(column(weather, 1)) * hectares * 10, rel=1e-12)
    # The canals are empty in winter, so whatever was sent has arrived.
    assert abs(measures["on_its_way"]) < 1e-9 * measures["released"]


@each_weather
def test_a_direct_link_at_least_halves_the_shortage(simweft, weather):
    points = simweft.json("study", SCENARIO, *whole(weather))["points"]
    mean = {p["factors"]["requests"]: {k: v["mean"] for k, v in p["measures"].items()} for p in points}
    assert mean["relayed"]["shortage"] > 0.02 * mean["relayed"]["crop_use"]
    assert mean["direct"]["shortage"] <= mean["relayed"]["shortage"] / 2


def test_a_small_reservoir_runs_dry(simweft):
    measures = simweft.json("run", SCENARIO, "--set", "capacity=1e5 m3")["measures"]
    assert measures["shortage"] > 0.1 * measures["crop_use"]
    assert measures["balance_error"] < 1e-9


def test_fao_56_example_37(simweft):
    simweft("run", simweft.write("field.toml", FIELD))
    printed = [55, 61.0, 67.0, 72.8, 78.3, 83.4, 88.2, 92.6, 96.9, 100.8, 104.5]
    assert sent(simweft, "depletion") == pytest.approx(printed, abs=0.05)


def test_a_paddy_lacks_no_water_before_it_has_asked_for_any(simweft):
    unmet = 'simulators.field.outputs.unmet={ sum = "paddy.unmet" }'
    dry = "simulators.field.components.paddy.params.depletion=150"
    simweft("run", simweft.write("field.toml", FIELD), "--set", unmet, "--set", dry)
    start, first, second, *_ = sent(simweft, "unmet")
    assert start == first == 0 < second


def test_the_crop_asks_for_the_date_where_the_run_has_none(simweft):
    done = simweft("run", simweft.write("field.toml", FIELD.replace("run.start", "#")), status=1)
    assert "set `run.start`" in done.stderr


def test_the_crop_coefficient_follows_the_stages_across_the_new_year(simweft):
    setting = "simulators.field.components.rice.params.planting_day=350"
    simweft("run", simweft.write("field.toml", FIELD), "--set", setting, "--until", "310 d")
    kc = sent(simweft, "kc")
    ages = {-11: 0.5, -10: 1.05, 29: 1.05, 45: 1.125, 100: 1.2, 135: 0.975, 151: 0.5}
    assert {age: kc[150 + age] for age in ages} == pytest.approx(ages)


def test_hargreaves_with_the_radiation_of_fao_56_example_8(simweft):
    """On 3 September at 20 degrees south, the radiation is 32.2 MJ/m2."""
    simweft.write("air.csv", "t (d),high (degC),low (degC)\n0,28,12\n")
    extra = '[simulators.air]\nkind = "table"\nfile = "air.csv"\ntime = "t"\n'
    for name, port in [("high", "temp_max"), ("low", "temp_min")]:
        extra += f'[[links]]\nfrom = "air.{name}"\nto = "field.{port}"\n'
    simweft(
        "run",
        simweft.write(
            "field.toml",
            FIELD.replace("07-19", "09-03").replace("{ reference_et", "{ site_latitude = -20, reference_et")
            + extra,
        ),
    )
    assert sent(simweft, "reference_et")[1] == pytest.approx(0.0023 * 37.8 * 4 * 0.408 * 32.2, rel=2e-3)


def test_pumped_paddies_from_geojson_give_yearly_quantiles(simweft):
    """The scenario of the manual. The pump's 500 m3 a day are too little for these 20 ha."""
    page = (ROOT / "docs/examples.md").read_text()
    scenario = page.split("```toml\n")[1].split("```")[0]
    features = [
        {
            "type": "Feature",
            "id": f"p{i}",
            "properties": {"area": 10_000},
            "geometry": {"type": "Point", "coordinates": [127 + i / 1000, 37]},
        }
        for i in range(20)
    ]
    simweft.write("paddies.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    simweft.write("pump.csv", "t (d),flow (m3/d)\n0,500\n")
    scenario = f"""format = 1
        {scenario}
        [simulators.pump]
        kind = "table"
        file = "pump.csv"
        time = "t"
        [simulators.weather]
        kind = "table"
        file = "{SYNTHETIC}"
        time = "date"
        after = "repeat"
        units = {{ precipitation = "mm", temp_max = "degC", temp_min = "degC" }}
    """
    measures = simweft.json("run", simweft.write("pumped.toml", scenario), "--until", "3 years")["measures"]
    years = [measures[f"yearly[{year}]"] for year in (2001, 2002, 2003)]
    assert min(years) > 0
    assert measures["dry_year"] == pytest.approx(statistics.quantiles(years, n=10, method="inclusive")[-1])


@pytest.mark.parametrize(
    "setting", ["paddy.params.target_depth=90", "rice.params.mid_season=400", "canal.params.seepage=2"]
)
def test_impossible_parameter_is_refused(simweft, setting):
    message = simweft.refuses("check", SCENARIO, "--set", f"simulators.district.components.{setting}")
    assert setting.partition("=")[0].split(".")[-1] in message


@pytest.mark.parametrize(
    ("row", "cause"), [("-5555,9,3", "`rain` is -5555 mm"), ("1,-5555,3", "temperature")]
)
def test_an_unusual_mark_for_a_gap_is_not_taken_as_weather(simweft, row, cause):
    table = simweft.write("gap.csv", f"date,precipitation,temp_max,temp_min\n2001-01-01,{row}\n")
    done = simweft("run", SCENARIO, "--set", f"weather={simweft.folder / table}", "--until", "1 d", status=1)
    assert cause in done.stderr
