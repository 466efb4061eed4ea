"""Runs the same Python models on Simweft, xdevs and pyjevsim, and prints their CPU times as JSON.

    pip install xdevs pyjevsim .
    python bench/python_peers.py [SCALE]

A generator fires each second into relays. A relay that gets a message waits for its delay, and sends one.
`line` is a row of relays with delays, so that few act at once. `stone` is DEVStone HI without delays,
flattened for all three. The times cover building and running, the best of three counts, and the three must
agree on the number of transitions.
"""

import json
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import pyjevsim  # type: ignore[import-untyped, import-not-found, unused-ignore]
import xdevs.models  # type: ignore[import-untyped, import-not-found, unused-ignore]
import xdevs.sim  # type: ignore[import-untyped, import-not-found, unused-ignore]

import simweft

GENERATOR = -1
Atomic: Any = xdevs.models.Atomic
BehaviorModel: Any = pyjevsim.BehaviorModel


class Workload(NamedTuple):
    delays: list[float]
    links: list[tuple[int, int]]
    firings: int


def line(length: int, firings: int) -> Workload:
    delays = [(1 + (i * 37) % 100) / 128 for i in range(length)]
    return Workload(delays, list(pairwise(range(GENERATOR, length))), firings)


def stone(width: int, depth: int, firings: int) -> Workload:
    count = (width - 1) * (depth - 1) + 1
    chains = [(i, i + 1) for i in range(count - 2) if (i + 1) % (width - 1)]
    return Workload([0.0] * count, [(GENERATOR, i) for i in range(count)] + chains, firings)


def on_simweft(work: Workload) -> list[Any]:
    relays: list[Any] = []

    class Generator(simweft.Model):
        out = simweft.Output(int)

        def __init__(self) -> None:
            self.left = work.firings

        def time_advance(self) -> float:
            return 1.0 if self.left else simweft.NEVER

        def output(self) -> None:
            self.out.send(1)

        def internal(self) -> None:
            self.left -= 1

    class Relay(simweft.Model):
        delay: float = 0.0
        given = simweft.Input(int)
        out = simweft.Output(int)

        def __init__(self) -> None:
            self.sigma = simweft.NEVER
            self.count = 0
            relays.append(self)

        def time_advance(self) -> float:
            return self.sigma

        def output(self) -> None:
            self.out.send(1)

        def internal(self) -> None:
            self.count += 1
            self.sigma = simweft.NEVER

        def external(self, elapsed: float) -> None:
            self.count += len(self.given)
            self.sigma = self.delay

    parts = {str(i): {"model": Relay, "params": {"delay": delay}} for i, delay in enumerate(work.delays)}
    links = [{"from": f"{a}.out", "to": f"{b}.given"} for a, b in work.links]
    top = {"parts": parts | {str(GENERATOR): {"model": Generator}}, "links": links}
    simweft.Scenario({"models": {"Top": top}}, until="1000 d").add("top", "Top").run()
    return relays


def on_xdevs(work: Workload) -> list[Any]:
    class Generator(Atomic):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__("generator")
            self.out = xdevs.models.Port(int, "out")
            self.add_out_port(self.out)
            self.left = work.firings

        def initialize(self) -> None:
            self.sigma = 1.0

        def lambdaf(self) -> None:
            self.out.add(1)

        def deltint(self) -> None:
            self.left -= 1
            self.sigma = 1.0 if self.left else simweft.NEVER

        def deltext(self, e: float) -> None: ...
        def exit(self) -> None: ...

    class Relay(Atomic):  # type: ignore[misc]
        def __init__(self, name: str, delay: float) -> None:
            super().__init__(name)
            self.given, self.out = xdevs.models.Port(int, "given"), xdevs.models.Port(int, "out")
            self.add_in_port(self.given)
            self.add_out_port(self.out)
            self.delay, self.count = delay, 0

        def lambdaf(self) -> None:
            self.out.add(1)

        def deltint(self) -> None:
            self.count += 1
            self.sigma = simweft.NEVER

        def deltext(self, e: float) -> None:
            self.count += len(self.given)
            self.sigma = self.delay

        def initialize(self) -> None: ...
        def exit(self) -> None: ...

    top = xdevs.models.Coupled("top")
    relays = [Relay(str(i), delay) for i, delay in enumerate(work.delays)]
    parts: list[Any] = [*relays, Generator()]
    for part in parts:
        top.add_component(part)
    for a, b in work.links:
        top.add_coupling(parts[a].out, parts[b].given)
    coordinator = xdevs.sim.Coordinator(top)
    coordinator.initialize()
    coordinator.simulate_time()
    return relays


def on_pyjevsim(work: Workload) -> list[Any]:
    class Part(BehaviorModel):  # type: ignore[misc]
        def __init__(self, name: str, delay: float, state: str) -> None:
            super().__init__(name)
            self.insert_state("idle", pyjevsim.Infinite)
            self.insert_state("busy", delay)
            self.init_state(state)
            self.insert_input_port("given")
            self.insert_output_port("out")
            self.count = 0

        def output(self, deliverer: Any) -> None:
            message = pyjevsim.SysMessage(self._name, "out")
            message.insert(1)
            deliverer.insert_message(message)

        def int_trans(self) -> None:
            self.count += 1
            self._cur_state = "idle"

        def ext_trans(self, port: str, message: Any) -> None:
            self.count += 1
            self._cur_state = "busy"

    class Generator(Part):
        def int_trans(self) -> None:
            self.count += 1
            self._cur_state = "busy" if self.count < work.firings else "idle"

    executor = pyjevsim.SysExecutor(1, ex_mode=pyjevsim.ExecutionType.V_TIME)
    relays = [Part(str(i), delay, "idle") for i, delay in enumerate(work.delays)]
    parts = [*relays, Generator("generator", 1.0, "busy")]
    for part in parts:
        executor.register_entity(part)
    for a, b in work.links:
        executor.coupling_relation(parts[a], "out", parts[b], "given")
    executor.simulate(work.firings + sum(work.delays) + 2, _tm=False)
    return relays


def best_of_three(engine: Callable[[Workload], list[Any]], work: Workload) -> tuple[float, int]:
    times = []
    for _ in range(3):
        start = time.process_time()
        relays = engine(work)
        times.append(time.process_time() - start)
    return min(times), sum(relay.count for relay in relays)


def main() -> None:
    scale = float(sys.argv[1]) if len(sys.argv) > 1 else 1
    workloads = {
        "line 2": line(2, round(40_000 * scale)),
        "line 20": line(20, round(4000 * scale)),
        "stone 20 20": stone(20, 20, max(1, round(50 * scale))),
    }
    for name, work in workloads.items():
        ours, count = best_of_three(on_simweft, work)
        row = {"workload": name, "transitions": count, "simweft_s": round(ours, 4)}
        for peer, engine in {"xdevs": on_xdevs, "pyjevsim": on_pyjevsim}.items():
            theirs, their_count = best_of_three(engine, work)
            if their_count != count:
                sys.exit(f"{name}: {peer} made {their_count} transitions, and Simweft {count}")
            row |= {f"{peer}_s": round(theirs, 4), f"{peer}_ratio": round(theirs / ours, 2)}
        print(json.dumps(row))


if __name__ == "__main__":
    main()
