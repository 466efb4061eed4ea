"""Formal data without a hierarchy: mappings, publishing and subscribing, and the drafts."""

import pytest
from players import START, heard, number, player, problems, record, run

SHIP = """
[objects.Ship]
x = { type = "float", unit = "m" }
state = { type = "enum", names = ["sailing", "moored"], default = "sailing" }
"""


def fleet(keys="", sends=()):
    return player(
        "fleet",
        f'publish.ships = {{ class = "Ship"{keys} }}',
        outputs={"ships": "any"},
        sends=[[time, "ships", ship] for time, ship in sends],
    )


def test_a_mapping_renames_converts_translates_and_computes(simweft):
    vessel = record(hull="int", at=record(east=number("km")), code="string", knots="float", crew="int")
    sender = player(
        "fleet",
        """
        [simulators.fleet.publish.vessels]
        class = "Ship"
        where = "crew > 0"
        delay = "2 s"
        map.id = "hull"
        map.x = "at.east"
        map.state = { from = "code", values = { S = "sailing", M = "moored" } }
        map.speed = { from = "knots * 1.852", unit = "km/h" }
        map.flag = { value = "KR" }
        """,
        outputs={"vessels": {"type": "list", "items": vessel}},
        sends=[
            [
                1,
                "vessels",
                [{"hull": n, "at": {"east": 7.8}, "code": "M", "knots": 18, "crew": n} for n in (0, 7)],
            ]
        ],
    )
    receiver = player(
        "port",
        """
        [simulators.port.subscribe.traffic]
        class = "Ship"
        delay = "1 s"
        map.number = "id"
        map.place.range = "x"
        map.fast = "speed > 9"
        map.mode = { from = "state", values = { sailing = 1, moored = 2 } }
        """,
        inputs={
            "traffic": record(
                number="int",
                place=record(range=number("km")),
                fast="bool",
                mode="int",
                flag="string",
                speed="float",
            )
        },
    )
    run(simweft, SHIP, 'speed = { type = "float", unit = "m/s" }\nflag = "string"\n', sender, receiver)
    ship = {
        "number": 7,
        "place": {"range": 7.8},
        "fast": True,
        "mode": 2,
        "flag": "KR",
        "speed": pytest.approx(9.26),
    }
    assert heard(simweft, "port") == [(4, "traffic", ship)]


def test_instances_are_registered_merged_and_removed(simweft):
    sends = [(1, {"id": "a", "x": 1}), (2, {"id": "a", "x": 2, "state": "moored"}), (3, {"id": "a", "x": 3})]
    sends += [(4, {"id": "a", "x": 4, "removed": True})]
    aware = player("aware", 'subscribe.ships.class = "Ship"', inputs={"ships": "any"})
    plain = player("plain", 'subscribe.ships.class = "Ship"', inputs={"ships": record(x="float")})
    run(simweft, SHIP, fleet(sends=sends), aware, plain)
    seen = [(ship["registered"], ship["removed"], ship["state"]) for _, _, ship in heard(simweft, "aware")]
    assert seen == [
        (True, False, "sailing"),
        (False, False, "moored"),
        (False, False, "moored"),
        (False, True, "moored"),
    ]
    assert [ship["x"] for _, _, ship in heard(simweft, "plain")] == [1, 2, 3]


def test_a_removal_needs_no_attributes(simweft):
    aware = player("aware", 'subscribe.ships.class = "Ship"', inputs={"ships": "any"})
    run(simweft, SHIP, fleet(sends=[(1, {"id": "a", "x": 1}), (2, {"id": "a", "removed": True})]), aware)
    assert [(ship["removed"], ship["x"]) for _, _, ship in heard(simweft, "aware")] == [(False, 1), (True, 1)]


def test_a_period_passes_on_the_latest_state_of_the_chosen_instances(simweft):
    sends = [(time, {"id": name, "x": time}) for time in range(1, 26) for name in ("a1", "a2", "b")]
    screen = player(
        "screen",
        'subscribe.ships = { class = "Ship", period = "10 s", entities = "a*" }',
        inputs={"ships": {"type": "list", "items": record(id="string", x="float")}},
    )
    run(simweft, SHIP, fleet(sends=sends), screen)
    expected = [
        (time, "ships", [{"id": "a1", "x": x}, {"id": "a2", "x": x}])
        for time, x in ((10, 10), (20, 20), (30, 25))
    ]
    assert heard(simweft, "screen") == expected


def test_two_publishers_share_an_instance(simweft):
    harbour = player(
        "harbour",
        'publish.ships = { class = "Ship", attributes = ["state"] }',
        outputs={"ships": record(id="string", state="string", x="float")},
        sends=[[1, "ships", {"id": "a", "state": "moored", "x": -1}]],
    )
    screen = player(
        "screen", 'subscribe.ships.class = "Ship"', inputs={"ships": record(x="float", state="string")}
    )
    run(simweft, SHIP, fleet(sends=[(2, {"id": "a", "x": 5})]), harbour, screen)
    assert heard(simweft, "screen") == [(2, "ships", {"x": 5, "state": "moored"})]


def test_interactions_reach_every_other_subscriber_once(simweft):
    both = 'publish.out.class = "Ping"\nsubscribe.in.class = "Ping"'
    ports = {"inputs": {"in": "any"}, "outputs": {"out": record(n="int")}}
    classes = '[interactions.Ping]\nn = "int"\nloud = { type = "bool", default = true }\n'
    run(
        simweft,
        classes,
        player("a", both, sends=[[1, "out", {"n": 1}]] * 2, **ports),
        player("b", both, **ports),
    )
    assert heard(simweft, "a") == []
    assert heard(simweft, "b") == [(1, "in", {"loud": True, "n": 1})] * 2


TRACKS = """
[simulators.log]
kind = "table"
file = "tracks.csv"
time = "t"
time_unit = "s"
after = "nothing"
units = { east = "km" }
publish.tracks = { class = "Ship", map = { id = "ship", x = "east" } }
"""


def test_loose_ports_make_and_take_records(simweft):
    simweft.write("tracks.csv", "t,ship,east\n0,a,1\n0,b,2\n5,a,3\n")
    keys = 'subscribe.one = { class = "Ship", entities = "a", map = { range = "x", who = "id" } }'
    run(
        simweft,
        SHIP,
        TRACKS,
        player("gauge", keys, inputs={"range": number("m"), "who": "string", "other": "int"}),
    )
    assert heard(simweft, "gauge") == [
        (0, "range", 1000),
        (0, "who", "a"),
        (5, "range", 3000),
        (5, "who", "a"),
    ]


def test_loose_ports_need_no_map_where_the_names_agree(simweft):
    simweft.write("ships.csv", "t,id,x\n0,a,1\n5,b,3\n")
    table = """
    [simulators.radar]
    kind = "table"
    file = "ships.csv"
    time = "t"
    time_unit = "s"
    units.x = "km"
    publish.ships.class = "Ship"
    """
    inputs = {"id": "string", "x": number("m"), "other": "int"}
    run(simweft, SHIP, table, player("gauge", 'subscribe.ships.class = "Ship"', inputs=inputs))
    assert heard(simweft, "gauge") == [(0, "id", "a"), (0, "x", 1000), (5, "id", "b"), (5, "x", 3000)]


def test_a_published_column_is_checked_like_a_linked_one(simweft):
    simweft.write("tracks.csv", "t,ship,east\n0,a,1\n1,a,\n5,a,3\n")
    assert "tracks.csv:3" in problems(simweft, SHIP, TRACKS)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('class = "Shp"', ['unknown class "Shp"', "did you mean `Ship`"]),
        ('class = "Ship"', ["nothing gives `id`", "nothing gives `x`", "east, mass, mode, name"]),
        ('class = "Ship", map = { id = "name", x = "eats" }', ["has no `eats`", "did you mean `east`"]),
        ('class = "Ship", map = { id = "name", east = "x" }', ["the class `Ship` has no `east`"]),
        ('class = "Ship", map = { id = "name", x = "mass" }', ["a mass is not a length"]),
        ('class = "Ship", map = { id = "name", x = "east +" }', ["cannot read the expression"]),
        ('class = "Ship", map = { id = "name", x = { from = "east", unit = "m" } }', ["in km, not m"]),
        ('class = "Ship", map = { id = "name", x = "east", state = "mode" }', ["does not fit"]),
        (
            'class = "Ship", map = { state = { from = "mode", values = { go = "sailing" } } }',
            ['no entry for "stop"'],
        ),
        ('class = "Ship", port = "shps"', ["no output `shps`", "did you mean `ships`"]),
        ('class = "Ship", period = "1 s"', ["unknown key `period`"]),
    ],
)
def test_check_tests_a_simulator_against_the_interface(simweft, keys, words):
    ship = record(
        name="string", east=number("km"), mass=number("kg"), mode={"type": "enum", "names": ["go", "stop"]}
    )
    text = problems(simweft, SHIP, player("fleet", f"publish.ships = {{ {keys} }}", outputs={"ships": ship}))
    assert text.startswith("s.toml:11:")
    assert all(word in text for word in words), text


def test_an_attribute_that_nobody_publishes_is_an_error(simweft):
    screen = player("screen", 'subscribe.ships.class = "Ship"', inputs={"ships": "any"})
    text = problems(simweft, SHIP, fleet(', attributes = ["state"]'), screen)
    assert "s.toml:5:1: no simulator publishes `x`" in text


def test_a_message_that_does_not_fit_fails_the_run_with_its_field(simweft):
    text = run(simweft, SHIP, fleet(sends=[(3, {"id": "a", "x": "far"})]), status=1).stderr
    assert all(word in text for word in ("fleet", "3 s", "cannot publish `ships`", "`x`", '"far"')), text


def test_describe_drafts_an_interface_that_runs(simweft):
    simweft.write("wind.csv", "t,wind\n0,4\n")
    ship = record(name="string", east=number("km"), level="int")
    parts = [
        player("fleet", outputs={"ships": ship}, sends=[[1, "ships", {"name": "a", "east": 2, "level": 3}]]),
        player("port", inputs={"traffic": record(id="string", east=number("m")), "wind": "float"}),
        '[simulators.weather]\nkind = "table"\nfile = "wind.csv"\ntime = "t"\ntime_unit = "s"\n',
    ]
    draft = simweft("describe", simweft.write("bare.toml", START + "".join(parts))).stdout
    assert "[objects.Ships]" in draft
    run(simweft, *parts, draft)
    assert heard(simweft, "port") == [(0, "wind", 4), (1, "traffic", {"id": "a", "east": 2000})]


def test_new_writes_a_skeleton_that_passes_the_check(simweft):
    missing = """
    [simulators.pilot]
    kind = "process"
    command = ["python3", "models/pilot.py"]
    subscribe.seen = { class = "Ship", map = { east = "x" } }
    publish.boats = { class = "Ship", map = { id = "name" } }
    publish.tugs = { class = "Ship", map = { x = "2 * range" } }
    [[links]]
    from = "fleet.heard"
    to = "pilot.gossip"
    [measures]
    fees = { sum = "pilot.fee" }
    """
    simweft.write("s.toml", START + SHIP + fleet(sends=[(1, {"id": "a", "x": 1})]) + missing)
    assert simweft("new", "s.toml").stdout == "Wrote models/pilot.py\n"
    program = (simweft.folder / "models/pilot.py").read_text()
    assert '"east": {"type":"float","unit":"m"}' in program
    assert '"name": "string"' in program
    simweft("run", "s.toml")
    assert "Nothing to write" in simweft("new", "s.toml").stdout
