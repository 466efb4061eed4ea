"""Python classes as models and components, inside the process and served."""

import dataclasses
import datetime
import sys
from collections import deque
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Final

import numpy
import pytest
from package import sw

HERE = Path(__file__).parent
CELLS = {
    "step": "1 s",
    "components": {"cell": {"model": "specimens.Cell", "count": 6}},
    "connect": [{"kind": "near", "random": 1, "delay": "0.5 s"}],
    "inputs": {"in": {"to": "cell.food"}},
    "outputs": {"seen": {"sum": "cell.seen"}, "cells": {"components": "cell"}},
}


def served(name, **keys):
    return {"kind": "process", "command": [sys.executable, "specimens.py", name], **keys}


PLACES = {
    "model": {"kind": "devs", "model": "specimens.Packer", "params": {"grade": "high"}},
    "served model": served("Packer", params={"grade": "high"}),
    "network": {"kind": "network", **CELLS},
    "served network": served("Cell", params=CELLS, step="1 s"),
}


def system(place):
    scenario = sw.Scenario({"plugins": ["specimens.py"]}, until=40, folder=HERE)
    scenario.add("source", "std.Source", params={"interval": "2 s"}).add("it", **PLACES[place])
    return scenario.link("source.out", "it.in")


def alone(model, until=10, **params):
    return sw.Scenario(until=until).add("it", model, params=params)


@pytest.mark.parametrize("place", ["model", "network"])
def test_a_class_sends_the_same_inside_served_and_from_the_command_line(place, simweft):
    inside = system(place).run(seed=5, replication=2)
    assert system(f"served {place}").run(seed=5, replication=2).digest == inside.digest
    assert system(place).run(seed=5, replication=2, threads=2).digest == inside.digest
    assert system(place).run(seed=6, replication=2).digest != inside.digest
    simweft.write("specimens.py", (HERE / "specimens.py").read_text())
    file = simweft.write("scenario.toml", system(place).toml())
    assert simweft.json("run", file, "--seed", 5, "--replication", 2)["digest"] == inside.digest
    if place == "model":
        assert inside.port("it.clashes")["value"].max() > 0
        assert set(inside.port("it.parcels")["grade"]) == {"high"}
    else:
        assert set(inside.port("it.lineage")["event"]) == {"born", "removed"}
        assert inside.port("it.lineage")["parent"].notna().any()


@pytest.mark.parametrize("place", PLACES)
def test_stopping_and_continuing_gives_the_unbroken_run(place, tmp_path):
    scenario = system(place)
    whole = scenario.run()
    scenario.run(until=13, checkpoint=tmp_path / "first")
    scenario.run(until=27.5, resume=tmp_path / "first", checkpoint=tmp_path / "second")
    continued = scenario.run(resume=tmp_path / "second")
    assert continued.digest == whole.digest
    assert continued.trace.equals(whole.trace)


def test_a_continued_model_takes_new_parameters(tmp_path):
    system("model").run(until=13, checkpoint=tmp_path / "saved")
    run = system("model").run({"simulators.it.params.grade": "low"}, resume=tmp_path / "saved")
    grades = run.port("it.parcels")["grade"]
    assert set(grades.loc[:13]) == {"high"}
    assert set(grades.loc[14:]) == {"low"}


def test_a_state_that_cannot_be_saved_is_named_before_the_run(tmp_path):
    class Open(sw.Model):
        def __init__(self):
            self.rule = lambda: None

    with pytest.raises(sw.InputError, match="(?s)it.*cannot"):
        alone(Open).run(checkpoint=tmp_path / "saved")


def test_the_stream_is_that_of_a_model_in_cpp():
    class Source(sw.Model):
        out = sw.Output(int)

        def __init__(self):
            self.count = 0
            self.internal()

        def time_advance(self):
            return self.left

        def output(self):
            self.out.send(self.count)

        def internal(self):
            self.count += 1
            self.left = self.random.exponential(1.0)

    theirs = alone("std.Source", interval="1 s", distribution="exponential").run().trace
    ours = alone(Source).run().trace
    assert len(ours) == len(theirs) > 3
    assert (ours["time_ns"] - theirs["time_ns"]).abs().max() <= len(ours)


@pytest.mark.parametrize("keys", [{"kind": "devs", "model": "specimens.Faulty"}, served("Faulty")])
def test_an_exception_fails_the_run_with_its_traceback_and_the_time(keys):
    scenario = sw.Scenario({"plugins": ["specimens.py"]}, until="1 h", folder=HERE).add("pump", **keys)
    with pytest.raises(sw.RunError) as failure:
        scenario.run()
    text = str(failure.value)
    assert text.startswith("pump at 90 s: ZeroDivisionError: division by zero\nTraceback")
    assert text.index("in internal") < text.index("in divide") < text.index("return 1 / 0")
    assert failure.value.result.status == "failed"


def test_parameters_are_converted_and_checked():
    seen = []

    @dataclasses.dataclass
    class Tank(sw.Model):
        name: str
        volume: Annotated[float, "m3"] = 1.0
        period: sw.Duration = 1.0
        log: list[int] = dataclasses.field(default_factory=list)

        def validate(self):
            if self.volume < 0:
                raise sw.ParameterError("volume", "must not be negative")

        def __post_init__(self):
            self.log.append(1)
            seen.append((self.name, self.volume, self.period, self.log))

    alone(Tank, name="a", volume="2000 L", period=datetime.timedelta(minutes=2)).run()
    alone(Tank, name="b").run()
    assert seen == [("a", pytest.approx(2), 120, [1]), ("b", 1, 1, [1])]
    for params, complaint in [
        ({}, "`name` is required"),
        ({"name": "a", "volume": -1}, "`volume` must not be negative"),
        ({"name": "a", "volume": "3 kg"}, "a mass is not a volume"),
        ({"name": "a", "volme": 1}, "did you mean `volume`"),
    ]:
        with pytest.raises(sw.InputError, match=complaint):
            alone(Tank, **params).check()


@pytest.mark.parametrize(
    ("hooks", "complaint"),
    [
        ({"output": lambda self: self.out.send("x")}, 'on the port `out`, expected int, but got "x"'),
        ({"output": lambda self: self.out.send({1})}, "the type set cannot leave Python"),
        ({"output": lambda self: self.out.send(2**64)}, "does not fit 64 bits"),
        ({"output": lambda self: self.random.uniform()}, "`random` cannot be used here"),
        ({"internal": lambda self: self.out.send(1)}, "outside `output`"),
        ({"internal": lambda self: sys.exit(3)}, "SystemExit: 3"),
        ({"time_advance": lambda self: None}, "`time_advance`, expected duration, but got null"),
        ({"time_advance": lambda self: -1}, "negative"),
        ({"given": None, "__annotations__": {"given": complex}}, "in `given`, <class 'complex'> cannot be"),
        ({"now": 1, "__annotations__": {"now": float}}, "the name `now` is taken"),
        ({"given": sw.Input(int)}, "it has an Input, but no `external`"),
        ({"bad": sw.Output(float, "parsecs of beer")}, "parsecs of beer"),
    ],
)
def test_a_slip_in_a_model_is_explained(hooks, complaint):
    sound = {"out": sw.Output(int), "time_advance": lambda self: 1, "output": lambda self: None}
    with pytest.raises(sw.Error, match=complaint):
        alone(type("Slip", (sw.Model,), sound | hooks)).run()


def network(component, until=1, **keys):
    rows = [{"id": name, "x": 3.0 * i, "y": 4.0 * i} for i, name in enumerate("abcd")]
    chain = {"kind": "near", "rows": [["a", "b"], ["b", "c"], ["c", "d"]]}
    keys |= {"components": {"site": {"model": component, "rows": rows}}, "connect": [chain]}
    return sw.Scenario(until=until).add("net", kind="network", step="1 s", **keys)


def test_a_component_sees_its_neighbours_and_paths():
    seen = {}

    class Site(sw.Component):
        height: Final[Annotated[float, "m"]] = 2000.0
        value: int = 0
        near = sw.Links(directed=True)

        def step(self):
            self.value += 1
            if self.me.id == "b" and self.now == 1:
                self.near.link(self.find("a"))
                self.near[0].unlink()
                self.move_to(1, 2)
            if self.me.id == "b":
                seen[self.now] = (
                    [(n.id, n.value, n.number("height", "km"), n.distance_to(self.me)) for n in self.near],
                    [n.id for n in self.near.incoming()],
                    [peer.id for peer in self.near.at_hops(2)],
                    self.hops_to(self.find("a")),
                    self.me.position,
                )

    network(Site, until=2).run()
    assert seen == {
        1: ([("c", 0, 2, 5)], ["a"], ["d"], None, (3, 4)),
        2: ([("a", 1, 2, pytest.approx(5**0.5))], ["a"], [], 1, (1, 2)),
    }


kept = []


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        (lambda self: setattr(self, "valeu", 1), "(?s)no attribute `valeu` to set.*did you mean `value`"),
        (lambda self: setattr(self, "value", "x"), "in the attribute `value`, expected int"),
        (lambda self: setattr(self, "size", 1.5), "no attribute `size` to set"),
        (lambda self: self.near.send(1), "declared without a `message`"),
        (lambda self: self.near[0].nothing, "has no attribute `nothing`"),
        (lambda self: kept.append(self.me) or kept[0].id, "used after its hook had returned"),
    ],
)
def test_a_slip_in_a_component_is_explained(step, complaint):
    body = {"value": 0, "size": 1.0, "__annotations__": {"value": int, "size": Final[float]}}
    with pytest.raises(sw.RunError, match=complaint) as failure:
        network(type("Slip", (sw.Component,), body | {"near": sw.Links(), "step": step})).run()
    assert "at 1 s" in str(failure.value)


def test_a_plugin_is_run_again_once_it_changes(tmp_path):
    text = "import simweft\nclass Clock(simweft.Model):\n    def time_advance(self): return 1 / {}\n"
    scenario = sw.Scenario({"plugins": ["clock.py"]}, until=1, folder=tmp_path).add("it", "clock.Clock")
    (tmp_path / "clock.py").write_text(text.format(1))
    scenario.run()
    (tmp_path / "clock.py").write_text(text.format(0))
    with pytest.raises(sw.Error, match="ZeroDivisionError"):
        scenario.run()
    (tmp_path / "clock.py").write_text(text.format(""))
    with pytest.raises(sw.InputError, match=r'(?s)SyntaxError.*clock.py", line 3'):
        scenario.run()


def test_the_command_line_says_how_to_get_the_package(simweft, monkeypatch):
    monkeypatch.setenv("SIMWEFT_PYTHON", "false")
    assert "pip install" in simweft.refuses("describe", "--plugin", HERE / "specimens.py")


def test_the_debug_trace_shows_what_is_pickled(monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    from specimens import Grade, Parcel

    class Yard(sw.Model):
        def __init__(self):
            self.queue = deque([Parcel(1, 2.5, Grade.high, [])])
            self.seen = {"b", "a"}
            self.by_place = {(0, 1): numpy.arange(2)}
            self.ring = SimpleNamespace(size=2**70)
            self.ring.next = self.ring
            self.long = deque(range(20_000))

        def time_advance(self):
            return 1.0

    events = sw.Scenario(until=1).add("yard", Yard).run(debug=(1, 1)).debug
    (state,) = [model["state"] for model in events["value"].iloc[-1]["models"] if model["state"]]
    assert state.pop("long") == [*range(9999), "..."]
    assert state == {
        "queue": [{"id": 1, "mass": 2.5, "grade": "high", "notes": [], "label": None}],
        "seen": ["a", "b"],
        "by_place": {"[0, 1]": [0, 1]},
        "ring": {"size": str(2**70), "next": "..."},
    }


def test_a_measure_sees_a_served_networks_whole_history():
    hot = [{"column": i, "row": 0, "value": 1} for i in range(0, 1000, 2)]
    cells = {"model": "net.Averager", "grid": [1000, 1], "params": {"rate": 0.001}, "rows": hot}
    keys = {"step": "1 s", "components": {"cell": cells}, "connect": [{"kind": "near", "grid": 4}]}
    command = [sys.executable, str(HERE / "specimens.py"), "Cell"]
    scenario = sw.Scenario({"record": {"ports": []}}, until=108).measure("told", count="n.attributes")
    scenario.add("n", kind="process", command=command, step="1 s", params=keys)
    assert scenario.run().measures == {"told": 109 * 1000}
