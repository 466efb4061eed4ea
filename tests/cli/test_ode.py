"""Simulators of the kind `ode`, with equations in the scenario."""

import math
import re
from itertools import pairwise

import pytest
from conftest import ROOT
from scenarios import link, place, problems, scenario

BALL = """
params = { g = 9.81, e = 0.7 }
states.h = { start = "100 cm", rate = "v", unit = "m" }
states.v = { start = 0, rate = "-g" }
events.bounce = { when = "h <= 0", set.v = "-e * v", send = "-v" }
"""


def ode(name, body, sample="1 s"):
    return f'[simulators.{name}]\nkind = "ode"\nsample = "{sample}"\n{body}\n'


def run(simweft, *parts, until="10 s", status=0):
    (simweft.folder / "s.db").unlink(missing_ok=True)
    return simweft("run", simweft.write("s.toml", scenario(*parts, until=until)), status=status)


def sent(simweft, path):
    query = "SELECT time_ns / 1e9, value FROM trace WHERE source || '.' || port = ? ORDER BY seq"
    return simweft.query("s.db", query, path)


def last(simweft, path):
    return sent(simweft, path)[-1][1]


def test_the_ball_bounces_at_the_analytic_times(simweft):
    run(simweft, ode("ball", BALL), until="1.6 s")
    times, speeds = zip(*sent(simweft, "ball.bounce"), strict=True)
    assert times == pytest.approx([0.451523641, 1.083656738, 1.526149907], abs=1e-7)
    assert speeds[0] == pytest.approx(math.sqrt(2 * 9.81))


def test_lanchester_s_square_law(simweft):
    body = """
    states.blue = { start = 1000, rate = "red > 0 ? -0.01 * red : 0" }
    states.red = { start = 600, rate = "red > 0 ? -0.01 * blue : 0" }
    events.won = { when = "red <= 0", send = "blue" }"""
    run(simweft, ode("war", body, "10 s"), until="100 s")
    assert sent(simweft, "war.won") == [pytest.approx((69.314718, 800), abs=2e-6)]
    assert last(simweft, "war.blue") == pytest.approx(800, abs=2e-6)


def test_robertson_s_stiff_reactions(simweft):
    body = """
    solver.absolute_tolerance = 1e-14
    outputs = { slow = "0.04 * a - 1e4 * b * c", fast = "3e7 * b^2", net = "slow - fast" }
    states.a = { start = 1, rate = "-slow" }
    states.b = { start = 0, rate = "net" }
    states.c = { start = 0, rate = "fast" }"""
    run(simweft, ode("r", body, "40 s"), until="40 s")
    assert last(simweft, "r.a") == pytest.approx(0.7158270687, rel=1e-6)
    assert last(simweft, "r.b") == pytest.approx(9.185534764e-6, rel=1e-6)


def test_inputs_count_from_their_true_times(simweft):
    simweft.write("u.csv", "t,feed,dose\n0.123456789,2,0\n1.5,0,3\n")
    table = '[simulators.u]\nkind = "table"\nfile = "u.csv"\ntime = "t"\ntime_unit = "s"\nafter = "nothing"\n'
    body = 'inputs = { feed = 0, dose.set.c = "c + dose" }\nstates.c = { start = 0, rate = "feed - c" }'
    run(
        simweft,
        table,
        ode("tank", body),
        link("u.feed", "tank.feed"),
        link("u.dose", "tank.dose"),
        until="3 s",
    )
    at_dose = 2 * (1 - math.exp(0.123456789 - 1.5)) + 3
    assert last(simweft, "tank.c") == pytest.approx(at_dose * math.exp(-1.5), rel=1e-6)


def test_a_feedback_loop_converges_at_first_order(simweft):
    errors = []
    for milliseconds in (40, 20, 10, 5):
        sample = f"{milliseconds} ms"
        run(
            simweft,
            ode("a", 'inputs.v = 0\nstates.x = { start = 1, rate = "v" }', sample),
            ode("b", 'inputs.x = 0\nstates.v = { start = 0, rate = "-x" }', sample),
            link("a.x", "b.x"),
            link("b.v", "a.v"),
            until="1 s",
        )
        errors.append(math.hypot(last(simweft, "a.x") - math.cos(1), last(simweft, "b.v") + math.sin(1)))
    assert [math.log2(a / b) for a, b in pairwise(errors)] == pytest.approx([1, 1, 1], abs=0.02)


def test_a_brief_encounter_and_a_brief_pulse_are_not_missed(simweft):
    body = """
    states.x = { start = -90000, rate = 300 }
    states.dose = { start = 0, rate = "t > 500 && t < 500.001 ? 1000 : 0" }
    events.near = { when = "hypot(x, 3) < 5" }"""
    run(simweft, ode("m", body, "1000 s"), until="1000 s")
    assert sent(simweft, "m.near") == [pytest.approx((89996 / 300, 1), abs=1e-7)]
    assert last(simweft, "m.dose") == pytest.approx(1, abs=1e-5)


def test_time_events_fall_on_their_nanosecond_in_any_unit(simweft):
    body = """
    time_unit = "h"
    states = { due = { start = 1.5 }, km = { start = 0, rate = "speed" } }
    params.speed = { value = "10 m/s", unit = "km/h" }
    events.tick = { when = "t >= due", set.due = "due + 1.5", send = "km" }"""
    run(simweft, ode("m", body, "never"), until="3 h")
    assert sent(simweft, "m.tick") == [(5400, pytest.approx(54)), (10800, pytest.approx(108))]


def test_equations_are_parts_of_a_coupled_model(simweft):
    models = f"""
    [models.Ball]\nkind = "ode"\nsample = "never"\n{BALL}
    [models.Court]
    parts = {{ ball = {{ model = "Ball", params.g = 2 }}, count = {{ model = "std.Sink" }} }}
    links = [{{ from = "ball.bounce", to = "count.in" }}, {{ from = "count.count", to = "count" }}]
    [simulators.court]\nkind = "devs"\nmodel = "Court"
    """
    run(simweft, models, until="2.5 s")
    assert sent(simweft, "court.count")[-2:] == [pytest.approx((1, 1)), pytest.approx((2.4, 2))]


@pytest.mark.parametrize(
    ("body", "words", "kept_until"),
    [
        (BALL, "events come ever faster", 2.55),
        (BALL.replace("h <= 0", "h <= 0 && v < 0"), "without end", 2.55),
        ('states.x = { start = 2.5, rate = "x > 0 ? -1 : 1" }', "rate of `x` jumps to and fro", 2),
        ('states.x = { start = 0.4, rate = "x^2" }', "without bound", 2),
        ('states.x = { start = 0, rate = "sqrt(2.5 - t)" }', "without bound", 2),
        (
            'states.on = { start = 0 }\nevents.a = { when = "t > 2 && on == 0", set.on = 1 }\n'
            'events.b = { when = "on == 1", set.on = 0 }',
            "microstep",
            2,
        ),
    ],
)
def test_an_endless_or_broken_solution_fails_at_its_time(simweft, body, words, kept_until):
    errors = run(simweft, ode("plant", body), status=1).stderr
    assert "plant" in errors
    assert any(word in errors for word in words.split("|")), errors
    assert kept_until <= simweft.query("s.db", "SELECT max(time_ns) / 1e9 FROM trace")[0][0] < 2.6


def test_a_failure_beyond_the_end_or_before_the_first_input_is_none(simweft):
    source = ode("u", "states.u = { start = 2 }")
    body = 'inputs.u = 0\nstates.x = { start = 0, rate = "sqrt(2 - t) / u" }'
    run(simweft, source, ode("m", body, "0.5 s"), link("u.u", "m.u"), until="1.5 s")
    assert last(simweft, "m.x") == pytest.approx((2**1.5 - 0.5**1.5) / 3)


def test_every_problem_is_located(simweft):
    body = """
    params.speed = "30 kn"
    states.h = { start = "v", rate = "sped", units = "m" }
    states.v = { start = 0, rate = "1" }
    outputs = { a = "b + 1", b = "a + 1" }
    events.stop = { when = "h < 0", set.hh = 0 }"""
    text = scenario(ode("m", body))
    found = problems(simweft.refuses("check", simweft.write("s.toml", text)))
    fragments = ['"30 kn"', '"v"', '"sped"', "units", '"b + 1"', '"a + 1"', "hh"]
    assert [line.split(": ")[0] for line in found[: len(fragments)]] == [
        place(text, part) for part in fragments
    ]
    exact = scenario(ode("m", BALL.replace("<=", "==")))
    assert "compare it with" in simweft.refuses("check", simweft.write("s.toml", exact))


@pytest.mark.parametrize("sample", ["0.3 s", "10 s"])
@pytest.mark.parametrize(
    ("when", "times"),
    [
        ("sin(10 * t) > 0.99", [(math.asin(0.99) + 2 * math.pi * k) / 10 for k in range(16)]),
        ("cos(7 * x) < -0.999", [(math.acos(-0.999) + 2 * math.pi * k) / 7 for k in range(11)]),
        ("mod(t + 1, 2.5) < 0.01", [1.5, 4, 6.5, 9]),
        ("mod(floor(x + 0.5), 3) > 1.5", [1.5, 4.5, 7.5]),
    ],
)
def test_a_periodic_condition_fires_each_time(simweft, when, times, sample):
    run(simweft, ode("a", f'states.x = {{ start = 0, rate = 1 }}\nevents.e.when = "{when}"', sample))
    assert [time for time, _ in sent(simweft, "a.e")] == pytest.approx(times, abs=1e-7)


@pytest.mark.parametrize("width", [0.01, 1e-4, 2.49])
def test_a_train_of_pulses_counts_in_full(simweft, width):
    run(simweft, ode("a", f'states.x = {{ start = 0, rate = "mod(t, 2.5) < {width} ? 1 : 0" }}'))
    assert last(simweft, "a.x") == pytest.approx(4 * width, abs=1e-7)


@pytest.mark.parametrize("restitution", [1e-5, 0.001, 0.005, 0.05, 0.95])
def test_no_ball_falls_through_its_floor(simweft, restitution):
    body = BALL.replace("e = 0.7", f"e = {restitution}")
    assert "ever faster" in run(simweft, ode("ball", body), until="20 s", status=1).stderr
    assert min(height for _, height in sent(simweft, "ball.h")) > -1e-6


DULL_BALL = BALL.replace("e = 0.7", "e = 0.001")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (BALL.replace("e = 0.7", "e = 0"), "carry it on through"),
        (DULL_BALL.replace("h <= 0", "h < -1000").replace('"100 cm"', "-999"), "ever faster"),
        (DULL_BALL.replace("h <= 0", "h <= 0.1 * sin(t)").replace("-e * v", "0.1 * cos(t)"), "on through"),
        (
            DULL_BALL.replace('"100 cm"', "0").replace('start = 0, rate = "-g', 'start = -1e-4, rate = "-g'),
            "faster",
        ),
        (DULL_BALL.replace("set.v", "set.h = 0, set.v"), "ever faster"),
        (
            """
            states = { h = { start = 1, rate = "u + w" }, w = { start = 0, rate = -9.81 }, u.start = 0 }
            events.bounce = { when = "h <= 0", set.u = "-0.001 * (u + w) - w" }""",
            "ever faster",
        ),
    ],
    ids=[
        "no rebound",
        "far floor",
        "moving floor",
        "from the floor",
        "put on the floor",
        "by a change of rate",
    ],
)
@pytest.mark.parametrize("inputs", [False, True])
def test_no_other_way_to_bounce_hides_the_fall(simweft, body, words, inputs):
    parts = [ode("ball", "inputs.noise = 0\n" + body, "0.1 s")]
    if inputs:
        parts += [ode("u", "states.u = { start = 0, rate = 1 }", "0.1 ms"), link("u.u", "ball.noise")]
    assert words in run(simweft, *parts, until="0.5 s", status=1).stderr


@pytest.mark.parametrize(
    ("body", "h"),
    [
        # It goes on slowly, as into water.
        ('events.enter = { when = "h <= 0", set = { v = "v / 1000", g = 0 } }', -0.002),
        ('events.land = { when = "h <= 0", set = { v = 0, g = 0 } }', 0),
        (
            'events.land = { when = "h <= 0", set = { v = 0, g = 0 } }\n'
            'events.open = { when = "t >= 1.5", set.g = 2 }',
            -0.25,
        ),
        ('events.pierce = { when = "h <= 0", set = { v = 0, h = -1e-6 } }', -1),
    ],
)
def test_a_motion_may_go_on_or_rest_at_a_boundary(simweft, body, h):
    states = 'states = { h = { start = 1, rate = "v" }, v = { start = 0, rate = "-g" }, g.start = 2 }\n'
    run(simweft, ode("ball", states + body), until="2 s")
    assert last(simweft, "ball.h") == pytest.approx(h, abs=1e-5)


@pytest.mark.parametrize("way", ["sign(v)", "(v > 0 ? 1 : -1)", "v / abs(v + 1e-300)"])
def test_dry_friction_in_a_rate_is_named(simweft, way):
    body = f'states.x = {{ start = 0.25, rate = "v" }}\nstates.v = {{ start = 0, rate = "-x - 0.1 * {way}" }}'
    errors = run(simweft, ode("block", body), status=1).stderr
    assert "block at 3.14" in errors and "rate of `v`" in errors and "dry friction" in errors


def manual_s_scenario(simweft, name):
    blocks = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/continuous.md").read_text(), re.DOTALL)
    return simweft.write("s.toml", next(block for block in blocks if f"[simulators.{name}]" in block))


def test_the_manual_s_block_sticks_where_coulomb_s_law_says(simweft):
    simweft("run", manual_s_scenario(simweft, "block"))
    # Each half swing takes pi seconds and twice the friction off the amplitude.
    turns = [(k * math.pi, (-1) ** k * (1.05 - 0.2 * k)) for k in range(1, 6)]
    assert sent(simweft, "block.stick") == [pytest.approx(turn, abs=1e-6) for turn in turns]
    assert (last(simweft, "block.x"), last(simweft, "block.v")) == (pytest.approx(-0.05, abs=1e-6), 0)


@pytest.mark.parametrize("restitution", [0, 0.001, 0.7])
def test_the_manual_s_ball_comes_to_rest(simweft, restitution):
    name = manual_s_scenario(simweft, "landing")
    simweft("run", name, "--set", f"simulators.landing.params.restitution={restitution}")
    assert (last(simweft, "landing.h"), last(simweft, "landing.v")) == (pytest.approx(0, abs=1e-8), 0)
