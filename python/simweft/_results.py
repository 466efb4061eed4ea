"""Results files, their runs as data frames, and why two runs differ."""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import InputError
from ._program import StrPath, call

if TYPE_CHECKING:
    from pandas import DataFrame


def frame(rows: Iterable[Any], columns: list[str] | None = None) -> DataFrame:
    # Importing pandas takes longer than many a run, and a served model never needs it.
    import pandas

    return pandas.DataFrame(list(rows), columns=columns)


class Store:
    """The place of a results file: one that the user names, or else one that goes when this object does."""

    def __init__(self, path: StrPath | None) -> None:
        if path is None:
            folder = tempfile.mkdtemp(prefix="simweft-")
            weakref.finalize(self, remove_folder, folder, os.getpid())
            path = Path(folder, "results.db")
        self.path = os.path.abspath(path)


def remove_folder(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class Results:
    """A results file. It can be read while runs write to it."""

    def __init__(self, path: StrPath | Store) -> None:
        self._store = path if isinstance(path, Store) else Store(path)
        self.path = Path(self._store.path)
        if not isinstance(path, Store):
            _core.check_results(os.fspath(path))

    def __repr__(self) -> str:
        return f"<Results {self.path}>"

    def _rows(self, sql: str, *values: Any) -> tuple[list[Any], list[str]]:
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=rw", uri=True, timeout=60)) as database:
            database.execute("PRAGMA query_only = ON")
            cursor = database.execute(sql, values)
            return cursor.fetchall(), [column[0] for column in cursor.description]

    def query(self, sql: str, *values: Any) -> DataFrame:
        """What an SQL query gives. Each `?` stands for one of `values`."""
        return frame(*self._rows(sql, *values))

    def run(self, number: int | None = None) -> Run:
        """One run, by default the newest."""
        chosen = "coalesce(?, (SELECT max(run) FROM runs))"
        rows, columns = self._rows(
            f"SELECT * FROM run_details WHERE run = {chosen}", None if number is None else int(number)
        )
        if not rows:
            raise InputError(f"{self.path}: the file holds no run{'' if number is None else f' {number}'}")
        return Run(self, dict(zip(columns, rows[0], strict=True)))

    @property
    def runs(self) -> DataFrame:
        """A row for each run, by its number: its factors, replication, status, seed, digest and measures."""
        return self._runs("true", "run")

    def _runs(self, condition: str, order: str, *values: Any) -> DataFrame:
        columns = ["replication", "status", "seed", "digest"]
        chosen = f"FROM run_details WHERE {condition}"
        rows, _ = self._rows(f"SELECT run, factors, {', '.join(columns)} {chosen} ORDER BY {order}", *values)
        runs = frame([row[2:] for row in rows], columns)
        factors = frame(json.loads(row[1]) or {} for row in rows)
        measured: dict[int, dict[str, Any]] = {row[0]: {} for row in rows}
        for run, name, value in self._rows(
            f"SELECT * FROM measures WHERE run IN (SELECT run {chosen})", *values
        )[0]:
            measured.get(run, {})[name] = value
        measures = frame(measured.values()).astype(float)
        table = factors.rename(columns={name: f"{name}_factor" for name in columns}).join(runs)
        table = table.join(measures.rename(columns={name: f"{name}_measure" for name in table}))
        return table.set_axis(list(measured)).rename_axis("run")

    def report(self, path: StrPath, *, ports: Iterable[str] = ()) -> Path:
        """Writes the newest run, with its study or search, as one HTML page."""
        return self._report(path, ports)

    def _report(self, path: StrPath, ports: Iterable[str], **subject: int) -> Path:
        patterns = [ports] if isinstance(ports, str) else ports
        flags = [("output", os.fspath(path)), *subject.items(), *(("port", port) for port in patterns)]
        call("report", flags, self.path)
        return Path(path)


class Run:
    """One run in a results file."""

    def __init__(self, results: Results, details: dict[str, Any]) -> None:
        self.results = results
        self._details = details
        self.number: int = details["run"]
        #: "finished", "failed", "interrupted" or "running".
        self.status: str = details["status"]
        #: Equal digests mean that the same messages were sent.
        self.digest: str | None = details["digest"]
        self.time_ns: int | None = details["time_ns"]
        self.undelivered: int | None = details["undelivered"]
        self.seed = int(details["seed"])
        self.replication: int = details["replication"]
        #: Why it failed, with the simulator and the time.
        self.error: str | None = details["failure"] or None
        rows, _ = results._rows("SELECT name, value, unit FROM measure_values WHERE run = ?", self.number)
        self.measures: dict[str, float | None] = {name: value for name, value, _ in rows}
        #: The measures' units.
        self.units: dict[str, str] = {name: unit for name, _, unit in rows}

    def __repr__(self) -> str:
        return f"<Run {self.number}: {self.status}, digest {self.digest}, measures {self.measures}>"

    @property
    def settings(self) -> dict[str, Any]:
        """The scenario as it was resolved for this run."""
        settings: dict[str, Any] = json.loads(self._details["scenario"])
        return settings

    @cached_property
    def _types(self) -> dict[str, str]:
        """The type of each output port in words, by "simulator.port"."""
        simulators = (json.loads(self._details["coupling"]) or {}).get("simulators", [])
        return {f"{s['name']}.{port['name']}": port["type"] for s in simulators for port in s["outputs"]}

    def _typed(self, port: str, value: Any) -> Any:
        """SQL holds a bool as a number, and a record or a list as JSON."""
        type = self._types.get(port, "any").removeprefix("optional ")
        if type == "bool" and value is not None:
            return bool(value)
        if (
            not isinstance(value, str)
            or not value.startswith(("{", "["))
            or type.startswith(("string", "one of"))
        ):
            return value
        try:
            return json.loads(value)
        except ValueError:
            return value

    @property
    def trace(self) -> DataFrame:
        """A row for each recorded message, in the order of sending. `time` is in seconds."""
        names = "time_ns / 1e9 AS time, time_ns, microstep, source, port, value"
        rows, columns = self.results._rows(
            f"SELECT {names} FROM trace WHERE run = ? ORDER BY seq", self.number
        )
        return frame(((*row[:-1], self._typed(f"{row[3]}.{row[4]}", row[-1])) for row in rows), columns)

    def port(self, path: str) -> DataFrame:
        """The messages on "simulator.port", with a column for each field of a record, or else `value`.

        The index is the date if the run has a start, and otherwise the time in seconds.
        """
        import pandas

        recorded = list(json.loads(self._details["recorded"] or "null") or {})
        if path not in recorded:
            hint = f"its recorded ports: {', '.join(recorded)}" if recorded else "it records no port"
            raise InputError(f"run {self.number} does not record the port `{path}`\n  hint: {hint}")
        sql = "SELECT time_ns, value FROM trace WHERE run = ? AND source = ? AND port = ? ORDER BY seq"
        rows, _ = self.results._rows(sql, self.number, *path.split(".", 1))
        values = [self._typed(path, value) for _, value in rows]
        is_records = bool(values) and all(isinstance(value, dict) for value in values)
        table = pandas.json_normalize(values) if is_records else pandas.DataFrame({"value": values})
        times = pandas.Index([time for time, _ in rows], dtype="int64")
        if self._details["start_ns"] is None:
            return table.set_axis(times / 1e9).rename_axis("time")
        return table.set_axis(pandas.to_datetime(times + self._details["start_ns"], unit="ns")).rename_axis(
            "date"
        )

    @property
    def debug(self) -> DataFrame:
        """The debug trace: deliveries, drops and states."""
        names = "time_ns / 1e9 AS time, microstep, event, place, value"
        rows, columns = self.results._rows(
            f"SELECT {names} FROM debug WHERE run = ? ORDER BY seq", self.number
        )
        return frame(((*row[:-1], json.loads(row[-1])) for row in rows), columns)

    def report(self, path: StrPath, *, ports: Iterable[str] = ()) -> Path:
        """Writes it as one HTML page. `ports` are patterns such as "basin.*"."""
        return self.results._report(path, ports, run=self.number)


class Diff:
    """Why two runs differ. Printed, it is the text of `simweft diff`."""

    def __init__(self, text: str, found: dict[str, Any]) -> None:
        self._text, self._found = text, found
        #: Whether both finished and sent the same messages, recorded or not.
        self.same_messages: bool = found["same_messages"]
        #: The time of the first recorded message that differs.
        self.time_ns: int | None = found["messages"] and found["messages"]["time_ns"]
        #: What to give both runs as `debug`, to see the deliveries and states around that message.
        self.window: tuple[str, str] | None = found["window"] and tuple(found["window"])

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _changes(self, key: str) -> DataFrame:
        return frame(self._found[key], ["name", "a", "b"]).set_index("name")

    def _parting(self, key: str) -> DataFrame:
        parting = self._found[key] or {}
        rows = ({"side": side} | event for side in ("before", "a", "b") for event in parting.get(side, []))
        return frame(rows, ["side", "time_ns", "microstep", "event", "place", "value"])

    @property
    def settings(self) -> DataFrame:
        """The keys that differ, with their values in `a` and `b`."""
        return self._changes("settings")

    @property
    def inputs(self) -> DataFrame:
        """The input files that differ, with their hashes."""
        return self._changes("inputs")

    @property
    def measures(self) -> DataFrame:
        """The measures that differ."""
        return self._changes("measures")

    @property
    def messages(self) -> DataFrame:
        """The messages around the first that differs. `side` is "before", "a" or "b"."""
        return self._parting("messages")

    @property
    def debug_events(self) -> DataFrame:
        """The same for the events of the debug traces."""
        return self._parting("debug")


def diff(a: Run, b: Run) -> Diff:
    """Compares two runs' settings, input files, measures, messages and debug traces."""
    flags: list[tuple[str, object]] = [("run", a.number), ("run", b.number)]
    files = a.results.path, b.results.path
    return Diff(call("diff", flags, *files), json.loads(call("diff", [*flags, ("json", True)], *files)))
