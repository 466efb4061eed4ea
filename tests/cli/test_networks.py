"""Simulators of the kind `network`: their files, their errors and their history."""

import json
import re
import subprocess

import pytest
from conftest import ROOT
from scenarios import place, scenario


def network(components, connect="", more="", until="0 s"):
    table = f'[simulators.n]\nkind = "network"\nstep = "1 s"\n{components}\nconnect = [{connect}]\n{more}'
    return scenario(table, until=until)


def sites(keys):
    return f'components.site = {{ model = "net.Averager", {keys} }}'


def history(simweft, text):
    """The time, port and value of each message of a run."""
    run = simweft.json("run", simweft.write("s.toml", text))["run"]
    rows = simweft.query(
        "s.db", "SELECT time_ns / 1e9, port, value FROM trace WHERE run = ? ORDER BY seq", run
    )
    return [
        (time, port, json.loads(value) if isinstance(value, str) else value) for time, port, value in rows
    ]


def links(simweft, text):
    return sorted(v["from"] + v["to"] for _, port, v in history(simweft, text) if port == "links")


def square(name, x, y, side, **properties):
    ring = [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"type": "Feature", "id": name, "properties": properties, "geometry": geometry}


def collection(*features):
    """With each feature on a line of its own, from line 2."""
    return '{"type": "FeatureCollection", "features": [\n' + ",\n".join(map(json.dumps, features)) + "]}"


@pytest.mark.parametrize(
    "table",
    [
        "id,x,y,value\na,0,0,1.5\nb,3,4,0\nc,100,0,6\n",
        '\ufeffSites\r\n\r\n"ID"; X (km); Y; Value; Owner\r\na;0;0;1,5;me\r\nb;0,003;4;0;\r\nc;0,1;0;6;\r\n',
    ],
)
def test_positions_and_an_edge_table_make_one_graph(simweft, table):
    simweft.write("sites.csv", table)
    simweft.write("edges.csv", "from,to\nb,c\nc,b\na,b\n")
    connect = '{ kind = "near", radius = "5 m" }, { kind = "near", file = "edges.csv" }'
    text = network(
        sites('file = "sites.csv"'), connect, 'outputs.b = { from = "site.value", id = "b" }', "1 s"
    )
    assert links(simweft, text) == ["ab", "bc"]
    assert [value for _, port, value in history(simweft, text) if port == "b"] == [0, (1.5 + 6) / 4]


@pytest.mark.parametrize(("gap", "expected"), [("0 m", ["ab"]), ("0.5 m", ["ab"]), ("0.6 m", ["ab", "bc"])])
@pytest.mark.parametrize("east", [10, 179.999])
def test_polygons_touch_within_a_gap_in_metres(simweft, east, gap, expected):
    """At 60° north, 0.00001° of longitude is 0.556 m. The second case lies across the date line."""
    second = 10.001 if east == 10 else -180
    side = 10.001 - 10 if east == 10 else 180 - east
    fields = [
        square("a", east, 60, side),
        square("b", second, 60, 0.001),
        square("c", second + 0.00101, 60, 0.001),
    ]
    simweft.write("f.geojson", collection(*fields))
    assert (
        links(simweft, network(sites('file = "f.geojson"'), f'{{ kind = "near", touching = "{gap}" }}'))
        == expected
    )


def test_properties_become_parameters_and_centroids_positions(simweft):
    simweft.write(
        "f.geojson", "\ufeff" + collection(square(7, 1000, 0, 10, RATE="25 %", H=2), square(8, 0, 0, 2, H=3))
    )
    keys = 'file = "f.geojson", columns = { value = "H" }, params = { rate = 1 }'
    rows = history(simweft, network(sites(keys), more='coordinates = "plane"'))
    assert [(v["id"], v["x"], v["y"]) for _, port, v in rows if port == "lineage"] == [
        ("7", 1005, 5),
        ("8", 1, 1),
    ]
    values = [v["values"] for _, port, v in rows if port == "attributes"]
    assert values == [{"value": 2, "rate": 0.25}, {"value": 3, "rate": 1}]


def with_crs(name, text):
    """The member stands last, where a parser that reads in order could miss it."""
    return text[:-1] + ', "crs": ' + json.dumps({"type": "name", "properties": {"name": name}}) + "}"


@pytest.mark.parametrize(
    ("crs", "key", "outcome"),
    [
        ("urn:ogc:def:crs:OGC:1.3:CRS84", "", []),
        ("urn:ogc:def:crs:EPSG::32652", "", ["ab"]),
        ("EPSG:27700", "plane", ["ab"]),
        ("EPSG:27700", "", "set `coordinates`"),
        ("EPSG:4326", "plane", "is in degrees"),
        ("EPSG:5186", "geographic", "is in metres"),
        ("EPSG:3857", "plane", "stretches"),
    ],
)
def test_a_crs_is_used_or_refused(simweft, crs, key, outcome):
    simweft.write("f.geojson", with_crs(crs, collection(square("a", 0, 0, 1), square("b", 2, 0, 1))))
    more = key and f'coordinates = "{key}"'
    text = network(sites('file = "f.geojson"'), '{ kind = "near", radius = "5 m" }', more)
    if isinstance(outcome, list):
        assert links(simweft, text) == outcome
    else:
        assert outcome in simweft.refuses("check", simweft.write("s.toml", text))


def test_an_id_is_the_same_composed_or_not(simweft):
    simweft.write("f.geojson", collection(square("e\u0301", 0, 0, 1), square("\ub17c", 2, 0, 1)))
    simweft.write("edges.csv", "from,to\n\u00e9,\u1102\u1169\u11ab\n")
    text = network(sites('file = "f.geojson"'), '{ kind = "near", file = "edges.csv" }')
    assert links(simweft, text) == ["\u00e9\ub17c"]


def test_a_mark_in_a_property_must_be_declared(simweft):
    simweft.write("f.geojson", collection(square("a", 0, 0, 1, value=-9999), square("b", 2, 0, 1, value=3)))
    keys = 'file = "f.geojson", params.value = 7'
    errors = simweft.refuses("check", simweft.write("s.toml", network(sites(keys))))
    assert "f.geojson:2:1: the property `value`: -9999 looks like a mark" in errors
    for key, value in (('missing = ["skip", -9999]', 7), ("not_missing = [-9999]", -9999)):
        rows = history(simweft, network(sites(f"{keys}, {key}")))
        assert [v["values"]["value"] for _, port, v in rows if port == "attributes"] == [value, 3]


FILE = sites('file = "t.csv"')
GEO = sites('file = "t.geojson"')
EDGES = (sites("count = 2"), '{ kind = "near", file = "t.csv" }')
OPEN_RING = {"geometry": {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}}


@pytest.mark.parametrize(
    ("keys", "content", "words"),
    [
        ((FILE,), "id\na\nb\na\n", ["t.csv:4:1", 'duplicate id "a"', "t.csv:2"]),
        ((FILE,), "id\nsite#9\n", ["t.csv:2", "kept for clones"]),
        ((FILE,), "id,x,y\na,0,0\nb,1,north\n", ["t.csv:3:3", "north"]),
        ((FILE,), "id,x,y\na,0,0\nb,,1\n", ["t.csv:3:2"]),
        ((FILE,), "id,x\na,0\n", ["t.csv:1", "y"]),
        ((FILE,), "id,lat,lon\na,127,37\n", ["t.csv:2", "latitude 127"]),
        ((FILE,), "id,rate\na,1\nb,2\n", ["t.csv:3", "`rate` must be between 0 and 1"]),
        ((FILE,), "id,valeu\na,1\n", ["t.csv:1", "much like `value`", "ignore"]),
        (EDGES, "from,to\nsite#0,site#2\n", ["t.csv:2:2", 'no component has the id "site#2"']),
        (EDGES, "from,to\nsite#0,site#0\n", ["t.csv:2", "itself"]),
        (EDGES, "from,to,delay\nsite#0,site#1,1 s\nsite#1,site#0,2 s\n", ["t.csv:3", "line 2"]),
        ((GEO,), collection(square("a", 0, 0, 1), square("b", 0, 95, 1)), ["t.geojson:3:1", "latitude 95"]),
        ((GEO,), collection(square("a", 0, 0, 1), square("a", 2, 0, 1)), ["t.geojson:3:1", "duplicate id"]),
        ((GEO,), collection(square("a", 0, 0, 1, value=float("nan"))), ["t.geojson:2:1", "no NaN"]),
        ((GEO,), "// fields\n" + collection(), ["t.geojson:1:1", "must start with {"]),
        ((GEO,), collection(OPEN_RING), ["t.geojson:2:1", "bad geometry"]),
        ((GEO,), collection(square("a", 0, 0, 1))[:-20], ["t.geojson:", "JSON"]),
        ((GEO,), collection(square("a", 0, 0, 1, value=None)), ["t.geojson:2:1", "`value`"]),
    ],
)
def test_a_bad_file_is_a_located_error(simweft, keys, content, words):
    simweft.write("t.csv", content)
    simweft.write("t.geojson", content)
    errors = simweft.refuses("check", simweft.write("s.toml", network(*keys)))
    assert [word for word in words if word not in errors] == [], errors


@pytest.mark.parametrize(
    ("keys", "fragment", "word"),
    [
        ((sites("count = 2"), '{ kind = "naer", all = true }'), '"naer"', "did you mean `near`"),
        ((sites("count = 2"), '{ kind = "near", radius = "7 m" }'), '"7 m"', "needs positions"),
        ((sites("count = 2"), '{ kind = "near", rows = [["site#0", "z"]] }'), '"z"', "no component"),
        ((sites("count = 3000000"),), "3000000", "max_components"),
        ((sites("grid = [2, 2], rows = [{ column = 2, row = 0 }]"),), "{ column", "no column 2"),
        ((sites("count = 2"), "", 'outputs.v = { from = "site.value" }'), '"site.value"', "several"),
        ((sites("count = 2"), "", 'inputs.v = { to = "site.vlue" }'), '"site.vlue"', "`value`"),
        (('components.s = { model = "std.Sink" }',), '"std.Sink"', "not a component"),
    ],
)
def test_a_bad_key_is_a_located_error(simweft, keys, fragment, word):
    text = network(*keys)
    errors = simweft.refuses("check", simweft.write("s.toml", text))
    assert errors.startswith(place(text, fragment)), errors
    assert word in errors


def test_life_on_a_torus_follows_the_rule_at_every_step(simweft):
    cells = 'components.c = { model = "net.Life", grid = [9, 7], params = { density = 0.4 } }'
    rows = history(simweft, network(cells, '{ kind = "near", grid = 8, wrap = true }', until="6 s"))
    places = {v["id"]: (v["x"], v["y"]) for _, port, v in rows if port == "lineage"}

    def alive(at):
        told = {
            v["id"]: v["values"]["alive"] for time, port, v in rows if port == "attributes" and time <= at
        }
        return {places[name] for name, flag in told.items() if flag}

    for time in range(6):
        before = alive(time)
        around = [
            ((x + i) % 9, (y + j) % 7) for x, y in before for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j
        ]
        assert before
        assert alive(time + 1) == {c for c in around if around.count(c) in ((2, 3) if c in before else (3,))}


BREEDERS = 'components.b = { model = "net.Breeder", count = 8, params = { death_rate = "0.5 1/s" } }'


def test_the_history_replays_growth_and_removal(simweft):
    outputs = 'outputs.size = { components = "b" }\noutputs.edges = { links = "near" }'
    rows = history(
        simweft, network(BREEDERS, '{ kind = "near", random = 2, when = "birth" }', outputs, "4 s")
    )
    ever, living, edges = set(), set(), set()
    for _, port, v in rows:
        if port == "lineage" and v["event"] == "born":
            assert v["id"] not in ever
            assert v["parent"] in living or len(ever) < 8
            ever.add(v["id"])
            living.add(v["id"])
        elif port == "lineage":
            assert not any(v["id"] in edge for edge in edges)
            living.remove(v["id"])
        elif port == "links":
            assert {v["from"], v["to"]} <= living
            (edges.add if v["event"] == "born" else edges.remove)((v["kind"], v["from"], v["to"]))
        elif port in ("size", "edges"):
            assert v == (len(living) if port == "size" else sum(edge[0] == "near" for edge in edges))
    assert len(ever) > len(living) > 8


def test_runaway_growth_fails_the_run_and_names_the_type(simweft):
    text = network(BREEDERS, more="max_components = 50", until="1 h")
    errors = simweft("run", simweft.write("s.toml", text), status=1).stderr
    assert "the clones of `b` pass the limit of 50 components" in errors


def test_describe_shows_a_component(simweft):
    assert "net.Life" in simweft("describe").stdout.split()
    assert re.search(r"attributes:\n  alive .*\nlinks:\n  near", simweft("describe", "net.Life").stdout)


def test_the_manual_s_components_compile_and_a_wrong_hook_does_not(simweft_path):
    generated = simweft_path.parents[1] / "src/core/include"
    if not generated.is_dir():
        pytest.skip("the program is not in a build tree")
    (code,) = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/networks.md").read_text(), re.DOTALL)
    code += """struct Wrong { struct State {}; void step(State) const {} };
               const auto& wrong = component_type<Wrong>();"""
    includes = [f"-I{ROOT}/src/{part}/include" for part in ("core", "devs", "network")]
    command = ["g++", "-std=c++20", "-fsyntax-only", *includes, f"-I{generated}", "-xc++", "-"]
    errors = subprocess.run(command, input=code, capture_output=True, text=True, check=False).stderr
    (error,) = [line for line in errors.splitlines() if "error:" in line]
    assert "void step(State&[, Self<C>&]) const" in error


def hills(simweft, features, keys="", more=""):
    simweft.write("hills.geojson", collection(*features))
    components = f"""components.air = {{ model = "water.Atmosphere" }}
    components.hill = {{ model = "water.Watershed", file = "hills.geojson"{keys} }}"""
    return network(components, more=more)


def areas(simweft, text):
    told = [v for _, port, v in history(simweft, text) if port == "attributes"]
    return {v["id"]: v["values"]["area"] for v in told if v["id"] != "air"}


def test_a_polygon_gives_its_area_where_nothing_else_does(simweft):
    holed = square(1.0, 0, 0, 100)
    holed["geometry"]["coordinates"] += square("", 10, 10, 20)["geometry"]["coordinates"]
    features = [holed, square("b", 200, 0, 100, area=9000), square("c", 400, 0, 10, area=None)]
    plane = 'coordinates = "plane"'
    assert areas(simweft, hills(simweft, features, more=plane)) == {"1": 9600, "b": 9000, "c": 100}
    assert areas(simweft, hills(simweft, features, ", params.area = 5", plane)) == {"1": 5, "b": 9000, "c": 5}
    # An eighth of the globe.
    octant = areas(simweft, hills(simweft, [square("a", 0, 0, 90)]))
    assert octant == {"a": pytest.approx(510_065_881e6 / 8)}


def test_an_area_in_hectares_is_not_taken_for_square_metres(simweft):
    features, plane = [square("a", 0, 0, 100, AREA=1)], 'coordinates = "plane"'
    errors = simweft("check", simweft.write("s.toml", hills(simweft, features, more=plane)), status=2).stderr
    assert "is 1 m2, but the shape covers 10000 m2" in errors
    assert areas(simweft, hills(simweft, features, ', ignore = ["area"]', plane)) == {"a": 10000}
    assert areas(simweft, hills(simweft, features, ', units.area = "m2"', plane)) == {"a": 1}
    assert areas(simweft, hills(simweft, features, ', units.area = "ha"', plane)) == {"a": 10000}

    mapped = hills(simweft, [square("a", 0, 0, 100, SIZE=1)], ', columns.area = "SIZE"', plane)
    assert "`SIZE` is 1 m2, but the shape covers" in simweft.refuses("check", simweft.write("s.toml", mapped))


@pytest.mark.parametrize("file", ["hills.geojson", "hills.csv"])
def test_a_name_that_ends_in_another_unit_needs_its_unit(simweft, file):
    simweft.write("hills.csv", "id,AREA_HA\na,1.5\n")

    def text(keys):
        features = [square("a", 0, 0, 100, AREA_HA=1.5)]
        return hills(simweft, features, keys, 'coordinates = "plane"').replace("hills.geojson", file)

    def refusal(keys):
        return simweft.refuses("check", simweft.write("s.toml", text(keys)))

    columns = ', columns.area = "AREA_HA"'
    assert '= "ha" }' in refusal("")
    assert "would be read in m2, but its name says ha" in refusal(columns)
    assert "an area" in refusal(columns + ', units.AREA_HA = "kg"')
    assert "sets no attribute" in refusal(columns + ', units.AREA_KM = "km2"')
    assert areas(simweft, text(columns + ', units.AREA_HA = "ha"')) == {"a": 15000}


def test_a_unit_in_a_header_or_the_attributes_own_needs_no_entry(simweft):
    for header, cell in [("AREA_HA (ha)", 1.5), ("AREA_M2", 15000)]:
        simweft.write("hills.csv", f"id,{header}\na,{cell}\n")
        text = hills(simweft, [], f', columns.area = "{header.split()[0]}"')
        assert areas(simweft, text.replace("hills.geojson", "hills.csv")) == {"a": 15000}


def test_a_long_history_is_thinned_unless_it_is_asked_for(simweft):
    def last_times(more):
        cells = sites(
            "grid = [1000, 1], rows = ["
            + ",".join(f"{{ column = {i}, row = 0, value = {i % 2} }}" for i in range(1000))
            + "], params.rate = 0.001"
        )
        text = network(cells, '{ kind = "near", grid = 4 }', more, "108 s")
        text += '[record]\nports = ["n.attributes"]\n'
        (simweft.folder / "s.db").unlink(missing_ok=True)
        said = simweft("run", simweft.write("s.toml", text)).stderr
        rows = simweft.query("s.db", "SELECT DISTINCT time_ns / 1e9 FROM trace ORDER BY 1 DESC LIMIT 6")
        return [time for (time,) in rows], "ever less often" in said

    assert last_times("") == ([108, 106, 104, 102, 100, 99], True)
    assert last_times("history = true") == ([108, 107, 106, 105, 104, 103], False)


def test_nothing_reads_a_history_that_would_be_thinned(simweft):
    cells = sites(
        "grid = [1000, 1], params.rate = 0.001, rows = ["
        + ",".join(f"{{ column = {i}, row = 0, value = 1 }}" for i in range(0, 1000, 2))
        + "]"
    )

    def file(more, port="attributes"):
        text = network(cells, '{ kind = "near", grid = 4 }', more, "108 s")
        return simweft.write("s.toml", f'{text}[record]\nports = []\n[measures]\ntold.count = "n.{port}"\n')

    said = simweft.refuses("run", file(""))
    assert "`n.attributes` is measured or linked" in said
    assert "history = true" in said
    assert simweft.json("run", file("history = true"))["measures"] == {"told": 109 * 1000}
    # These links have no attributes, so none of their events is left out.
    assert simweft.json("run", file("", "links"))["measures"] == {"told": 999}


@pytest.mark.parametrize("port", ["attributes", "links"])
def test_no_link_carries_a_history_that_would_be_thinned(simweft, port):
    text = network('components.firm = { model = "net.Trader" }', more='[simulators.sink]\nkind = "devs"')
    text += f'model = "std.Sink"\n[[links]]\nfrom = "n.{port}"\nto = "sink.in"\n'
    assert f"`n.{port}` is measured or linked" in simweft.refuses("check", simweft.write("s.toml", text))
