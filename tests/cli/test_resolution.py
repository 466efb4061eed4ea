"""The hierarchy through the command line: its table, its rules, and what is wrong with them."""

import pytest
from players import START, heard, player, problems, record, run, sent

UNIT = """
[objects.Unit]
men = { type = "int", aggregate = "sum" }
x = { type = "float", unit = "m", aggregate = "mean", weight = "men" }
"""
ENTITIES = """
[entities]
class = "Unit"
file = "units.csv"
levels = ["company", "platoon"]
"""
UNITS = "id,parent,men,x\nc,,,\np1,c,30,0\np2,c,20,100\np3,c,10,400\n"


@pytest.fixture(autouse=True)
def units(simweft):
    simweft.write("units.csv", UNITS)


def screen(name, level):
    return player(name, f'subscribe.units = {{ class = "Unit", level = "{level}" }}', inputs={"units": "any"})


def sensor(attributes, *sends):
    keys = f'publish.units = {{ class = "Unit", attributes = {attributes} }}'
    return player(
        "sensor", keys, outputs={"units": "any"}, sends=[[time, "units", unit] for time, unit in sends]
    )


def seen(simweft, name, second, attribute):
    return [unit[attribute] for time, _, unit in heard(simweft, name) if time == second]


def test_each_rule_aggregates(simweft):
    simweft.write(
        "units.csv",
        "Name;Parent;men;x (km);error;side;motto;alert\n"
        "c;;;;;red;first;\np1;c;30;0;3;;;low\np2;c;20;0,1;4;;;high\np3;c;10;0,4;12;;last;low\n",
    )
    more = """
    error = { type = "float", aggregate = "sqrt(sum(error^2))" }
    front = { type = "float", aggregate = "max(x) - min(x)" }
    usual = { type = "float", aggregate = "max(mean(men), 0)" }
    squads = { type = "int", aggregate = "men / 10" }
    side = { type = "string", aggregate = "first" }
    motto = { type = "string", aggregate = "own" }
    alert = { type = "enum", names = ["low", "high"], aggregate = "max" }
    """
    run(
        simweft,
        UNIT,
        more,
        ENTITIES,
        'columns.id = "Name"\n',
        screen("top", "company"),
        screen("low", "platoon"),
    )
    company = heard(simweft, "top")[0][2]
    expected = {"men": 60, "x": 100, "error": 13, "front": 400, "usual": 20, "squads": 6, "motto": "first"}
    assert company | expected | {"side": "red", "alert": "high"} == company
    assert seen(simweft, "low", 0, "side") == ["red"] * 3
    assert seen(simweft, "low", 0, "squads") == [3, 2, 1]


def test_disaggregation_keeps_shares_and_formation(simweft):
    updates = [(1, {"id": "c", "men": 60, "x": 1100}), (2, {"id": "c", "men": 31, "x": 1100})]
    updates += [(3, {"id": "c", "men": 1, "x": 0}), (4, {"id": "c", "men": 60, "x": 100})]
    run(simweft, UNIT, ENTITIES, sensor(["men", "x"], *updates), screen("low", "platoon"))
    assert seen(simweft, "low", 1, "x") == [1000, 1100, 1400]
    assert seen(simweft, "low", 2, "men") == [16, 10, 5]
    x = seen(simweft, "low", 2, "x")
    assert (16 * x[0] + 10 * x[1] + 5 * x[2]) / 31 == pytest.approx(1100)
    assert [x[1] - x[0], x[2] - x[0]] == pytest.approx([100, 400])
    assert (seen(simweft, "low", 4, "men"), seen(simweft, "low", 4, "x")) == ([30, 20, 10], [0, 100, 400])


def test_the_other_ways_down(simweft):
    simweft.write(
        "units.csv", "id,parent,men,x,speed,morale\nc,,,,,\np1,c,1,0,4,0.2\np2,c,1,0,6,0.6\np3,c,1,0,9,1\n"
    )
    more = """
    speed = { type = "float", aggregate = "min" }
    morale = { type = "float", aggregate = "mean", disaggregate = "scale" }
    fastest = { type = "float", aggregate = "max(speed)" }
    """
    update = sensor(
        ["speed", "morale"],
        (1, {"id": "c", "speed": 7, "morale": 0.3}),
        (2, {"id": "c", "speed": 11, "morale": 0}),
    )
    run(simweft, UNIT, more, ENTITIES, update, screen("low", "platoon"), screen("top", "company"))
    assert seen(simweft, "low", 1, "speed") == [7, 7, 9]
    assert seen(simweft, "low", 1, "morale") == pytest.approx([0.1, 0.3, 0.5])
    assert seen(simweft, "top", 2, "fastest") == [11]


def owner(name, level, keys="", **params):
    ports = {
        "switch": record(action="string", cause="string", id="string", men="int", period="duration"),
        "hits": "any",
    }
    owns = f'owns = {{ levels = ["{level}"], take = "switch", release = "switch", pace = "switch" }}\n'
    return player(name, owns + keys, inputs=ports, **params)


HIT = '[interactions.Hit]\ntarget = "entity"\nkilled = { type = "int", split = "men" }\n'


def test_a_process_hears_of_switches_and_interactions_follow_them(simweft):
    switches = """
    level = "company"
    period = "60 s"
    delay = "1 s"
    [[switches]]
    entities = "c"
    level = "platoon"
    at = "10 s"
    [[switches]]
    entities = "p2"
    period = "5 s"
    at = "20 s"
    """
    hits = [[time, "out", {"target": target, "killed": 5}] for time, target in ((3, "p3"), (10, "c"))]
    gun = player("gun", 'publish.out.class = "Hit"', outputs={"out": "any"}, sends=hits)
    takes_hits = 'subscribe.hits.class = "Hit"\n'
    late = [[time, "units", {"id": "c", "men": men, "x": 0}] for time, men in ((11, 30), (15, 1))]
    coarse = owner(
        "coarse", "company", takes_hits + 'publish.units.class = "Unit"', outputs={"units": "any"}, sends=late
    )
    done = run(simweft, UNIT, HIT, ENTITIES, switches, gun, coarse, owner("fine", "platoon", takes_hits))

    def story(name):
        return [(time, *value.values()) for time, _, value in heard(simweft, name)]

    assert story("coarse") == [
        (1, "take", "start", "c", 60, 60),
        (5, 5, "c"),
        (11, "release", "host", "c", 60, 60),
    ]
    assert story("fine") == [
        *[(13, "take", "host", name, men, 60) for name, men in (("p1", 15), ("p2", 10), ("p3", 5))],
        *[(13, killed, name) for name, killed in (("p1", 2), ("p2", 2), ("p3", 1))],
        (21, "pace", "host", "p2", 10, 5),
    ]
    assert [(time, case["source"]) for time, case in sent(simweft, "entities.ignored")] == [(16, "coarse")]
    assert "does not own" in done.stderr


def test_a_request_that_cannot_be_honoured_is_refused_and_recorded(simweft):
    requests = [["c", "company"], ["c", "squad"], ["q", "platoon"], ["p*", "platoon"]]
    sends = [[1, "ask", {"entity": entity, "level": level}] for entity, level in requests]
    run(
        simweft,
        UNIT,
        ENTITIES,
        owner("fine", "platoon", 'publish.ask.class = "Switch"', outputs={"ask": "any"}, sends=sends),
    )
    answers = {
        (case["entity"], case["verdict"], case["reason"]) for _, case in sent(simweft, "entities.switches")
    }
    assert answers == {
        ("c", "refused", 'no simulator owns "c" at the level company'),
        ("c", "refused", 'unknown level "squad"'),
        ("q", "refused", "there is no such entity"),
        *[(name, "unchanged", "") for name in ("p1", "p2", "p3")],
    }
    assert len(heard(simweft, "fine")) == 3


def test_a_linked_host_gets_an_answer_to_each_request(simweft):
    requests = [
        [1, "ask", {"entity": "c", "level": "company", "by": "first"}],
        [2, "ask", {"entity": "p*", "period": 5, "by": "second"}],
        [3, "ask", {"entity": "c", "period": -1}],
    ]
    links = """
    [[links]]
    from = "console.ask"
    to = "entities.host"
    delay = "1 s"
    [[links]]
    from = "entities.switches"
    to = "console.answers"
    delay = "1 s"
    """
    console = player("console", inputs={"answers": "any"}, outputs={"ask": "any"}, sends=requests)
    run(simweft, UNIT, ENTITIES, console, links)
    answers = [
        (time, case["by"], case["entity"], case["verdict"]) for time, _, case in heard(simweft, "console")
    ]
    assert answers == [
        (3, "first", "c", "done"),
        *[(4, "second", name, "done") for name in ("p1", "p2", "p3")],
        (5, "host", "c", "refused"),
    ]


def test_a_checkpoint_warns_of_other_numbers_and_refuses_other_entities(simweft):
    simweft("run", simweft.write("s.toml", START + UNIT + ENTITIES), "--until", "1 s", "--checkpoint", "c")
    assert "warning" not in simweft("run", "s.toml", "--resume", "c").stderr
    simweft.write("units.csv", UNITS.replace("30", "31"))
    assert "units.csv differs from the file that run 1" in simweft("run", "s.toml", "--resume", "c").stderr
    simweft.write("units.csv", UNITS.replace("p1", "p9"))
    assert "other entities" in simweft.refuses("run", "s.toml", "--resume", "c")


def test_an_update_for_an_unknown_entity_fails_the_run(simweft):
    text = run(simweft, UNIT, ENTITIES, sensor(["men"], (2, {"id": "p11", "men": 1})), status=1).stderr
    assert all(word in text for word in ("sensor.publish.units", 'no entity "p11"', "did you mean `p1`")), (
        text
    )


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("a,b,1,0\nb,a,1,0\n", ["units.csv:6", 'cycle: "a" is part of "b" is part of "a"']),
        ("a,a,1,0\n", ["units.csv:6", "cycle"]),
        ("p4,cc,1,0\n", ["units.csv:6", 'no entity "cc"']),
        ("p1,c,1,0\n", ["units.csv:6", "already in row 3"]),
        ("s1,p1,1,0\n", ["units.csv:6", "finer than platoon"]),
        ("p4,c,,0\n", ["units.csv:6", "men"]),
        ("p4,c,many,0\n", ["units.csv:6", "many"]),
        ("d,,7,\np4,d,6,0\n", ["units.csv:6", "gives 6, not 7"]),
    ],
)
def test_a_fault_in_the_table_is_located(simweft, rows, words):
    simweft.write("units.csv", UNITS + rows)
    text = problems(simweft, UNIT, ENTITIES)
    assert all(word in text for word in words), text


SWITCH = '[[switches]]\nentities = "c"\n'


@pytest.mark.parametrize(
    ("attribute", "more", "words"),
    [
        ('fuel = { type = "float", default = 0 }', "", ["s.toml:7:1", "`fuel` needs a rule"]),
        ('fuel = { type = "float", aggregate = "summ" }', "", ["s.toml:7:1", "did you mean `sum`"]),
        ('fuel = { type = "int", aggregate = "mean", default = 0 }', "", ["does not suit", "as a float"]),
        (
            'fuel = { type = "float", aggregate = "mean", weight = "x", default = 0 }',
            "",
            ["must aggregate as a sum"],
        ),
        ('fuel = { type = "float", aggregate = "sum" }', "", ["units.csv:1", "no column `fuel`"]),
        ('level = { type = "int", aggregate = "sum" }', "", ["cannot be called `level`"]),
        (
            'wide = { type = "float", aggregate = "max(x)" }',
            sensor(["wide"]),
            ["cannot be published", "disaggregate"],
        ),
        ("", 'level = "plattoon"\n', ["s.toml:13:", "did you mean `platoon`"]),
        ("", screen("top", "corps"), ['unknown level "corps"']),
        (
            "",
            '[[switches]]\nentities = "z*"\nlevel = "company"\nat = "1 s"\n',
            ["s.toml:14:", 'no entity "z*"'],
        ),
        ("", SWITCH + 'level = "company"\n', ["needs `at`, `when` or `near`"]),
        ("", SWITCH + 'level = "company"\nwhen = "man < 3"\n', ["s.toml:16:", "did you mean `men`"]),
        (
            "",
            SWITCH + 'level = "company"\nnear = { entities = "p1", within = "1 km" }\n',
            ["where entities are"],
        ),
        (
            "",
            SWITCH + 'level = "company"\nat = "1 s"\n' + owner("a", "platoon"),
            ["s.toml:15:", "no simulator owns"],
        ),
        ("", owner("a", "platoon") + owner("b", "platoon"), ["both a and b would own"]),
        (
            "",
            owner("a", "platoon", 'publish.units.class = "Unit"', outputs={"units": "any"}) + sensor(["men"]),
            ["`men` is published by the entities' owners"],
        ),
        ("", player("entities"), ["belongs to the hierarchy"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_fault_in_the_scenario_is_located(simweft, attribute, more, words):
    text = problems(simweft, UNIT, attribute + "\n", ENTITIES, more)
    assert all(word in text for word in words), text
