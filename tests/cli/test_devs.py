"""Simulators of the kind `devs`: standard models, and coupled models from the scenario."""

import pytest
from scenarios import link, place, problems, scenario


def devs(name, model, params=""):
    return f'[simulators.{name}]\nkind = "devs"\nmodel = "{model}"\nparams = {{ {params} }}\n'


def measure(simweft, *parts, until="10 s"):
    return simweft.json("run", simweft.write("s.toml", scenario(*parts, until=until)))["measures"]


def sent(simweft, source, port):
    query = "SELECT time_ns / 1e9, value FROM trace WHERE source = ? AND port = ? ORDER BY seq"
    return simweft.query("s.db", query, source, port)


def test_a_full_queue_drops_jobs_and_waits_are_exact(simweft):
    measure(
        simweft,
        devs("door", "std.Source", 'start = "0 s", limit = 5'),
        devs("desk", "std.Server", 'service = "3 s", capacity = 1'),
        link("door.out", "desk.in"),
    )
    assert sent(simweft, "desk", "out") == [(3, 1), (6, 2), (9, 4)]
    assert sent(simweft, "desk", "dropped") == [(2, 3), (4, 5)]
    assert sent(simweft, "desk", "wait") == [(3, 0), (6, 2), (9, 3)]
    assert dict(sent(simweft, "desk", "in_system")) == {0: 1, 1: 2, 3: 2, 6: 1, 9: 0}


def test_a_channel_and_a_router_keep_their_shares(simweft):
    counts = measure(
        simweft,
        devs("door", "std.Source"),
        devs("air", "std.Channel", 'loss = 0.2, delay = "2 s", distribution = "uniform", spread = "2 s"'),
        devs("sign", "std.Router", 'ways = 3, policy = "random", weights = [1, 0, 3]'),
        link("door.out", "air.in"),
        link("air.out", "sign.in"),
        '[record]\nports = []\n[measures]\nlost = { count = "air.lost" }',
        *(f'way{n} = {{ count = "sign.out{n}" }}' for n in (1, 2, 3)),
        until="10000 s",
    )
    assert counts == pytest.approx({"lost": 2000, "way1": 2000, "way2": 0, "way3": 6000}, rel=0.07)


NESTED = """
[models.Hop]
parameters = { time = "1 s" }
parts.hold = { model = "std.Delay", params = { delay = "$time" } }
links = [{ from = "in", to = "hold.in" }, { from = "hold.out", to = "out" }]
[models.Trip]
parameters = { time = "2 s" }
parts.start = { model = "std.Source", params = { limit = 1 } }
parts.first = { model = "Hop" }
parts.second = { model = "Hop", params = { time = "$time" } }
links = [
  { from = "start.out", to = "first.in" },
  { from = "first.out", to = "second.in" },
  { from = "second.out", to = "end" },
]
"""


def test_parameters_reach_through_nested_models(simweft):
    measure(simweft, NESTED, devs("short", "Trip"), devs("long", "Trip", 'time = "5 s"'))
    assert (sent(simweft, "short", "end"), sent(simweft, "long", "end")) == ([(4, 1)], [(7, 1)])


@pytest.mark.parametrize(
    ("right", "wrong", "at", "words"),
    [
        ('"first.in"', '"frist.in"', '"frist.in"', "did you mean `first`"),
        ('"second.out"', '"second.in"', '"second.in", to', "second has no output `in`"),
        ('time = "5 s"', 'time = "5 kg"', '"5 kg"', "kg"),
        ('time = "5 s"', 'tiem = "5 s"', "tiem", "did you mean `time`"),
        ('time = "5 s"', 'time = "-5 s"', '"-5 s"', "negative"),
        ('"std.Delay"', '"Trip"', '"Trip", params', "contains itself: Trip > Hop > Trip"),
        ('"std.Source"', '"std.Sorce"', '"std.Sorce"', "did you mean `std.Source`"),
        ('to = "end"', 'to = "end", delay = "1 s"', 'delay = "1 s"', "std.Delay"),
    ],
)
def test_a_fault_in_a_coupled_model_is_one_located_problem(simweft, right, wrong, at, words):
    text = scenario(NESTED, devs("trip", "Trip", 'time = "5 s"')).replace(right, wrong)
    errors = simweft.refuses("check", simweft.write("s.toml", text))
    assert [line.split(": ")[0] for line in problems(errors) if "s.toml:" in line] == [place(text, at)]
    assert words in errors


def test_models_that_multiply_without_end_are_refused(simweft):
    levels = [
        f"[models.L{level}]\n" + "".join(f'parts.p{n} = {{ model = "L{level + 1}" }}\n' for n in range(10))
        for level in range(12)
    ]
    text = scenario(*levels, '[models.L12]\nparts.p = { model = "std.Sink" }', devs("all", "L0"))
    assert "at most 200000 parts" in simweft.refuses("check", simweft.write("s.toml", text))
