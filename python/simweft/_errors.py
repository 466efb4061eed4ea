"""The exceptions and warnings. Their text is what the command line prints."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, NamedTuple

#: How the names of the files start whose frames mean nothing to a user.
OURS = (os.path.dirname(__file__) + os.sep + "_", "<frozen importlib")


class Problem(NamedTuple):
    """Something wrong with the input. `line` and `column` are 0 where they do not apply."""

    file: str
    line: int
    column: int
    message: str
    hint: str


class Error(Exception):
    """The root of Simweft's exceptions."""

    __module__ = "simweft"


class InputError(Error):
    """Bad input, found before anything ran."""

    __module__ = "simweft"

    def __init__(self, text: str, problems: Iterable[tuple[str, int, int, str, str]] = ()) -> None:
        super().__init__(text)
        self.problems = [Problem(*problem) for problem in problems]


class RunError(Error):
    """A run, a study or a search failed. `result` is the Run, Study or Solution as far as it came."""

    __module__ = "simweft"

    def __init__(self, text: str, result: Any = None) -> None:
        super().__init__(text)
        self.result = result


class ParameterError(Error):
    """For `validate` to raise: ParameterError("rate", "must be above zero")."""

    __module__ = "simweft"

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(parameter, message)
        self.parameter = parameter
        self.message = message

    def __str__(self) -> str:
        return f"`{self.parameter}` {self.message}"


class ScenarioWarning(UserWarning):
    """Input that can be run, but is unlikely to be what was meant."""

    __module__ = "simweft"


def warn(texts: Iterable[str]) -> None:
    """Issues each at the line of the user's code that called the package."""
    stack = traceback.walk_stack(sys._getframe())
    ours = sum(1 for _ in takewhile(lambda entry: entry[0].f_code.co_filename.startswith(OURS), stack))
    for text in texts:
        warnings.warn(text, ScenarioWarning, stacklevel=ours + 1)


def explain(error: BaseException) -> str:
    """An exception from a user's class: first what it says, then its traceback through the user's code."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(OURS)]
    headline = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
    if not report.stack and not isinstance(error, SyntaxError):
        return headline
    return f"{headline}\n{''.join(report.format())}".rstrip()
