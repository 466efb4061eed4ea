"""Runs the benchmarks, each in turn with its peers, and prints the tables of docs/performance.md.

A peer of the kernel is a program in the folder --peers that takes a workload's words as `simweft-bench`
does, and prints JSON with `run_s`, and with `internal` unless its count is Simweft's. It fails for a workload
that it lacks. A row whose peer or input is missing is reported as skipped.
"""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
Figures = dict[str, float]
Command = Sequence[str | Path]
# What was measured, the figure, the target, and whether that is met.
Row = tuple[str, str, str, bool]

KERNEL_TARGETS = {
    "LI 1000 1000 1": 6,
    "HI 200 200 1": 10,
    "HO 200 200 1": 10,
    "LI 100 100 300": 3,
    "HI 40 40 100": 4,
    "HO 40 40 100": 4,
    "HOmod 10 10 150": 3,
    "phold 1000 2000": 1.3,
    "phold 100000 20": 3,
    "phold 1000000 2": 3,
    "life 512 50": 4,
    "grow 1048576 sync": 8,
}


class MissingError(Exception):
    """Something that a row needs is not on this machine."""


def measure(command: Command, read: bool = True) -> Figures | None:
    """The program's times and peak memory, and if `read`, the JSON that it prints; None if it fails."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE if read else subprocess.DEVNULL) as process:
        printed = process.stdout.read() if process.stdout else b"{}"
        _, status, usage = os.wait4(process.pid, 0)
    whole = {
        "wall_s": time.perf_counter() - start,
        "cpu_s": usage.ru_utime + usage.ru_stime,
        "mb": usage.ru_maxrss * 1024 / 1e6,
    }
    return whole | dict(json.loads(printed)) if status == 0 else None


def at_least(what: str, figure: float, target: float, unit: str = "×") -> Row:
    return what, f"{figure:,.3g}{unit}", f"≥ {target:g}{unit}", figure >= target


def at_most(what: str, figure: float, target: float, unit: str = "×") -> Row:
    return what, f"{figure:,.3g}{unit}", f"≤ {target:g}{unit}", figure <= target


class Suite:
    def __init__(self, given: argparse.Namespace, scratch: Path) -> None:
        self.given = given
        self.scratch = scratch

    def best(self, *commands: Command, key: str = "run_s") -> list[Figures]:
        """The quickest round of each. They take turns, so that a slow spell of the machine hits all alike."""
        rounds = [[measure(command) for command in commands] for _ in range(self.given.rounds)]
        return [
            min(filter(None, tries), key=lambda each: each[key], default={})
            for tries in zip(*rounds, strict=True)
        ]

    def rounds(self, command: Command) -> list[Figures]:
        """Every round of a program that times its peer itself."""
        return list(filter(None, (measure(command) for _ in range(self.given.rounds))))

    def ours(self, words: str, ranks: int = 0) -> Command:
        launcher = (
            ["mpirun", "-n", str(ranks), *["--allow-run-as-root"][: os.geteuid() == 0]] if ranks else []
        )
        return [*launcher, self.given.bin / "simweft-bench", *words.split()]

    def driver(self, module: str, script: str, *words: str | Path) -> Command:
        if importlib.util.find_spec(module) is None:
            raise MissingError(f"pip install {module}")
        return [sys.executable, HERE / script, *words]

    def kernel(self) -> Iterator[Row]:
        peers = sorted(self.given.peers.iterdir()) if self.given.peers else []
        for words, target in KERNEL_TARGETS.items():
            own, *others = self.best(self.ours(words), *([peer, *words.split()] for peer in peers))
            ns = own["run_s"] / own["internal"] * 1e9
            times = {
                peer.name: other["run_s"] / other.get("internal", own["internal"]) * 1e9
                for peer, other in zip(peers, others, strict=True)
                if other
            }
            if not times:
                yield f"`{words}`: {ns:.3g} ns", "skipped: no --peers", f"≥ {target}×", False
                continue
            name = min(times, key=lambda peer: times[peer])
            yield at_least(
                f"`{words}`: {ns:.3g} ns against {times[name]:,.0f} ns of {name}", times[name] / ns, target
            )
        yield at_most(
            "memory of `LI 1000 1000 1`", self.best(self.ours("LI 1000 1000 1"))[0]["mb"], 200, " MB"
        )

    def bus(self) -> Iterator[Row]:
        two, many = self.best(self.ours("ring 2 1000000"), self.ours("ring 1000 1000000"))
        yield at_least("ring of 2 in one process", 1 / two["run_s"], 5, " M hops/s")
        yield at_most("a hop in a ring of 1,000, against one of 2", many["run_s"] / two["run_s"], 2)
        one, both = self.best(self.ours("busy 1 2000 50000"), self.ours("busy 2 2000 50000"))
        yield at_least("two busy simulators on 2 threads", one["run_s"] / both["run_s"], 1.7)
        one, both = self.best(self.ours("busy 1 1000000 0"), self.ours("busy 2 1000000 0"))
        yield at_most("two idle simulators: time on 2 threads", both["run_s"] / one["run_s"], 1.1)

    def children(self) -> Iterator[Row]:
        own, peer = self.best(
            self.ours("ring-children 50000"), self.driver("helics", "helics_ring.py", "tcp", "2000")
        )
        ours, theirs = own["hops"] / own["run_s"], peer["hops"] / peer["run_s"]
        yield at_least(
            f"ring of 2 processes: {ours:,.0f} hops/s against {theirs:,.0f} of HELICS", ours / theirs, 10
        )

    def mpi(self) -> Iterator[Row]:
        ring, one, both = self.best(
            self.ours("ring-mpi 2 300000", 2),
            self.ours("busy 1 2000 50000"),
            self.ours("busy-mpi 2000 50000", 2),
        )
        if not ring:
            raise MissingError("MPI")
        yield at_least("ring of 2 ranks", 0.3 / ring["run_s"], 0.3, " M hops/s")
        yield at_least("two busy simulators on 2 ranks", one["run_s"] / both["run_s"], 1.7)

    def federates(self) -> Iterator[Row]:
        if not self.given.rti:
            raise MissingError("--rti")
        scenario = HERE.parent / "examples/wargame/scenario.toml"
        tries = self.rounds([*self.ours("federates"), scenario, "9000 s", self.given.rti])
        own = min(each["run_s"] for each in tries)
        plain = min(min(each["plain_tar_s"], each["plain_nmr_s"]) for each in tries)
        yield at_most(f"wargame as federates: {own:.2f} s against {plain:.2f} s by hand", own / plain, 1.2)

    def results(self) -> Iterator[Row]:
        for shape in ("numbers", "records"):
            (own,) = self.best([*self.ours(f"record 1 3000000 {shape}"), self.scratch / f"{shape}.db"])
            yield at_least(f"recording {shape}", 3 / own["run_s"], 1.5, " M rows/s")
        file = self.scratch / "study.db"
        one, both, empty = self.best(
            *([*self.ours(f"study {words}"), file] for words in ("1 100 20000", "2 100 20000", "1 5000 0"))
        )
        yield at_least("a study on 2 threads", one["run_s"] / both["run_s"], 1.85)
        yield at_most("overhead of a replication", empty["ms_a_run"], 1, " ms")
        trivial = self.scratch / "trivial.toml"
        trivial.write_text('run.until = "1 s"\nsimulators.clock = { kind = "devs", model = "std.Source" }\n')
        (own,) = self.best(
            [self.given.bin / "simweft", "run", trivial, "-o", self.scratch / "t.db", "--json"], key="wall_s"
        )
        yield at_most("`simweft run` of a trivial scenario", own["wall_s"] * 1e3, 50, " ms")

    def networks(self) -> Iterator[Row]:
        small, large = self.best(self.ours("radius 100000"), self.ours("radius 1000000"), key="build_s")
        yield at_most("connecting a million components by radius", large["build_s"], 3, " s")
        yield at_most("its time against 100,000", large["build_s"] / small["build_s"], 13)
        yield at_most("its memory against 100,000", large["mb"] / small["mb"], 11)
        mesa = [self.driver("mesa", "mesa_average.py", "317", "5", way) for way in ("asked", "kept")]
        own, asked, kept = self.best(self.ours("average 317 500"), *mesa)
        yield at_least("neighbour averaging against Mesa", 100 * asked["run_s"] / own["run_s"], 100)
        yield at_least(
            "against Mesa with neighbour lists kept by hand", 100 * kept["run_s"] / own["run_s"], 100
        )

    def resolution(self) -> Iterator[Row]:
        for entities in (1000, 100_000):
            (own,) = self.best(self.ours(f"updates {entities} 10 2000000"))
            yield at_least(
                f"mapped updates of {entities:,} entities", own["updates"] / own["run_s"] / 1e6, 2, " M/s"
            )

    def equations(self) -> Iterator[Row]:
        for size in ("1 2000", "20 200"):
            for form in ("cpp", "scenario"):
                tries = self.rounds(self.ours(f"ode {size} {form}"))
                own, direct = (min(each[key] for each in tries) for key in ("run_s", "cvode_s"))
                yield at_most(f"`ode {size} {form}` against CVODE called directly", own / direct, 1.2)

    def fmu(self) -> Iterator[Row]:
        if not self.given.fmu:
            raise MissingError("--fmu")
        bench = self.given.bin / "simweft-bench"
        own = (
            measure(self.driver("fmpy", "fmu_fmpy.py", self.given.fmu, "10", "20000", "--bench", bench)) or {}
        )
        yield at_least(
            f"an FMU's step: {own['simweft_ns']} ns against {own['fmpy_ns']:,} ns of FMPy", own["ratio"], 10
        )

    def groups(self) -> dict[str, Callable[[], Iterator[Row]]]:
        every = (self.kernel, self.bus, self.children, self.mpi, self.federates, self.results)
        return {
            group.__name__: group
            for group in (*every, self.networks, self.resolution, self.equations, self.fmu)
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help="only these, such as kernel or bus")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/release/bin")
    parser.add_argument("--peers", type=Path, help="a folder of the kernel's peers")
    parser.add_argument("--rti", help="the address of a running RTI")
    parser.add_argument("--fmu", type=Path, help="a small FMI 2 FMU for co-simulation")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        groups = Suite(given, Path(scratch)).groups()
        if unknown := set(given.groups) - set(groups):
            parser.error(f"unknown groups {sorted(unknown)}; there are {', '.join(groups)}")
        print("| Benchmark | Measured | Target | Met |\n|---|---|---|---|")
        for name in given.groups or groups:
            try:
                for what, figure, target, met in groups[name]():
                    print(f"| {what} | {figure} | {target} | {'yes' if met else '**no**'} |", flush=True)
            except MissingError as missing:
                print(f"| {name} | skipped: needs {missing} | | |", flush=True)


if __name__ == "__main__":
    main()
