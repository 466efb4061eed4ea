"""What studies and searches found."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import InputError
from ._program import StrPath
from ._results import Results, frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

ESTIMATE = ["measure", "mean", "low", "high", "n", "nulls", "unit"]


class Analysis:
    """A study or a search in a results file."""

    def __init__(self, results: Results, number: int, answer: dict[str, Any]) -> None:
        self.results = results
        self.number = number
        #: What the command prints with --json.
        self.answer = answer

    @property
    def runs(self) -> DataFrame:
        """As `Results.runs`, with the latest attempt at each point and replication."""
        latest = "SELECT max(run) FROM run_details WHERE analysis = ? GROUP BY point, replication"
        return self.results._runs(f"run IN ({latest})", "point, replication", self.number)

    def report(self, path: StrPath, *, ports: Iterable[str] = ()) -> Path:
        """Writes it as one HTML page."""
        return self.results._report(path, ports, analysis=self.number)


class Study(Analysis):
    """Means with 95% intervals at each design point."""

    def __repr__(self) -> str:
        return self.points.to_string(index=False)

    @property
    def error(self) -> str | None:
        """How many runs failed, and why the first did."""
        failures = self.answer["failures"]
        if not failures:
            return None
        first = failures[0]
        point = f" with {label(first['factors'])}" if first["factors"] else ""
        runs = sum(point["replications"] for point in self.answer["points"])
        return (
            f"replication {first['replication']}{point} failed: {first['error']}\n"
            f"{len(failures)} of {runs} runs failed, and the means leave them out"
        )

    @property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(name for point in self.answer["points"] for name in point["factors"]))

    def _estimates(self, keys: list[str], items: Iterable[dict[str, Any]]) -> DataFrame:
        factors = self.factors

        def rows() -> Iterator[list[Any]]:
            for item in items:
                levels = self.answer["points"][item["point"]]["factors"]
                lead = [*(item[key] for key in keys), *(levels.get(name) for name in factors)]
                for name, estimate in item["measures"].items():
                    yield [*lead, name, *(estimate[key] for key in ESTIMATE[1:])]

        names = [f"{name}_factor" if name in keys + ESTIMATE else name for name in factors]
        return frame(rows(), [*keys, *names, *ESTIMATE]).astype(dict.fromkeys(["mean", "low", "high"], float))

    @property
    def points(self) -> DataFrame:
        """A row for each design point and measure: the factors, and the mean with its interval."""
        return self._estimates(["point"], ({"point": i} | p for i, p in enumerate(self.answer["points"])))

    @property
    def differences(self) -> DataFrame:
        """The same for each point minus its baseline, taken replication by replication."""
        return self._estimates(["point", "baseline"], self.answer["differences"])

    @property
    def failures(self) -> DataFrame:
        """The replications that failed."""
        return frame(self.answer["failures"], ["factors", "replication", "error"])

    def plot(self, measure: str, *, x: str | None = None, axes: Axes | None = None) -> Axes:
        """Draws a measure's means and intervals over the factor `x`, by default the last.

        Each combination of the other factors has a line. It needs matplotlib.
        """
        from matplotlib import pyplot

        points = [point for point in self.answer["points"] if measure in point["measures"]]
        if not points:
            known = dict.fromkeys(name for point in self.answer["points"] for name in point["measures"])
            raise InputError(f"unknown measure `{measure}`\n  hint: measures: {', '.join(known)}")
        if x is not None and x not in self.factors:
            raise InputError(f"unknown factor `{x}`\n  hint: factors: {', '.join(self.factors)}")
        x = x or (self.factors or [""])[-1]
        places, x_unit = axis_of([point["factors"].get(x, "") for point in points])
        lines: dict[str, list[tuple[Any, float, float]]] = {}
        for place, point in zip(places, points, strict=True):
            others = label({name: level for name, level in point["factors"].items() if name != x})
            mean, high = (point["measures"][measure][key] for key in ("mean", "high"))
            if mean is not None:
                lines.setdefault(others, []).append((place, mean, 0.0 if high is None else high - mean))
        axes = axes or pyplot.subplots(layout="constrained")[1]
        for others, line in lines.items():
            is_numbers = not isinstance(line[0][0], str)
            xs, means, halves = zip(*(sorted(line) if is_numbers else line), strict=True)
            axes.errorbar(xs, means, halves, fmt="o-" if is_numbers else "o", capsize=4, label=others)
        axes.set_xlabel(with_unit(x, x_unit))
        axes.set_ylabel(with_unit(measure, points[0]["measures"][measure]["unit"]))
        if len(lines) > 1:
            axes.legend()
        return axes


def text_of(level: Any) -> str:
    return level if isinstance(level, str) else json.dumps(level)


def label(factors: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {text_of(level)}" for name, level in factors.items())


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def axis_of(levels: list[Any]) -> tuple[list[Any], str]:
    """Numbers and their unit if all levels have the same one, and otherwise names."""
    texts = [text_of(level) for level in levels]
    amounts = [re.fullmatch(r"([-+]?\d+\.?\d*(?:[eE][-+]?\d+)?)(?: +(\D.*))?", text) for text in texts]
    units = {amount and (amount[2] or "") for amount in amounts}
    if len(units) > 1 or None in units:
        return texts, ""
    return [float(amount[1]) for amount in amounts if amount], units.pop() or ""


class Solution(Analysis):
    """Where a measure starts to meet its target. Printed, it is the answer in words."""

    def __init__(self, results: Results, number: int, answer: dict[str, Any]) -> None:
        super().__init__(results, number, answer)
        #: The answer and its 95% interval, in `unit`; None if there is none.
        self.value: float | None = answer["value"]
        self.low: float | None = answer["low"]
        self.high: float | None = answer["high"]
        self.unit: str = answer["unit"]

    def __repr__(self) -> str:
        return str(self.answer["verdict"])

    @property
    def error(self) -> str | None:
        """Why there is no answer."""
        if self.answer["status"] == "found":
            return None
        return "\n".join(self.answer[key] for key in ("verdict", "error") if key in self.answer)

    @property
    def path(self) -> DataFrame:
        """The values that were tried, in their order, with the measure's mean and interval at each."""
        return frame(self.answer["path"], ["value", "case", "mean", "low", "high", "n"])
