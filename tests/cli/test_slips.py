"""Slips that people make, which would otherwise change a result or lose a file without a word."""

import json
import sys

import pytest
from conftest import ROOT
from scenarios import link, place, scenario

SOURCE = '[simulators.a]\nkind = "devs"\nmodel = "std.Source"\nparams.interval = "1 s"\n'
SINK = '[simulators.b]\nkind = "devs"\nmodel = "std.Sink"\n'
COUNT = '[measures]\nn = { count = "b.count" }\n'
LINK = link("a.out", "b.in")
WARGAME = ROOT / "examples/wargame"


def test_no_output_replaces_an_input_or_results(simweft):
    table = simweft.write("in/t.csv", "t,v\n0,1\n")
    keys = 'kind = "table"\nfile = "t.csv"\ntime = "t"\ntime_unit = "s"'
    name = simweft.write("in/s.toml", scenario(f"[simulators.t]\n{keys}"))
    for results in ("s.db", "other.db"):
        simweft("run", name, "-o", results)
    for target in (table, name, "other.db"):
        before = (simweft.folder / target).read_bytes()
        for command in (["export", "s.db"], ["report", "s.db"], ["graph", name], ["fom", name]):
            assert f"{target}: the output would replace" in simweft.refuses(*command, "-o", target)
        assert (simweft.folder / target).read_bytes() == before
    for _ in range(2):
        simweft("export", "s.db", "-o", "out.csv")


def test_a_varied_parameter_that_nothing_uses(simweft):
    parameters = '[parameters]\nidle = 1\nspare = 1\nlate = "2 s"\nway = "x"\n'
    variants = '[variants.way.x]\n[variants.way.y]\nsimulators.a.params.start = "$late"\n'
    search = '[solve]\nvary = "idle"\nrange = [1, 2]\ntarget = "n > 0"\n'
    text = scenario(parameters, SOURCE, SINK, LINK, COUNT, variants)
    name = simweft.write("s.toml", text)
    warning = f"{place(text, 'idle')}: warning: nothing uses the parameter `idle`"
    assert "warning" not in simweft("run", name, "--set", "late=1 s", "--set", "way=x").stderr
    assert warning in simweft("run", name, "--set", "idle=2").stderr
    errors = simweft("solve", simweft.write(name, text + search), "--json", status=1).stderr
    assert errors.count(warning) == 1
    assert "The measure never changed" in errors


def test_links_that_are_repeated_or_under_a_table(simweft):
    text = scenario(SOURCE, SINK, LINK, LINK, link("a.out", "b.in", 'delay = "1 s"'))
    assert simweft("check", simweft.write("s.toml", text)).stderr.count("each message arrives twice") == 1
    text = scenario('[parameters]\nlinks = [{ from = "a.out", to = "b.in" }]', SOURCE, SINK)
    errors = simweft("run", simweft.write("s.toml", text)).stderr
    assert f"{place(text, 'links')}: warning: these `links` belong to the table above" in errors
    text = scenario(SOURCE, SINK, '[links]\nfrom = "a.out"\nto = "b.in"')
    assert "[[links]]" in simweft.refuses("check", simweft.write("s.toml", text))


def test_what_a_first_reply_says_in_vain(simweft):
    reply = {"outputs": {"flow": {"type": "float", "units": "km"}}, "y": [["flow", 1]], "next": None}
    command = json.dumps([sys.executable, "-ISc", f"input(); print({json.dumps(reply)!r}); input()"])
    name = simweft.write("s.toml", scenario(f'[simulators.p]\nkind = "process"\ncommand = {command}'))
    errors = simweft("run", name).stderr
    assert "p: warning: `y` in the reply to `init` is ignored" in errors
    assert "p: warning: the unit of the port `flow` is ignored" in errors


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["s.toml"], "simweft run s.toml"),
        (["run", "s.toml", "--set", "a.interval=2 s"], "simulators.a.params.NAME"),
        (["run", "s.toml", "--set", "simulators.b.model=Sink"], "did you mean `std.Sink`?"),
        (["solve", "s.toml", "--set", "solve.target=n > 1 && n < 3"], "several conditions"),
    ],
)
def test_hints(simweft, arguments, hint):
    simweft.write("s.toml", scenario(SOURCE, SINK, COUNT))
    assert hint in simweft.refuses(*arguments)


@pytest.mark.parametrize(
    ("table", "right", "wrong", "says"),
    [
        ("units", ",scouts,20", ",scout,20", '`units` has "blue.scouts", whose `type`'),
        ("types", "scouts,1.2", "scouts,-1.2", '`types` has "scouts", whose `speed`'),
        ("units", ",calls,", ",call,", "unknown column `call`"),
        ("units", "to_x", "tox", "unknown column `tox`"),
    ],
)
def test_a_fault_in_a_models_table_names_its_line(simweft, table, right, wrong, says):
    text = "\n\n" + (WARGAME / f"{table}.csv").read_text()
    name = simweft.write("t.csv", text.replace(right, wrong))
    errors = simweft.refuses(
        "check", WARGAME / "scenario.toml", "--set", f"simulators.war.params.{table}={name}"
    )
    line = text[: text.index(right)].count("\n") + 1
    assert f"t.csv:{line}: {says}" in errors


def test_a_models_table_may_have_columns_of_the_users_own(simweft):
    name = simweft.write("t.csv", (WARGAME / "units.csv").read_text().replace(",net\n", ",note\n"))
    simweft("check", WARGAME / "scenario.toml", "--set", f"simulators.war.params.units={name}")
