"""The README and the manual: their commands run, their scenarios are valid and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import tomllib

import pytest
from conftest import ROOT, TIMEOUT_S

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
SUFFIXES = {"python": "py"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return [text for named, text in FENCED.findall(page.read_text()) if named == language]


def scenarios():
    """Each complete scenario, with the last block of each other language before it on its page."""
    for page in PAGES:
        before = {}
        for number, (language, text) in enumerate(FENCED.findall(page.read_text()), 1):
            if language != "toml":
                before[SUFFIXES.get(language, language)] = text
            elif re.search(r"^format = ", text, re.MULTILINE):
                yield pytest.param(text, dict(before), id=f"{page.name}-block-{number}")


@pytest.mark.parametrize(("scenario", "before"), list(scenarios()))
def test_a_complete_scenario_passes_check(simweft, scenario, before):
    """Each file that it names is such a block, or else the file of that name in an example."""
    for name, suffix in re.findall(r'"([\w/-]+\.(\w+))"', scenario):
        if suffix in before:
            simweft.write(name, before[suffix])
        elif example := min((ROOT / "examples").rglob(name), default=None):
            simweft.write(name, example.read_text())
    simweft("check", simweft.write("scenario.toml", scenario))


@each_page
def test_toml_blocks_are_toml(page):
    for text in blocks(page, "toml"):
        tomllib.loads(text)


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_tutorial_s_commands_print_what_it_shows(simweft_path, tmp_path):
    shutil.copytree(
        ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("*.db", "workshop")
    )
    transcript = "".join(blocks(ROOT / "docs/tutorial.md", "console"))
    steps = [step.splitlines() for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]]
    # One shell runs them all, so that `cd` lasts. A NUL ends each command's output.
    script = "".join(f"{command}\n(($? == 0)) || exit 1\nprintf '\\0'\n" for command, *_ in steps)
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{simweft_path.parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=TIMEOUT_S,
    )
    outputs = done.stdout.split("\0")
    assert done.returncode == 0, outputs[-1]
    for (command, *shown), output in zip(steps, outputs[:-1], strict=True):
        assert [line for line in shown if line not in output.splitlines()] == [], f"{command}\n{output}"
