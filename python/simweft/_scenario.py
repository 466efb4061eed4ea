"""Scenarios, and the commands on them."""

import copy
import datetime
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from . import _core
from ._classes import ModelClass, described, source_files
from ._errors import Error, InputError, RunError, warn
from ._jobs import carry_out
from ._program import StrPath
from ._results import Results, Run, Store
from ._studies import Solution, Study
from ._types import plain

#: A text such as "30 d", a timedelta, or a number of seconds.
Time = str | datetime.timedelta | float
#: New values for parameters or dotted paths, as `--set` gives them.
Changes = Mapping[str, Any]

MOST_THREADS = 1024


def print_error(line: str) -> None:
    print(line, file=sys.stderr)


class Scenario:
    """A system of simulators: read from a file with `load`, put together here, or both."""

    def __init__(
        self,
        settings: Mapping[str, Any] | None = None,
        *,
        until: Time | None = None,
        folder: StrPath = ".",
        models: Iterable[ModelClass] = (),
    ) -> None:
        """`settings` has the keys of a scenario file, and its paths are relative to `folder`.

        A `model` may be a class. Those in `models` can be named too, by their bare names.
        """
        #: What has been put together here, which may be changed freely.
        self.settings: dict[str, Any] = {"format": 1, **copy.deepcopy(dict(settings or {}))}
        self.models = list(models)
        #: Gets each line that a simulator prints, on any thread.
        self.log: Callable[[str], object] = print_error
        self._folder = Path(folder).absolute()
        self._file: Path | None = None
        self._name = ""
        if until is not None:
            self.settings.setdefault("run", {})["until"] = time_text(until)

    def __repr__(self) -> str:
        return f"<Scenario {self._name or 'of ' + ', '.join(self.settings.get('simulators', ['nothing']))}>"

    def add(self, name: str, model: str | ModelClass | None = None, /, **keys: Any) -> Self:
        """Adds a simulator with these keys. With a `model`, its kind is `devs` unless they say otherwise."""
        table = keys if model is None else {"kind": "devs", "model": model, **keys}
        self.settings.setdefault("simulators", {})[name] = table
        return self

    def link(self, source: str, target: str, /, *, delay: Time | None = None, **keys: Any) -> Self:
        """Links one "simulator.port" to another."""
        link = {"from": source, "to": target, "delay": None if delay is None else time_text(delay), **keys}
        self.settings.setdefault("links", []).append(link)
        return self

    def measure(self, name: str, /, **keys: Any) -> Self:
        """Adds a measure: measure("shortage", sum="town.unmet")."""
        self.settings.setdefault("measures", {})[name] = keys
        return self

    def toml(self) -> str:
        """The text of a scenario file. Problems with what was put together here give its lines."""
        return self._text({})

    def resolve(self, set: Changes | None = None) -> dict[str, Any]:
        """All its settings, with included files, variants and parameters resolved."""
        settings: dict[str, Any] = self._do(_core.Job.settings, set, {})
        return settings

    def check(self, set: Changes | None = None) -> None:
        """Raises an InputError with every problem, also in `[study]` and `[solve]`. It runs nothing."""
        self._do(_core.Job.check, set, {})

    def run(
        self,
        set: Changes | None = None,
        *,
        seed: int | None = None,
        until: Time | None = None,
        replication: int | None = None,
        threads: int = 1,
        output: StrPath | None = None,
        debug: tuple[Time, Time] | None = None,
        realtime: float | None = None,
        hosts: bool = False,
        paused: bool = False,
        checkpoint: StrPath | None = None,
        checkpoint_every: Time | None = None,
        resume: StrPath | None = None,
        replay: Run | StrPath | None = None,
        check: bool = True,
    ) -> Run:
        """Runs it once. Unless `check` is false, a run that fails raises a RunError.

        The run is added to the results file `output`, or else kept for as long as the Run lives. A checkpoint
        needs its run's rows later, so with one, `output` is by default its name with .db added. `debug` is
        the first and the last time of a debug trace. With `hosts` or `paused`, `simweft host` can attach.
        """
        store = Store(f"{os.fspath(checkpoint)}.db" if output is None and checkpoint else output)
        flags = {
            "replication": replication,
            "debug": debug and f"{time_text(debug[0])}..{time_text(debug[1])}",
            "realtime": realtime,
            "paused": paused or None,
            "checkpoint": checkpoint and os.fspath(checkpoint),
            "checkpoint-every": time_text(checkpoint_every),
            "resume": resume and os.fspath(resume),
            "replay": replay.results.path if isinstance(replay, Run) else replay and os.fspath(replay),
            "replay-run": replay.number if isinstance(replay, Run) else None,
        }
        answer = self._do(
            _core.Job.run,
            set,
            {"run.seed": seed, "run.until": time_text(until)},
            results=store.path,
            threads=whole_number("threads", threads, 1, MOST_THREADS),
            hosts=bool(hosts or paused),
            flags={f"--{name}": str(value) for name, value in flags.items() if value is not None},
        )
        warn(answer["warnings"])
        run = Results(store).run(answer["run"])
        if check and answer["error"]:
            raise RunError(answer["error"], run)
        return run

    def study(
        self,
        set: Changes | None = None,
        *,
        factors: Mapping[str, Any] | None = None,
        replications: int | None = None,
        seed: int | None = None,
        until: Time | None = None,
        threads: int | None = None,
        output: StrPath | None = None,
        fresh: bool = False,
        check: bool = True,
        **keys: Any,
    ) -> Study:
        """Replicates each design point. `factors`, `replications` and `keys` replace those of `[study]`.

        Runs that `output` holds already are not made again, unless `fresh` is true. Unless `check` is false,
        a replication that fails raises a RunError once the others have ended.
        """
        keys |= {"factors": factors, "replications": replications}
        options = {f"study.{key}": value for key, value in keys.items()}
        study = Study(*self._analyse(_core.Job.study, set, options, seed, until, threads, output, fresh))
        if check and study.error:
            raise RunError(study.error, study)
        return study

    def solve(
        self,
        set: Changes | None = None,
        *,
        seed: int | None = None,
        until: Time | None = None,
        threads: int | None = None,
        output: StrPath | None = None,
        fresh: bool = False,
        check: bool = True,
        **keys: Any,
    ) -> Solution:
        """Finds where a measure starts to meet a target. `vary`, `range`, `target` and other `keys` replace
        those of `[solve]`. Unless `check` is false, a search without an answer raises a RunError.
        """
        options = {f"solve.{key}": value for key, value in keys.items()}
        solution = Solution(
            *self._analyse(_core.Job.solve, set, options, seed, until, threads, output, fresh)
        )
        if check and solution.error:
            raise RunError(solution.error, solution)
        return solution

    def _analyse(
        self,
        command: Callable[[_core.Job], Any],
        changes: Changes | None,
        options: dict[str, Any],
        seed: int | None,
        until: Time | None,
        threads: int | None,
        output: StrPath | None,
        fresh: bool,
    ) -> tuple[Results, int, dict[str, Any]]:
        store = Store(output)
        found = self._do(
            command,
            changes,
            options | {"run.seed": seed, "run.until": time_text(until)},
            results=store.path,
            threads=0 if threads is None else whole_number("threads", threads, 1, MOST_THREADS),
            fresh=bool(fresh),
        )
        return Results(store), found["analysis"], found["answer"]

    def _text(self, classes: dict[str, ModelClass]) -> str:
        import tomli_w

        settings = self.settings if self._file is None else {"include": self._file.name, **self.settings}
        return tomli_w.dumps(written(settings, classes))

    def _do(
        self, command: Callable[[_core.Job], Any], changes: Changes | None, options: Changes, **request: Any
    ) -> Any:
        """`options` are overrides that keyword arguments stand for, and None where those were left out."""
        saving = "--checkpoint" in request.get("flags", ())
        classes: dict[str, ModelClass] = {}
        try:
            written(self.models, classes)
            given = [(name, value, f"--set {name}") for name, value in (changes or {}).items()]
            given += [(k, v, k.partition(".")[2]) for k, v in options.items() if v is not None]
            overrides = [{"name": n, "value": written(v, classes), "origin": o} for n, v, o in given]
            request |= self._source(classes) | {"overrides": overrides}
            request["sources"] = source_files(classes.values())
            # A class can change without any file changing, so its stored runs may be stale.
            request["fresh"] = request.get("fresh", False) or bool(classes)
            descriptions = [described(name, cls) for name, cls in classes.items()]
            job = _core.Job({"results": "", "threads": 0} | request, descriptions, self.log)
        except Error as error:
            raise InputError(str(error)) from None
        warn(carry_out(job, _core.Job.warnings))
        return carry_out(job, command, saving=saving)

    def _source(self, classes: dict[str, ModelClass]) -> dict[str, str]:
        if self._file is None or self.settings != {"format": 1}:
            return {"path": str(self._folder / "<scenario>"), "text": self._text(classes)}
        # Messages name the file as the user did, as long as that still leads to it.
        return {"path": self._name if Path(self._name).absolute() == self._file else str(self._file)}


def load(path: StrPath, *, models: Iterable[ModelClass] = ()) -> Scenario:
    """The scenario in a file, read anew for each command. It may name `models` by their bare names."""
    file = Path(path).absolute()
    scenario = Scenario(folder=file.parent, models=models)
    scenario._file, scenario._name = file, os.fspath(path)
    carry_out(_core.Job({"path": scenario._name}, [], print_error), _core.Job.read)
    return scenario


def written(value: Any, classes: dict[str, ModelClass]) -> Any:
    """A value as TOML can hold it, without the keys whose values are None. Adds the classes that it meets."""
    if isinstance(value, type):
        if classes.setdefault(value.__name__, value) is not value:
            raise Error(f"two classes are named `{value.__name__}`")
        return value.__name__
    if isinstance(value, datetime.timedelta):
        return time_text(value)
    if type(value) in (bool, int, float, str):
        return value
    if type(value) is dict:
        return {str(key): written(item, classes) for key, item in value.items() if item is not None}
    if type(value) is list:
        return [written(item, classes) for item in value]
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return written(value.to_dict("records"), classes)
    if value is None:
        raise Error("None cannot be a value in a scenario")
    return written(plain(value), classes)


def time_text(time: Time | None) -> str | None:
    if time is None or isinstance(time, str):
        return time
    seconds = f"{time.total_seconds():.6f}" if isinstance(time, datetime.timedelta) else f"{time:.9f}"
    return seconds.rstrip("0").rstrip(".") + " s"


def whole_number(name: str, number: int, least: int, most: int) -> int:
    if not hasattr(number, "__index__") or not least <= number <= most:
        raise InputError(f"{name}: expected a whole number from {least} to {most}, but got {number!r}")
    return int(number)
