"""Scenarios made of player.py, and what the players heard."""

import json
import sys
from pathlib import Path

START = 'format = 1\nrun.until = "100 s"\n'


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def record(**fields):
    return {"type": "record", "fields": fields}


def number(unit):
    return {"type": "float", "unit": unit}


def player(name, keys="", **params):
    """The table of a simulator, with more `keys` as TOML."""
    command = [sys.executable, "-S", str(Path(__file__).with_name("player.py"))]
    return (
        f'[simulators.{name}]\nkind = "process"\ncommand = {toml(command)}\nparams = {toml(params)}\n{keys}\n'
    )


def sent(simweft, path):
    """(second, value) for each message that a port sent in the run of s.toml."""
    rows = simweft.query(
        "s.db", "SELECT time_ns, value FROM trace WHERE source || '.' || port = ? ORDER BY seq", path
    )
    return [(time / 1e9, json.loads(value)) for time, value in rows]


def heard(simweft, name):
    """(second, port, value) for each input of a player."""
    return [(time, *message) for time, message in sent(simweft, f"{name}.heard")]


def run(simweft, *parts, status=0):
    return simweft("run", simweft.write("s.toml", START + "".join(parts)), status=status)


def problems(simweft, *parts):
    return simweft.refuses("check", simweft.write("s.toml", START + "".join(parts)))
