"""The README and the manual: their commands run, their scenarios are valid and their links lead somewhere."""

import os
import re
import shlex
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


def links(page):
    """The targets of a page's links into the project, each as a file and a heading's anchor."""
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose)
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def sections(page):
    """The text below each heading, by the heading's anchor."""
    _, *parts = re.split(r"^#+ (.*)$", FENCED.sub("", page.read_text()), flags=re.MULTILINE)
    anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in parts[::2]]
    return dict(zip(anchors, parts[1::2], strict=True))


@each_page
def test_links_lead_to_files_and_headings(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file, anchor) for file, anchor in links(page) if anchor and anchor not in sections(file)] == []


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert set(manual) - {file for file, _ in links(readme)} == set()


def test_the_architecture_names_every_folder():
    text = (ROOT / "docs/architecture.md").read_text()
    parts = [file.parent for top in ("src", "models") for file in (ROOT / top).rglob("*/CMakeLists.txt")]
    names = [part.relative_to(ROOT) for part in parts if (part / "include").is_dir()]
    assert names
    assert [name for name in names if f"`{name}`" not in text] == []


def test_the_command_line_page_has_each_command_s_flags_and_no_others(simweft):
    def flags(text):
        return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))

    def offered(*command):
        return flags(" ".join(re.findall(r"^  (-\S+)", simweft(*command, "--help").stdout, re.MULTILINE)))

    page = sections(ROOT / "docs/command-line.md")
    commands = re.findall(r"^  ([a-z]+) ", simweft("--help").stdout, re.MULTILINE)
    assert "run" in commands
    known = offered()
    assert known <= flags(page["the-command-line"])
    for command in commands:
        shared = [
            text for anchor, text in page.items() if anchor.startswith("flags-") and f"`{command}`" in text
        ]
        own = offered(command)
        assert own - flags("".join([page["the-command-line"], page[command], *shared])) == set(), command
        known |= own
    assert flags("".join(page.values())) - known == set()


def test_a_system_drafted_top_down_runs(simweft):
    (scenario,) = blocks(ROOT / "docs/building-a-system.md", "toml")
    simweft("new", simweft.write("scenario.toml", scenario))
    assert simweft.json("run", "scenario.toml")["measures"] == {"reports": 0}


def test_the_scenario_page_s_changes_apply_to_its_first_scenario(simweft):
    page = ROOT / "docs/scenario.md"
    simweft.write("scenario.toml", blocks(page, "toml")[0])
    (commands,) = blocks(page, "sh")
    for command in commands.splitlines():
        simweft(*shlex.split(command, comments=True)[1:])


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
