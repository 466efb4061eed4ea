"""The ship example: against plane geometry, and with either model of the torpedo's motion."""

import cmath
import json
import math

import pytest
from conftest import ROOT, SANITIZED
from fmpy import simulate_fmu
from fmpy.validation import validate_fmu

SCENARIO = ROOT / "examples/ship/scenario.toml"
each_motion = pytest.mark.parametrize("motion", ["builtin", "fmu"])


def torpedo_fmu(simweft):
    return simweft.path.parent.parent / "examples/ship/torpedo.fmu"


def ask(simweft, command, *flags, **parameters):
    parameters["fmu"] = torpedo_fmu(simweft)
    settings = [word for name, value in parameters.items() for word in ("--set", f"{name}={value}")]
    return simweft.json(command, SCENARIO, *settings, *flags)


def sent(simweft, source, port):
    sql = "select time_ns / 1e9, value from trace where run = (select max(run) from runs)"
    return simweft.query("scenario.db", f"{sql} and source = ? and port = ? order by seq", source, port)


def first_root(a, b, c):
    """The least positive root of a t² + b t + c."""
    roots = [(-b + sign * math.sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (1, -1)]
    return min(root for root in roots if root > 0)


def dot(a, b):
    return (a * b.conjugate()).real


@each_motion
@pytest.mark.parametrize(("sample", "delay"), [(1, 0.1), (5, 2)])
def test_on_straight_courses_the_meeting_time_is_the_analytic_one(simweft, motion, sample, delay):
    # Points of the plane are complex numbers.
    ship, submarine, apart, torpedo_speed, fuse = 9, 2j, -(1000 - 3100j), 20, 25
    drift = ship - submarine
    fired = first_root(dot(drift, drift), 2 * dot(apart, drift), dot(apart, apart) - 3000**2)
    # The first report of its motion that reaches the torpedo after the order, and then one sample more.
    launched = (math.ceil(fired / sample) + 1) * sample
    apart += drift * launched
    run = first_root(ship**2 - torpedo_speed**2, 2 * dot(apart, ship), dot(apart, apart))
    meeting = launched + run * (1 - fuse / abs(apart))

    result = ask(simweft, "run", motion=motion, courses="straight", sample=f"{sample} s", delay=f"{delay} s")
    assert result["measures"]["fired"] == pytest.approx(fired, abs=1e-6)
    assert result["measures"]["hit"] == pytest.approx(meeting, abs=1e-6)
    assert result["measures"]["survival"] == 0
    assert sent(simweft, "decoys", "track") == []


def test_the_fmu_gives_the_same_outcome(simweft):
    survivals = set()
    for seed, speed in enumerate([15, 3, 9]):
        outcomes = []
        for motion in ("builtin", "fmu"):
            measures = ask(simweft, "run", "--seed", seed, motion=motion, decoy_speed=speed)["measures"]
            way = [value for _, value in sent(simweft, "torpedo_motion", "left")]
            outcomes.append((measures, sent(simweft, "torpedo", "chases"), way))
        (measures, chases, way), with_fmu = outcomes
        assert with_fmu == (pytest.approx(measures, abs=1e-3), chases, pytest.approx(way, abs=0.01))
        survivals.add(measures["survival"])
    assert survivals == {0, 1}


def test_the_ship_turns_away_and_its_decoys_run_straight(simweft):
    measures = ask(simweft, "run", decoy_speed="12 m/s")["measures"]

    def tracks(source, port="track"):
        return [json.loads(value) for _, value in sent(simweft, source, port)]

    def place(track):
        return complex(track["x"], track["y"])

    [(released, _)], [start] = sent(simweft, "ship", "release"), tracks("ship", "release")
    assert 10 <= released - measures["alarm"] <= 40
    for decoy, angle in zip(tracks("decoys")[-2:], (0, 15), strict=True):
        way = 9 * 0.1 + cmath.rect(12 * 240, math.radians(angle))
        assert not decoy["running"] and place(decoy) == pytest.approx(place(start) + way, abs=1e-3)

    # An arc at 2 degrees a second, then a straight line.
    last = tracks("ship")[-1]
    rate = math.copysign(math.radians(2), last["heading"])
    arc = 9 / rate * (cmath.rect(1, last["heading"]) - 1) / 1j
    line = cmath.rect(9 * (420 - released - last["heading"] / rate), last["heading"])
    assert place(last) == pytest.approx(place(start) + arc + line, abs=0.01)


def test_faster_decoys_save_the_ship_more_often_with_either_motion(simweft):
    builtin, with_fmu = (
        [
            point["measures"]["survival"]["mean"]
            for point in ask(simweft, "study", "--replications", 8, motion=motion)["points"]
        ]
        for motion in ("builtin", "fmu")
    )
    assert with_fmu == builtin == sorted(builtin)
    assert builtin[0] < 0.2 and builtin[-1] > 0.8


def test_the_least_speed_lies_where_survival_crosses_the_target(simweft):
    answer = ask(simweft, "solve", "--set", "solve.tolerance=0.3")
    assert answer["unit"] == "m/s" and 3 < answer["low"] <= answer["value"] <= answer["high"] < 15
    speeds = [0.9 * answer["low"], 1.1 * answer["high"]]
    points = ask(simweft, "study", "--seed", 99, "--set", f"study.factors.decoy_speed={speeds}")["points"]
    slow, fast = (point["measures"]["survival"]["mean"] for point in points)
    assert slow < 0.8 < fast


def test_threads_do_not_change_the_result(simweft):
    assert len({ask(simweft, "run", "--threads", n, motion="fmu")["digest"] for n in (1, 3)}) == 1


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a library built with a sanitizer")
def test_fmpy_accepts_the_torpedo_fmu(simweft):
    file = str(torpedo_fmu(simweft))
    assert validate_fmu(file) == []
    start = {"speed": 20, "turn_rate": 0.1}
    last = simulate_fmu(file, stop_time=10, start_values=start, relative_tolerance=1e-9)[-1]
    assert (last["ahead"], last["left"]) == pytest.approx((200 * math.sin(1), 200 * (1 - math.cos(1))))


@pytest.mark.parametrize(
    ("setting", "name"),
    [
        ("decoy_speed=-1 m/s", "speed"),
        ("decoy_speed=3 m", "speed"),
        ("simulators.ship.params.sonar=-1", "range"),
    ],
)
def test_an_impossible_parameter_is_refused(simweft, setting, name):
    assert name in simweft.refuses("run", SCENARIO, "--set", setting)
