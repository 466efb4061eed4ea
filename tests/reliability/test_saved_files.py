"""Files as people and spreadsheets save them give the same digest, or a message with the cause."""

import csv
import io
import re
import shutil
import subprocess

import pytest
from conftest import ROOT, TIMEOUT_S

# The examples that have tables, and how long each runs here.
SPANS = {
    "exercise": "5 s",
    "irrigation": "3 d",
    "market": "5 d",
    "plume": "1 min",
    "slope": "1 d",
    "wargame": "5 s",
    "water": "9 d",
}


def rewritten(text, change=lambda cell: cell, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([*map(change, row)] for row in csv.reader(io.StringIO(text)))
    return out.getvalue()


def decimal_comma(cell):
    return cell.replace(".", ",") if re.fullmatch(r"-?\d+\.\d+", cell) else cell


def data(text):
    return [line for line in text.splitlines() if "Synthetic" not in line]


FORMS = {
    "windows": lambda text: "\ufeff" + rewritten(text, quoting=csv.QUOTE_ALL) + ",,\r\n\r\n",
    "german": lambda text: "Export vom Montag\n\n" + rewritten(text, decimal_comma, delimiter=";"),
    "typed": lambda text: rewritten(text, lambda cell: f" {cell} ", delimiter="\t").rstrip(),
    "columns reversed": lambda text: "".join(",".join(line.split(",")[::-1]) + "\n" for line in data(text)),
    "full-width brackets": lambda text: text.replace("(", "（").replace(")", "）"),
}


def copy_example(simweft, name):
    shutil.copytree(ROOT / "examples" / name, simweft.folder / name)
    (simweft.folder / "resolution").mkdir()
    shutil.copy(ROOT / "examples/resolution/types.csv", simweft.folder / "resolution")
    return f"{name}/scenario.toml"


@pytest.mark.parametrize("name", SPANS)
def test_an_example_saved_in_other_ways(simweft, name):
    scenario = copy_example(simweft, name)
    run = ["run", scenario, "--until", SPANS[name]]
    digest = simweft.json(*run)["digest"]
    simweft.write(scenario, "\ufeff" + (simweft.folder / scenario).read_text().replace("\n", " \r\n"))
    tables = {path: path.read_text() for path in simweft.folder.glob("*/*.csv")}
    for form, rewrite in FORMS.items():
        for path, text in tables.items():
            simweft.write(path, rewrite(text))
        assert simweft.json(*run)["digest"] == digest, form


@pytest.mark.parametrize(
    ("rewrite", "cause"),
    [
        (lambda text: text.replace("stock (kg)", "STOCK (KG)"), '"KG" is not a unit'),
        (lambda text: text.replace("production (kg/d)", "PRODUCTION (KG/D)"), '"KG/D" is not a unit'),
        (lambda text: text + "Total,300,160,800,570,4510\n", "traders.csv:11: this row is a total"),
    ],
)
def test_what_would_be_misread_is_refused(simweft, rewrite, cause):
    scenario = copy_example(simweft, "market")
    simweft.write("market/traders.csv", rewrite((simweft.folder / "market/traders.csv").read_text()))
    assert cause in simweft.refuses("check", scenario)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 1\r[run]\r", "line ends"),
        ("format\u00a0= 1\n", "no-break space"),
        ("```toml\nformat = 1\n```\n", "remove the ``` lines"),
    ],
)
def test_a_pasted_scenario_is_refused_with_the_cause(simweft, text, cause):
    assert cause in simweft.refuses("check", simweft.write("s.toml", text))


def test_a_component_may_be_called_total(simweft):
    scenario = copy_example(simweft, "market")
    simweft.write(
        "market/traders.csv", (simweft.folder / "market/traders.csv").read_text() + "Total,1,2,3,0,5\n"
    )
    simweft("check", scenario)


@pytest.mark.parametrize("script", ["\ufeffstep 2 d\r\n\r\nresume \r\nwait\r\n", "# Go on.\rresume\rwait"])
def test_a_hosts_script(simweft, script):
    run = simweft.start("run", ROOT / "examples/market/scenario.toml", "--paused")
    try:
        command = [simweft.path, "host", str(run.pid)]
        host = subprocess.run(
            command, input=script.encode(), capture_output=True, timeout=TIMEOUT_S, check=False
        )
        assert (host.returncode, host.stderr) == (0, b"")
        assert b"finished" in host.stdout
    finally:
        run.kill()
        run.communicate()
