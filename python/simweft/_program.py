"""The installation that the package holds, and its command line."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from ._errors import Error, InputError

StrPath = str | os.PathLike[str]

#: What CMAKE_PREFIX_PATH takes, to build a plug-in for this package.
PREFIX = Path(__file__).parent
EXAMPLES = PREFIX / "share/simweft/examples"
PROGRAM = PREFIX / "bin/simweft"

BAD_INPUT = 2


def environment() -> dict[str, str]:
    """Lets the program load Python plug-ins into this very Python."""
    return {"SIMWEFT_PYTHON": sys.executable, **os.environ}


def call(command: str, flags: Iterable[tuple[str, object]], *arguments: StrPath) -> str:
    """What a command prints. A flag whose value is None is left out, and one with True is a switch."""
    words = [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in flags if value is not None
    ]
    done = subprocess.run(
        [PROGRAM, command, *words, *arguments],
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
    )
    if done.returncode != 0:
        raise (InputError if done.returncode == BAD_INPUT else Error)(done.stderr.strip())
    return done.stdout


def describe(*models: StrPath, plugins: Iterable[StrPath] = ()) -> str:
    """The parameters and ports of registered models or FMUs, or with none, the names of all models."""
    return call("describe", [("plugin", os.fspath(plugin)) for plugin in plugins], *models)
