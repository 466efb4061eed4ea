"""Pieces of scenarios that the tests put together."""

import json
import sys
from pathlib import Path

COMMAND = json.dumps([sys.executable, "-IS", str(Path(__file__).with_name("probe.py"))])


def probe(name, params="", more=""):
    """The table of a simulator that runs probe.py."""
    return f'[simulators.{name}]\nkind = "process"\ncommand = {COMMAND}\nparams = {{ {params} }}\n{more}\n'


def link(source, target, more=""):
    return f'[[links]]\nfrom = "{source}"\nto = "{target}"\n{more}\n'


def scenario(*parts, until="3 s", top=""):
    return f'format = 1\n{top}\n[run]\nuntil = "{until}"\n' + "\n".join(parts) + "\n"


def place(text, fragment, name="s.toml"):
    """`file:line:column` of the first `fragment` in `text`."""
    before = text[: text.index(fragment)]
    return f"{name}:{before.count(chr(10)) + 1}:{len(before) - before.rfind(chr(10))}"


def problems(errors):
    """The lines of standard error without the hints."""
    return [line for line in errors.splitlines() if not line.startswith("  hint:")]
