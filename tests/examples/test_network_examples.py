"""The small network examples, each against an analytic answer or a conservation law."""

import json
import math

import pytest
from conftest import ROOT

GRAVITY = 9.80665


def run(simweft, example, *settings, until=None, status=0):
    flags = [part for setting in settings for part in ("--set", setting)]
    flags += ["--until", until] if until else []
    scenario = ROOT / "examples" / example / "scenario.toml"
    return simweft.json("run", scenario, *flags, "-o", "out.db", status=status)


def sent(simweft, source, port):
    """In the latest run."""
    sql = """SELECT value FROM trace
        WHERE run = (SELECT max(run) FROM runs) AND source = ? AND port = ? ORDER BY seq"""
    return [value for (value,) in simweft.query("out.db", sql, source, port)]


def final(simweft, source, attribute):
    """Each component's last value in the history."""
    changes = map(json.loads, sent(simweft, source, "attributes"))
    return {row["id"]: row["values"][attribute] for row in changes if attribute in row["values"]}


def tank_levels(decay):
    """The sum of the modes. Pipes of 0.008/s and 0.003/s make them decay at 0.004/s and 0.018/s."""
    levels = [1, 1, 1]
    for rate, mode in [(0.004, (2, 1, -3)), (0.018, (4, -5, 1))]:
        weight = 3 * mode[0] / sum(part**2 for part in mode) * decay(rate)
        levels = [level + weight * part for level, part in zip(levels, mode, strict=True)]
    return levels


def test_tanks_keep_their_water_and_follow_their_modes(simweft):
    measures = run(simweft, "tanks")["measures"]
    assert (measures["least_volume"], measures["most_volume"]) == pytest.approx((6, 6), rel=1e-12)
    assert [measures[tank] for tank in "abc"] == pytest.approx(
        tank_levels(lambda r: (1 - r) ** 600), rel=1e-12
    )


def test_tanks_converge_to_the_continuous_solution_with_the_step(simweft):
    exact = tank_levels(lambda rate: math.exp(-100 * rate))[0]
    errors = [
        run(simweft, "tanks", f"step={step} s", until="100 s")["measures"]["a"] - exact for step in (1, 0.5)
    ]
    assert errors[0] / errors[1] == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize(
    ("example", "setting"),
    [("tanks", "step=5 min"), ("plume", "wind=20 m/s"), ("slope", "simulators.slope.step=5 d")],
)
def test_an_unstable_step_fails_the_run(simweft, example, setting):
    done = simweft("run", ROOT / "examples" / example / "scenario.toml", "--set", setting, status=1)
    assert "shorten the network's `step`" in done.stderr


def test_the_sluice_keeps_the_tide_out_and_conserves_water(simweft):
    measures = run(simweft, "sluice")["measures"]
    assert measures["least_flow"] == 0
    assert 10 < measures["shut"] < 30
    assert measures["to_sea"] + (measures["level"] - 1) * 5e5 == pytest.approx(20 * 2 * 86400, rel=1e-12)


def test_the_sluice_settles_at_the_head_of_an_orifice(simweft):
    level = run(simweft, "sluice", "amplitude=0", until="3 d")["measures"]["level"]
    assert level == pytest.approx((20 / (0.6 * 15)) ** 2 / (2 * GRAVITY), rel=1e-6)


def test_the_sluice_drains_by_torricelli_s_law(simweft):
    level = run(simweft, "sluice", "amplitude=0", "inflow=0", until="3 h")["measures"]["level"]
    assert level == pytest.approx((1 - 0.6 * 15 * math.sqrt(GRAVITY / 2) * 10800 / 5e5) ** 2, rel=0.01)


def test_the_slope_conserves_water_and_slides_in_heavy_rain_alone(simweft):
    heavy = run(simweft, "slope")["measures"]
    assert heavy["stored"] + heavy["drained"] == pytest.approx(0.05 * 30 * 50, rel=1e-12)
    assert heavy["least_safety"] < 1
    assert run(simweft, "slope", "rain=10 mm/d")["measures"]["slides_after"] is None


def test_a_dry_slope_without_cohesion_is_as_safe_as_its_angles_say(simweft):
    settings = ["rain=0", "simulators.slope.components.soil.params.cohesion=0"]
    safety = run(simweft, "slope", *settings, until="1 d")["measures"]["least_safety"]
    assert safety == pytest.approx(math.tan(math.radians(30)) / math.tan(math.radians(20)), rel=1e-12)


def test_a_level_bed_gives_dupuit_s_water_table(simweft):
    places = [42.5, 47.5, 37.5, 32.5]
    table = simweft.write("level.csv", "id,x,y\n" + "".join(f"at{x},{x},0\n" for x in places))
    run(simweft, "slope", f"columns={simweft.folder / table}", "rain=20 mm/d", until="200 d")
    tables = final(simweft, "slope", "table")
    expected = [math.sqrt(1 + 0.02 / 2 * (22.5**2 - (x - 30) ** 2)) for x in places]
    assert [tables[f"at{x}"] for x in places] == pytest.approx(expected, rel=1e-6)


def test_the_market_conserves_its_goods(simweft):
    measures = run(simweft, "market")["measures"]
    assert measures["missed"] > 0
    held = measures["stock"] + measures["on_the_road"]
    assert held + measures["sold"] == pytest.approx(4510 + measures["made"], rel=1e-12)


def test_a_steady_market_obeys_little_s_law(simweft):
    """570 kg a day spend two days on each of two legs, and each shop lacks two days' sales."""
    measures = run(simweft, "market", "variation=0")["measures"]
    assert (measures["missed"], measures["on_the_road"]) == pytest.approx((0, 570 * 2 * 2))
    stocks = final(simweft, "market", "stock")
    assert [stocks[f"shop{i}"] for i in (1, 2, 3, 4)] == pytest.approx([100, 150, 200, 120])


def test_the_plant_grows_by_fibonacci_s_numbers(simweft):
    measures = run(simweft, "plant")["measures"]
    tips = [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144]
    assert sent(simweft, "plant", "tips") == sent(simweft, "plant", "carried") == tips
    assert (measures["shoots"], measures["stems"]) == (sum(tips), sum(tips) - 1)


def test_the_plant_s_shoots_touch_where_they_are_close(simweft):
    contacts = run(simweft, "plant")["measures"]["contacts"]
    places = {row["id"]: (row["x"], row["y"]) for row in map(json.loads, sent(simweft, "plant", "lineage"))}
    points = list(places.values())
    assert contacts == sum(math.dist(a, b) <= 0.03 for i, a in enumerate(points) for b in points[:i]) > 0


def test_the_plume_keeps_its_mass_and_moving_away_lowers_the_exposure(simweft):
    runs = [
        run(simweft, "plume", f"speed={v}", "simulators.cloud.history=false")["measures"] for v in (0, 1, 2)
    ]
    for measures in runs:
        assert (measures["least_mass"], measures["most_mass"]) == pytest.approx((100, 100), rel=1e-12)
    stay, walk, hurry = (measures["exposure"] for measures in runs)
    assert stay > walk > hurry > 0
    assert hurry < stay / 2


def test_the_plume_drifts_with_the_wind_and_spreads_by_its_diffusivity(simweft):
    run(simweft, "plume", until="2 min")
    places = {row["id"]: row for row in map(json.loads, sent(simweft, "cloud", "lineage"))}
    masses = final(simweft, "cloud", "mass")
    source = places[f"air#{10 * 40 + 5}"]

    def moment(axis, power):
        return sum(mass * (places[cell][axis] - source[axis]) ** power for cell, mass in masses.items()) / 100

    assert moment("x", 1) == pytest.approx(2 * 120, rel=1e-6)
    assert moment("y", 2) == pytest.approx(2 * 15 * 120, rel=1e-9)
