"""What a scenario file means: parameters, variants, includes, overrides and links."""

import json

import pytest
from scenarios import link, place, probe, problems, scenario

TOTAL = '[measures]\ntotal = { sum = "a.out" }'
ECHO = '[measures]\ntotal = { sum = "b.echo" }\nfirst = { first_time = "b.echo" }'
PARAMETERS = scenario('[parameters]\nsize = 2\nalias = "$size"', probe("a", 'value = "$alias"'), TOTAL)


def measures(simweft, text, *flags):
    return simweft.json("run", simweft.write("s.toml", text), *flags)["measures"]


def text_sent(simweft, text, *flags):
    simweft("run", simweft.write("s.toml", text), *flags)
    return json.loads(simweft.query("s.db", "SELECT value FROM trace WHERE port = 'text'")[0][0])


@pytest.mark.parametrize(
    ("flags", "total"),
    [
        ([], 8),
        (["--set", "size=3"], 12),
        (["--set", "size=3", "--set", "size = 0.5"], 2),
        (["--set", "parameters.size=1"], 4),
        (["--set", "simulators.a.params.value=5"], 20),
        (["--set", "simulators.a.params.period_s=$size"], 4),
        (["--set", "run.until=1 s"], 4),
        (["--until", "0.1 min"], 14),
    ],
)
def test_parameters_and_overrides(simweft, flags, total):
    assert measures(simweft, PARAMETERS, *flags) == {"total": total}


@pytest.mark.parametrize(
    ("given", "arrives"),
    [
        ("open", "open"),
        ('"3"', "3"),
        ("true", True),
        ("[1, {a = 2.5}]", [1, {"a": 2.5}]),
        ("2e6 m3", "2e6 m3"),
        ("a=b", "a=b"),
        ("1\nx = 2", "1\nx = 2"),
        ("", ""),
        ("$$n", "$n"),
        ("$1 and $n", "$1 and $n"),
        ("run-${n}-${HOME}", "run-7-${HOME}"),
    ],
)
def test_a_value_is_toml_or_else_a_string(simweft, given, arrives):
    text = scenario('[parameters]\np = ""\nn = 7', probe("a", 'text = "$p"'))
    assert text_sent(simweft, text, "--set", f"p={given}") == arrives


@pytest.mark.parametrize(
    ("assignment", "says"),
    [
        ("sise=1", "did you mean `size`?"),
        ("parameters.sise=1", "did you mean `size`?"),
        ("run.untill=1 s", "did you mean `until`?"),
        ("rnu.until=1 s", "did you mean `run`?"),
        ("simulators.aa.params.value=1", "there is no simulator `aa`"),
        ("simulators.a.parms.value=1", "did you mean `params`?"),
        ("simulators.a.params.vaule=1", "did you mean `value`?"),
        ("simulators.a.command[7]=x", "a list of 3"),
        ("run.until.x=1", "`until` is a value"),
        ("size", "NAME=VALUE"),
        ("=1", "NAME=VALUE"),
    ],
)
def test_a_misspelt_override_is_refused(simweft, assignment, says):
    errors = simweft.refuses("run", simweft.write("s.toml", PARAMETERS), "--set", assignment)
    assert errors.startswith("--set") and says in errors
    assert len(problems(errors)) == 1
    assert not (simweft.folder / "s.db").exists()


def test_a_byte_order_mark_and_crlf_change_nothing(simweft):
    plain = simweft.json("run", simweft.write("a.toml", PARAMETERS))
    assert simweft.json("run", simweft.write("b.toml", "\ufeff" + PARAMETERS.replace("\n", "\r\n"))) == plain


VARIANTS = scenario(
    '[parameters]\ndesign = "plain"\nsize = 1\naccuracy = "low"',
    probe("a", 'value = "$size"'),
    probe("b"),
    link("a.out", "b.in"),
    ECHO,
    "[variants.design.plain]",
    "[variants.design.large]\nparameters.size = 10",
    '[variants.design.slow]\nlinks = [{ from = "a.out", to = "b.in", delay = "2 s" }]',
    '[variants.design.twice]\nlinks = [{ from = "b.out", to = "b.in" }]',
    '[variants.design.apart]\nremove = ["a.out -> b.in"]',
    '[variants.design.alone]\nremove = ["simulators.a"]',
    '[variants.design.fine]\nparameters.accuracy = "high"',
    '[variants.design.data]\nremove = "simulators.a.params"',
    'simulators.a = { kind = "table", file = "a.csv", time = "t", time_unit = "s" }',
    "[variants.accuracy.low]",
    "[variants.accuracy.high]\nsimulators.a.params.value = 0.25",
)


@pytest.mark.parametrize(
    ("sets", "total"),
    [
        (["design=plain"], 4),
        (["design=large"], 40),
        (["size=2", "design=large"], 8),
        (["design=slow"], 2),
        (["design=slow", "links[0].delay=1 s"], 3),
        (["design=twice"], 8),
        (["design=apart"], 0),
        (["design=alone"], 0),
        (["design=fine"], 1),
        (["design=data"], 11),
    ],
)
def test_variants(simweft, sets, total):
    simweft.write("a.csv", "t,out\n0,5\n3,6\n")
    assert measures(simweft, VARIANTS, *(f"--set={text}" for text in sets))["total"] == total


def test_a_value_without_a_variant_is_refused(simweft):
    errors = simweft.refuses("check", simweft.write("s.toml", VARIANTS), "--set", "design=lrage")
    assert errors == '--set design: `design` has no variant "lrage"\n  hint: did you mean `large`?\n'


def test_includes_are_laid_under_the_file_and_keep_their_own_paths(simweft):
    simweft.write("parts/a.csv", "t,out\n0,5\n3,6\n")
    source = '[simulators.a]\nkind = "table"\nfile = "a.csv"\ntime = "t"\ntime_unit = "s"\n'
    simweft.write("parts/base.toml", scenario(source, probe("b"), link("a.out", "b.in"), until="1 s"))
    simweft.write("parts/more.toml", 'include = "base.toml"\n' + link("b.out", "b.in"))
    text = scenario(ECHO, top='include = ["parts/base.toml", "parts/more.toml"]')
    assert measures(simweft, text)["total"] == 11 + 4


def test_an_include_that_leads_back_is_refused(simweft):
    simweft.write("other.toml", '\ninclude = ["./s.toml"]')
    errors = simweft.refuses("check", simweft.write("s.toml", 'include = ["other.toml", "none.toml"]'))
    assert "other.toml:2:12: " in errors and "includes itself" in errors and "none.toml" in errors


@pytest.mark.parametrize(
    ("options", "step", "unit", "total", "first"),
    [
        ("", "", "m/s", 4 * 2, 0),
        ("", "", "km/h", 4 * 7.2, 0),
        ('delay = "1.5 s"', "", "m/s", 2 * 2, 1.5),
        ('delay = "1 ms"', 'step = "2 s"', "m/s", 2 * 2, 2),
        ('integrate = "3 s"', "", "cm", 600, 3),
        ("integrate = true", 'step = "3 s"', "m", 6, 3),
        ('average = "1.5 s"', "", "m/s", 2 * 2, 1.5),
        ('expression = "x * x"\nunit = "kJ"', "", "J", 4 * 4000, 0),
    ],
)
def test_links(simweft, options, step, unit, total, first):
    source, receiver = probe("a", 'value = 2, unit = "m/s"'), probe("b", f'in_unit = "{unit}"', step)
    text = scenario(source, receiver, link("a.out", "b.in", options), ECHO)
    assert measures(simweft, text) == pytest.approx({"total": total, "first": first})


def test_check_lists_every_problem_once_at_its_place(simweft):
    text = scenario(
        "sede = 1",
        "start = 1500-01-01",
        probe("a", 'unit = "km"', 'step = "0.1 ns"'),
        probe("b", 'in_unit = "W"', 'step = "$tick"'),
        '[simulators.c]\nkind = "tabel"\nfile = "c.csv"',
        probe("d", 'refuse = "no licence"'),
        link("a.out", "b.in"),
        link("a.uot", "z.in"),
        link("c.x", "d.in"),
        link("a.echo", "a.in", 'delay = "-2 s"\naverage = true'),
        '[record]\nports = ["c.*", "a.*"]',
        '[measures]\nm = { sum = "c.x" }\nn = { sum = "b.ecoh" }\no = { expression = "m + 1" }',
    )
    found = problems(simweft.refuses("check", simweft.write("s.toml", text)))
    marks = ["sede", "1500", '"0.1 ns"', '"$tick"', '"tabel"', "d]", '"b.in"', '"a.uot"', '"z.in"', '"-2 s"']
    marks += ["true", '"b.ecoh"']
    assert [line.split(": ")[0] for line in found] == [place(text, mark) for mark in marks], found


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("format = 2\nnew_key = 1", "s.toml:1:10: this version reads `format` 1, not 2"),
        ("[run]\nuntil = 5 min", "go in straight quotes"),
        ('file = "C:\\data\\x.csv"', "single quotes"),
        ("", "the key `until` is missing"),
        (scenario(), "the scenario has no simulators"),
        (scenario(probe('"a.b"')), "cannot be a simulator's name"),
        (scenario('[parameters]\na = "$b"\nb = ["$a"]'), "is defined by itself"),
        (scenario("[variants.design.open]"), "there is no parameter `design`"),
        (scenario("[parameters]\na = 1\n[variants.a.1]\nparameters.a = 2"), "set the parameters that choose"),
        (scenario(probe("a"), top='remove = ["simulators.b"]'), "to remove"),
        (scenario(probe("a"), '[links]\nfrom = "a.out"'), "write [[links]], in double brackets"),
        (scenario(probe("a"), link("a.out", "a.in", 'unit = "m"')), "the link has none"),
        ("a" + ".a" * 100 + " = 1", "nest more than 64 deep"),
    ],
)
def test_bad_files(simweft, text, says):
    assert says in simweft.refuses("check", simweft.write("s.toml", text))


def test_a_missing_file_and_a_folder(simweft):
    assert "none.toml: cannot read the file: No such file" in simweft.refuses("run", "none.toml")
    assert "this is a folder" in simweft.refuses("run", ".")


def test_a_variant_and_an_including_file_add_to_a_list(simweft):
    variant = '[parameters]\nmore = true\n[variants.more.true]\nadd.simulators.a.params.text = ["variant"]'
    simweft.write("base.toml", scenario(probe("a", 'text = ["base"]'), variant))
    text = 'include = "base.toml"\nadd.simulators.a.params.text = ["file"]'
    assert text_sent(simweft, text) == ["base", "file", "variant"]


@pytest.mark.parametrize(
    ("addition", "words"),
    [
        ("add.simulators.a.comand = [1]", "did you mean `command`"),
        ("add.run.until = [1]", "`until` is not written as a list"),
        ("add.simulators.a.command = 1", "`add` takes lists"),
    ],
)
def test_only_a_list_that_exists_is_added_to(simweft, addition, words):
    errors = simweft.refuses("check", simweft.write("s.toml", scenario(probe("a"), top=addition)))
    assert errors.startswith("s.toml:2:")
    assert words in errors


@pytest.mark.parametrize(
    ("until", "days"),
    [("2 weeks", 14), ("1 month", 29), ("1 y", 366), ("30 years", 10958), ("2012-03-01", 30)],
)
def test_the_end_by_the_calendar(simweft, until, days):
    simweft.write("t.csv", "date,x\n2012-01-31,1\n")
    simweft.write("s.toml", scenario('[simulators.t]\nkind = "table"\nfile = "t.csv"\ntime = "date"'))
    assert simweft.json("run", "s.toml", "--until", until)["time_ns"] == days * 86_400 * 10**9


def test_the_calendar_needs_a_start(simweft):
    simweft.write("s.toml", scenario(probe("a"), until="1 year"))
    assert "`run.start`" in simweft.refuses("check", "s.toml")
    assert "before the run's start" in simweft.refuses(
        "check", "s.toml", "--set", "run.start=2012-01-01", "--set", "run.until=2011-01-01"
    )


def test_a_flood_of_problems_is_counted(simweft):
    text = scenario("\n".join(f"key{i} = 1" for i in range(5000)), probe("a"))
    lines = problems(simweft.refuses("check", simweft.write("s.toml", text)))
    assert (len(lines), lines[-1]) == (101, "and 4900 more")
