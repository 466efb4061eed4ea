"""Input just past a limit of docs/limits.md is refused, under a cap on memory and CPU time."""

import contextlib
import os
import resource
import sqlite3
import subprocess
import zipfile

import pytest
from conftest import TIMEOUT_S

DEEP = 100_000
SOURCE = 'simulators.a = { kind = "devs", model = "std.Source", params.interval = "1 s" }\n'
TABLE = 'simulators.t = { kind = "table", file = "t.csv", time = "t", time_unit = "s" }\n'
EQUATIONS = '[simulators.o]\nkind = "ode"\nsample = "1 s"\n'
NETWORK = '[simulators.n]\nkind = "network"\nstep = "1 s"\ncomponents.c.model = "net.Averager"\n'
STUDY = SOURCE + 'parameters = { p = 1, q = 1 }\nmeasures.m.sum = "a.out"\n'
SEARCH = STUDY + '[solve]\nvary = "p"\nrange = [1, 2]\ntarget = "m > 1"\n'


def lines(pattern, count):
    return "".join(pattern.format(i=i, next=i + 1) + "\n" for i in range(count))


@pytest.fixture
def refusal(simweft):
    """What a command says about bad input, given a scenario s.toml with this text."""
    # A sanitizer reserves terabytes of addresses, and is several times slower.
    sanitized = b"san_init" in simweft.path.read_bytes()

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60) if sanitized else (5, 5))
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    def refuse(text, *arguments, status=2):
        simweft.write("s.toml", f'format = 1\nrun.until = "3 s"\n{text}\n')
        done = subprocess.run(
            [simweft.path, *(arguments or ("check", "s.toml"))],
            cwd=simweft.folder,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            preexec_fn=cap,
            check=False,
        )
        assert done.returncode == status, done.stderr[:1000]
        assert status != 2 or done.stdout == ""
        return done.stderr

    return refuse


SCENARIOS = {
    "lists": ("x = " + "[" * 65 + "]" * 65, "64 deep"),
    "endless lists": ("x = " + "[" * DEEP, "nested"),
    "dotted key": ("a." * DEEP + "a = 1", "64 deep"),
    "dotted header": ("[" + "a." * DEEP + "a]", "64 deep"),
    "dotted key in quotes": ('x = """a\\""""" # "\n' + '\'#,\'."=\\"".' * DEEP + "a = 1", "64 deep"),
    "chain of parameters": (SOURCE + lines('parameters.p{i} = "$p{next}"', 66) + "parameters.p66 = 1", "64"),
    "date": ("run.start = 2262-01-01\n" + SOURCE, "2261"),
    "time": (SOURCE.replace("1 s", "107000 d"), "292 years"),
    "unit": (EQUATIONS + f'states.x = {{ start = 1, unit = "{"m*" * 100}m" }}', "unit"),
    "unit with a line break": (EQUATIONS + 'states.x = { start = 1, unit = "m\\n" }', "unknown unit"),
    "expression": (EQUATIONS + f'states.x = {{ start = 1, rate = "{"x+" * 10_000}x" }}', "too long"),
    "names": (EQUATIONS + lines("states.x{i}.start = 1", 2001), "2000 names"),
    "components": (NETWORK + "components.c.count = 2_000_001", "limit of 2000000"),
    "grid": (NETWORK + "components.c.grid = [1_000_000, 1_000_000]", "limit of 2000000"),
    "groups": (SOURCE + 'measures.m = { count = "a.out", per = "600 ns" }', "5000000 groups"),
    "points": (STUDY + f"study.factors = {{ p = {[*range(317)]}, q = {[*range(316)]} }}", "100000 points"),
    "hypercube": (STUDY + "study = { latin_hypercube = 100_001, factors.p.range = [1, 2] }", "100000"),
    "replications": (STUDY + "study.replications = 10_000_001", "10000000"),
    "runs of a search": (SEARCH + "max_runs = 10_000_001", "10000000"),
    "cases": (SEARCH + f"cases.q = {[*range(1001)]}", "1000 cases"),
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_past_a_limit(refusal, name):
    text, cause = SCENARIOS[name]
    assert cause in refusal(text)


GROUPS = {
    "with a message": 'm = { count = "t.id", by = "x", per = "1 us" }',
    "at the end": 'm = { count = "t.id", by = "x", per = "1 us", where = "t < 0" }',
    "in an expression": 'ids = { count = "t.id", by = "x" }\nspans = { count = "t.id", per = "1 ms" }\n'
    'm.expression = "ids / spans"',
}


@pytest.mark.parametrize("name", GROUPS)
def test_too_many_groups_fail_the_run_and_lose_nothing_else(simweft, refusal, name):
    simweft.write("t.csv", "t,id\n" + lines("{i}e-3,{i}", 3001))
    measures = f'[measures]\nall.count = "t.id"\nof_m.sum = "m"\n{GROUPS[name]}'
    assert "`m` has more than 5000000 groups" in refusal(TABLE + measures, "run", "s.toml", status=1)
    with contextlib.closing(sqlite3.connect(simweft.folder / "s.db")) as results:
        ((status, failure),) = results.execute("SELECT status, failure FROM run_details")
        values = dict(results.execute("SELECT name, value FROM measures"))
        ((rows,),) = results.execute("SELECT count(*) FROM trace")
    assert status == "failed"
    assert "5000000 groups" in failure
    assert "of_m" not in values
    assert 0 < rows <= values["all"] <= rows + 1


def test_dots_in_text_and_comments_are_no_keys(simweft):
    dots = "." * 100
    texts = f"a = '{dots}\\'\nb = \"\\\"{dots}\"\nc = '''\n'{dots}''''\nd = \"\" # {dots}\ne = {[0.5] * 100}"
    simweft("check", simweft.write("s.toml", f'format = 1\nrun.until = "1 s"\n{SOURCE}[parameters]\n{texts}'))


def test_includes_past_the_limit(simweft, refusal):
    for i in range(70):
        simweft.write(f"{i}.toml", f'include = "{i + 1}.toml"')
    assert "64 deep" in refusal('include = "0.toml"')


@pytest.mark.parametrize(
    ("head", "piece", "count", "cause"),
    [
        ("t", ",c", 16_384, "16384 columns"),
        ("t", ",c", 10_000_000, "16384 columns"),
        ("t,", "c", 10_001, "10000 bytes"),
        ("t,", "c", 20_000_000, "10000 bytes"),
        ("", ",", 20_000_000, "t.csv"),
    ],
)
def test_a_table_with_a_huge_line(simweft, refusal, head, piece, count, cause):
    simweft.write("t.csv", head + piece * count)
    assert cause in refusal(TABLE)


@pytest.mark.parametrize(
    ("name", "size", "command", "cause"),
    [
        ("t.csv", 2**30, (), "1 GiB"),
        ("f.xml", 2**26, ("describe", "f.xml"), "64 MiB"),
        ("big.toml", 2**26, ("check", "big.toml"), "64 MiB"),
    ],
)
def test_a_file_that_is_a_byte_too_large(simweft, refusal, name, size, command, cause):
    os.truncate(simweft.folder / simweft.write(name, ""), size + 1)
    assert cause in refusal(TABLE, *command)


def test_deep_geojson_and_foms(simweft, refusal):
    feature = '{"type": "Feature", "properties": {"a": ' + "[" * DEEP + "]" * DEEP + "}}"
    simweft.write("c.geojson", '{"type": "FeatureCollection", "features": [' + feature + "]}")
    assert "c.geojson" in refusal(NETWORK + 'components.c.file = "c.geojson"')
    classes = "<objectClass><name>HLAobjectRoot</name>" * DEEP + "</objectClass>" * DEEP
    simweft.write("f.xml", f"<objectModel><objects>{classes}</objects></objectModel>")
    assert "limit of 64" in refusal("", "describe", "f.xml")


def test_a_model_description_that_unpacks_past_the_limit(simweft, refusal):
    with zipfile.ZipFile(simweft.folder / "m.fmu", "w") as archive:
        archive.writestr("modelDescription.xml", "<a/>")
        archive.getinfo("modelDescription.xml").file_size = 2**29 + 1
    assert "512 MiB" in refusal("", "describe", "m.fmu")


ARRAY = '<ModelVariables><Float64 name="a" valueReference="1" causality="input">{}</Float64></ModelVariables>'
DESCRIPTIONS = {
    "dimensions": ("", ARRAY.format('<Dimension start="1"/>' * DEEP), "32 dimensions"),
    "indicators": ('numberOfEventIndicators="1000001"', "", "1000000 event indicators"),
}


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_a_model_description_past_a_limit(simweft, refusal, name):
    attribute, content, cause = DESCRIPTIONS[name]
    with zipfile.ZipFile(simweft.folder / "m.fmu", "w") as archive:
        text = f'<fmiModelDescription fmiVersion="3.0" {attribute}>{content}</fmiModelDescription>'
        archive.writestr("modelDescription.xml", text)
    assert cause in refusal("", "describe", "m.fmu")


def federation(simweft, depth=1, fields=1, last="HLAfloat32BE"):
    """A simulator that receives records in records."""
    records = "".join(
        f"<fixedRecordData><name>T{i}</name><encoding>HLAfixedRecord</encoding>"
        + lines(f"<field><name>f{{i}}</name><dataType>{held}</dataType></field>", fields)
        + "</fixedRecordData>"
        for i, held in enumerate([*(f"T{i}" for i in range(1, depth)), last])
    )
    simweft.write(
        "f.xml",
        "<objectModel><objects><objectClass><name>HLAobjectRoot</name><objectClass><name>S</name><attribute>"
        "<name>A</name><dataType>T0</dataType></attribute></objectClass></objectClass></objects>"
        f"<dataTypes><fixedRecordDataTypes>{records}</fixedRecordDataTypes></dataTypes></objectModel>",
    )
    return '[simulators.p]\nkind = "federation"\nfederation = "x"\nfom = "f.xml"\nreceive.s.class = "S"\n'


@pytest.mark.parametrize(
    ("shape", "cause"), [((129, 1), "too deep"), ((60, 2), "a million parts"), ((2, 1, "T0"), "holds itself")]
)
def test_a_data_type_past_a_limit(simweft, refusal, shape, cause):
    assert cause in refusal(federation(simweft, *shape) + 'rti = "rti://127.0.0.1:1"')


@pytest.mark.parametrize(
    ("head", "cause"),
    [(b"", "no journal"), (b"Simweft journal 1\n\x07\xff\xff\xff\xff\x7f", "256 MiB")],
    ids=["another file", "a step of 32 GiB"],
)
def test_a_huge_file_as_a_journal(simweft, refusal, head, cause):
    (simweft.folder / "j").write_bytes(head)
    os.truncate(simweft.folder / "j", 5 * 2**30)
    assert cause in refusal(federation(simweft) + 'replay = "j"')


@pytest.mark.parametrize("target", ["/dev/zero", "pipe"])
@pytest.mark.parametrize(
    "command",
    [
        "check s.toml --set simulators.t.file=odd",
        "run s.toml --resume odd",
        "run s.toml --replay odd",
        "run s.toml --checkpoint odd",
        "run s.toml -o odd",
        "export odd",
        "describe odd.xml",
        "describe odd.fmu",
        "describe --plugin odd",
    ],
)
def test_a_file_without_an_end(simweft, refusal, command, target):
    os.mkfifo(simweft.folder / "pipe")
    simweft.write("t.csv", "t,x\n0,1\n")
    for name in ("odd", "odd.xml", "odd.fmu"):
        os.symlink(target, simweft.folder / name)
    assert "odd" in refusal(TABLE, *command.split())
