"""Runs each feature at a usual size and at ten times that, and prints how its CPU time and memory grow.

The inputs are generated. A case that only runs for longer must keep its memory flat. Where it records, its
usual size is large enough to fill most of the writer's queue and cache, which are bounded.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from compare import HERE, Command, Figures, measure

TIME_TARGET = 13
MEMORY_TARGET = 11
FLAT_TARGET = 1.2
SOURCE = 'model = "std.Source", params = { interval = "1 s" }'
QUIET = "record.ports = []"


class FailedError(Exception):
    """A command failed, or ran past the time limit."""


@dataclass
class Trial:
    """One size of one case, with a folder for its files."""

    given: argparse.Namespace
    folder: Path
    n: int

    def write(self, name: str, *parts: str | Iterable[str]) -> Path:
        """Writes line by line, since a child's peak memory is never reported below that of this process."""
        with (self.folder / name).open("w") as file:
            for part in parts:
                file.writelines(f"{line}\n" for line in ([part] if isinstance(part, str) else part))
        return self.folder / name

    def each(self, line: str, first: int = 0) -> Iterable[str]:
        """The line for each number up to the size, which stands for `@`."""
        return (line.replace("@", str(i)) for i in range(first, self.n))

    def scenario(self, seconds: int, *parts: str | Iterable[str]) -> Path:
        return self.write("scenario.toml", f'run.until = "{seconds} s"', *parts)

    def timed(self, command: Command) -> Figures:
        figures = measure(["timeout", "-s", "KILL", str(self.given.limit), *command], read=False)
        if figures is None:
            raise FailedError(" ".join(map(str, command)))
        return figures

    def simweft(self, *words: str | Path) -> Figures:
        return self.timed([self.given.bin / "simweft", *words])

    def run(self, seconds: int, *parts: str | Iterable[str], flags: Command = ()) -> Figures:
        return self.simweft("run", self.scenario(seconds, *parts), "-o", self.folder / "run.db", *flags)


def kernel(words: str, t: Trial) -> Figures:
    return t.timed([t.given.bin / "simweft-bench", *words.format(n=t.n, many=20 * t.n).split()])


def simulators(command: str, t: Trial) -> Figures:
    parts = (
        f'simulators.s0 = {{ kind = "devs", {SOURCE} }}',
        t.each('simulators.s@ = { kind = "devs", model = "std.Delay", params = { delay = "1 ms" } }', 1),
        (f'[[links]]\nfrom = "s{(i - 1) // 2}.out"\nto = "s{i}.in"' for i in range(1, t.n)),
    )
    return t.run(20, *parts) if command == "run" else t.simweft(command, t.scenario(20, *parts))


def links(t: Trial) -> Figures:
    return t.run(
        5,
        'simulators.sink = { kind = "devs", model = "std.Sink" }',
        t.each(f'simulators.s@ = {{ kind = "devs", {SOURCE} }}'),
        t.each('[[links]]\nfrom = "s@.out"\nto = "sink.in"\nexpression = "x + @"\ndelay = "@ ns"'),
    )


def measures(t: Trial) -> Figures:
    return t.run(
        5,
        t.each(f'simulators.s@ = {{ kind = "devs", {SOURCE} }}'),
        t.each('measures.m@ = { mean = "s@.out" }\nmeasures.twice@ = { expression = "2 * m@" }'),
    )


def patterns(t: Trial) -> Figures:
    sources = t.each(f'simulators.s@ = {{ kind = "devs", {SOURCE} }}')
    return t.run(5, sources, "record.ports = [", t.each('"s@.out",'), "]")


def parameters(t: Trial) -> Figures:
    return t.run(
        5,
        t.each('parameters.p@ = "@ s"', 1),
        t.each('simulators.s@ = { kind = "devs", model = "std.Source", params.interval = "$p@" }', 1),
    )


def groups(t: Trial) -> Figures:
    return t.run(
        t.n,
        QUIET,
        f'simulators.s = {{ kind = "devs", {SOURCE} }}',
        'measures.by = { sum = "s.out", by = "x" }\nmeasures.per = { sum = "s.out", per = "1 s" }',
        'measures.middle = { median = "by" }\nmeasures.twice = { expression = "2 * per" }',
    )


def coupled(t: Trial) -> Figures:
    return t.run(
        5,
        'simulators.all = { kind = "devs", model = "All" }\n[models.All]\nparts.sink.model = "std.Sink"',
        t.each(f"parts.s@ = {{ {SOURCE} }}"),
        'links = [{ from = "sink.count", to = "count" },',
        t.each('{ from = "s@.out", to = "sink.in" },'),
        "]",
    )


def table(t: Trial) -> Figures:
    t.write("table.csv", "t (s),rain (mm),note", t.each("@,@.5,day @"))
    return t.run(t.n, QUIET, 'simulators.table = { kind = "table", file = "table.csv", time = "t" }')


def columns(t: Trial) -> Figures:
    row = "".join(t.each(",@.5"))
    t.write("table.csv", "t (s)" + "".join(t.each(",c@")), (f"{i}{row}" for i in range(20)))
    return t.run(20, 'simulators.table = { kind = "table", file = "table.csv", time = "t" }')


def recording(t: Trial, more_seconds: int = 0) -> Figures:
    """Leaves its results beside the trial's folder, for the commands that read them."""
    scenario = t.scenario(
        t.n // 2 + more_seconds,
        f'simulators.a = {{ kind = "devs", {SOURCE} }}\nmeasures.mean = {{ mean = "a.out" }}',
        'simulators.b = { kind = "devs", model = "std.Delay", params.delay = "0.5 s" }',
        'links = [{ from = "a.out", to = "b.in" }]',
    )
    return t.simweft("run", scenario, "-o", t.folder.parent / f"{t.n}+{more_seconds}.db")


def reading(command: str, t: Trial) -> Figures:
    """`diff` gets two runs that part only at the end."""
    files = [t.folder.parent / f"{t.n}+{more}.db" for more in range(2 if command == "diff" else 1)]
    for more, file in enumerate(files):
        if not file.exists():
            recording(t, more)
    return t.simweft(command, *files)


def study(t: Trial) -> Figures:
    scenario = t.scenario(
        10,
        'simulators.s = { kind = "devs", model = "std.Source", params.interval = "$gap" }',
        'parameters.gap = "1 s"\nmeasures.sent = { count = "s.out" }\nstudy.replications = 2',
        "study.factors.gap = [",
        t.each('"1.@1 s",'),
        "]",
    )
    return t.simweft("study", scenario, "-o", t.folder / "study.db")


def fom(command: str, t: Trial) -> Figures:
    scenario = t.scenario(
        1,
        f'simulators.s = {{ kind = "devs", {SOURCE} }}',
        t.each('objects.C@ = { x = "float", state = { type = "enum", names = ["on@", "off"] } }'),
    )
    written = t.simweft("fom", scenario, "-o", t.folder / "fom.xml")
    return written if command == "fom" else t.simweft(command, t.folder / "fom.xml")


def network(source: str, connect: str, t: Trial, flags: Command = ()) -> Figures:
    return t.run(
        3,
        '[simulators.net]\nkind = "network"\nstep = "1 s"\noutputs.top = { max = "site.value" }',
        f'components.site = {{ model = "net.Averager", {source} }}',
        f'connect = [{{ kind = "near", {connect} }}]',
        flags=flags,
    )


def network_csv(t: Trial) -> Figures:
    t.write("sites.csv", "id,value", t.each("n@,@"))
    t.write("edges.csv", "from,to", (f"n{i // 2},n{i}" for i in range(1, t.n)))
    return network('file = "sites.csv"', 'file = "edges.csv"', t)


def network_geojson(t: Trial) -> Figures:
    def square(i: int) -> str:
        corners = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))
        ring = [[(i % 100 + x) / 1000, (i // 100 + y) / 1000] for x, y in corners]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        return json.dumps(
            {"type": "Feature", "id": f"n{i}", "properties": {"value": i}, "geometry": geometry}
        )

    features = ("," * (i > 0) + square(i) for i in range(t.n))
    t.write("sites.geojson", '{"type": "FeatureCollection", "features": [', features, "]}")
    return network('file = "sites.geojson"', 'touching = "0.5 m"', t)


def checkpoint(flag: str, t: Trial) -> Figures:
    grid = partial(network, f"grid = [100, {t.n // 100}]", "grid = 4", t)
    common = ["--set", "simulators.net.history=false"]
    saved = grid([*common, "--until", "1 s", "--checkpoint", t.folder / "saved"])
    return saved if flag == "--checkpoint" else grid([*common, flag, t.folder / "saved"])


def long_network(component: str, t: Trial) -> Figures:
    return t.run(t.n, '[simulators.net]\nkind = "network"\nstep = "1 s"', component)


def hierarchy(t: Trial) -> Figures:
    t.write(
        "units.csv",
        "id,parent,strength\nall,,",
        (f"c{i},all," for i in range(t.n // 10)),
        (f"p{i},c{i // 10},30" for i in range(t.n)),
    )
    return t.run(
        10,
        'objects.Unit.strength = { type = "int", aggregate = "sum" }',
        '[entities]\nclass = "Unit"\nfile = "units.csv"',
        'levels = ["all", "company", "platoon"]\nlevel = "all"',
        '[[switches]]\nentities = "all"\nlevel = "platoon"\nat = "2 s"',
        '[[switches]]\nentities = "c*"\nlevel = "company"\nat = "4 s"',
    )


def protocol(t: Trial) -> Figures:
    t.write(
        "talker.py",
        "import sys",
        """print('{"inputs": {"in": "any"}, "outputs": {"out": "any"}, "next": 0}', flush=True)""",
        f"""reply = '{{"y": [["out", [' + '0.5,' * {t.n} + '1]]], "next": %d}}'""",
        "due = 0",
        "for line in sys.stdin:",
        """    if '"grant"' in line[:30]:""",
        "        due += 10**9",
        "        print(reply % due, flush=True)",
        """    elif '"input"' in line[:30]:""",
        """        print('{"next": %d}' % due, flush=True)""",
    )
    return t.run(
        10,
        QUIET,
        f'simulators.a = {{ kind = "process", command = [{json.dumps(sys.executable)}, "talker.py"] }}',
        'links = [{ from = "a.out", to = "a.in", delay = "0.5 s" }]',
    )


def programs(t: Trial) -> Figures:
    t.write(
        "ticker.sh",
        """echo '{"outputs": {"out": "int"}, "next": 0}'""",
        "due=0",
        """while read -r line; do case $line in *'"grant"'*)""",
        "  due=$((due + 1000000000))",
        """  echo '{"y": [["out", 1]], "next": '$due'}' ;;""",
        "esac; done",
    )
    return t.run(100, QUIET, t.each('simulators.p@ = { kind = "process", command = ["sh", "ticker.sh"] }'))


def in_python(script: str, t: Trial) -> Figures:
    return t.timed([sys.executable, t.write("script.py", "import simweft", f"n = {t.n}", script)])


def equations(t: Trial) -> Figures:
    return t.run(
        10,
        '[simulators.rod]\nkind = "ode"\nsample = "1 s"\nstates.x0 = { start = 1, rate = "-x0" }',
        (f'states.x{i} = {{ start = 0, rate = "x{i - 1} - x{i}" }}' for i in range(1, t.n)),
    )


@dataclass
class Case:
    what: str
    usual: int
    trial: Callable[[Trial], Figures]
    # Whether the size is only the length of the run.
    flat: bool = False


BREEDERS = (
    'components.bug = { model = "net.Breeder", count = 1000, '
    "params = { birth_rate = 0.01, death_rate = 0.01 } }"
)
CELLS = (
    'components.cell = { model = "net.Averager", count = 20, params.rate = 1e-6 }\n'
    'components.hot = { model = "net.Averager", params = { rate = 1e-6, value = 1 } }\n'
    'connect = [{ kind = "near", all = true }]'
)
FRAME = """
scenario = simweft.Scenario(until=n).add("clock", "std.Source", params={"interval": "1 s"})
assert len(scenario.run().port("clock.out")) >= n
"""
CLASSES = """
class Relay(simweft.Model):
    taken = simweft.Input(str)
    passed = simweft.Output(str)
    def time_advance(self): return 1.0
    def output(self): self.passed.send("news")
    def internal(self): pass
    def external(self, elapsed): self.latest = self.taken[-1]

scenario = simweft.Scenario({"record": {"ports": []}}, until=50)
for i in range(n):
    scenario.add(f"r{i}", Relay).link(f"r{i}.passed", f"r{(i + 1) % n}.taken", delay=0.5)
scenario.run()
"""
COMPONENTS = """
class Tank(simweft.Component):
    level: float = 0.0
    pipe = simweft.Links(directed=False)
    def step(self): self.level += 0.1 * sum(other.level - self.level for other in self.pipe)

rows = [{"id": f"t{i}", "x": i % 50, "y": i // 50, "level": i % 7} for i in range(n)]
keys = {"components": {"tank": {"model": Tank, "rows": rows}}, "connect": [{"kind": "pipe", "radius": 1.1}]}
simweft.Scenario({"record": {"ports": []}}, until=20).add("field", kind="network", step="1 s", **keys).run()
"""
CASES = {
    "check": Case("`check`: simulators", 1000, partial(simulators, "check")),
    "run": Case("`run`: simulators", 1000, partial(simulators, "run")),
    "graph": Case("`graph`: simulators", 1000, partial(simulators, "graph")),
    "links": Case("links with expressions into one port", 1000, links),
    "measures": Case("pairs of measures", 1000, measures),
    "patterns": Case("ports named in `[record]`", 1000, patterns),
    "parameters": Case("parameters", 1000, parameters),
    "groups": Case("groups of measures", 10_000, groups),
    "coupled": Case("fan-in of a coupled model in the scenario", 10_000, coupled),
    "table": Case("rows of a table", 100_000, table),
    "columns": Case("columns of a table", 1000, columns),
    "recording": Case("recorded rows", 1_000_000, recording, flat=True),
    "report": Case("`report`: rows", 1_000_000, partial(reading, "report")),
    "export": Case("`export`: rows", 1_000_000, partial(reading, "export"), flat=True),
    "diff": Case("`diff`: rows", 1_000_000, partial(reading, "diff"), flat=True),
    "study": Case("points of a study", 500, study),
    "fom": Case("`fom`: classes", 1000, partial(fom, "fom")),
    "describe": Case("`describe`: classes of a FOM", 1000, partial(fom, "describe")),
    "csv": Case("components from CSV, with history", 10_000, network_csv),
    "geojson": Case("touching shapes from GeoJSON, with history", 2000, network_geojson),
    "checkpoint": Case("components in a checkpoint", 10_000, partial(checkpoint, "--checkpoint")),
    "resume": Case("components to resume", 10_000, partial(checkpoint, "--resume")),
    "history": Case("steps of a network with history", 30_000, partial(long_network, CELLS), flat=True),
    "breeding": Case("steps of births and deaths", 4000, partial(long_network, BREEDERS), flat=True),
    "hierarchy": Case("leaves of a hierarchy that switches", 10_000, hierarchy),
    "protocol": Case("numbers in a program's message", 30_000, protocol),
    "programs": Case("programs, with their own time", 20, programs),
    "frame": Case("Python: rows into a data frame", 300_000, partial(in_python, FRAME)),
    "classes": Case("Python: simulators", 1000, partial(in_python, CLASSES)),
    "components": Case("Python: components", 3000, partial(in_python, COMPONENTS)),
    "equations": Case("states of equations", 100, equations),
    "skewed": Case("C++: models with skewed delays", 10_000, partial(kernel, "delays {n} {many} skewed")),
    "bimodal": Case("C++: models with bimodal delays", 10_000, partial(kernel, "delays {n} {many} bimodal")),
    "reschedule": Case("C++: models that reschedule", 10_000, partial(kernel, "reschedule {n} 10")),
    "strings": Case("C++: models that send strings", 10_000, partial(kernel, "payload {n} 20 string")),
    "records": Case("C++: models that send records", 10_000, partial(kernel, "payload {n} 20 record")),
    "fan-in": Case("C++: fan-in", 10_000, partial(kernel, "fan-in {n} 20")),
    "removal": Case("C++: models that are replaced", 10_000, partial(kernel, "churn {n} 10")),
    "churn": Case("C++: seconds of constant removal", 200, partial(kernel, "churn 1000 {n}"), flat=True),
}


def best(name: str, n: int, given: argparse.Namespace, scratch: Path) -> Figures:
    """The quickest of up to three rounds. One that takes many seconds is steady enough by itself."""
    rounds: list[Figures] = []
    while len(rounds) < 3 and sum(each["cpu_s"] for each in rounds) < 5:
        rounds.append(
            CASES[name].trial(Trial(given, Path(tempfile.mkdtemp(prefix=f"{name}-{n}-", dir=scratch)), n))
        )
    return min(rounds, key=lambda each: each["cpu_s"])


def row(name: str, given: argparse.Namespace, scratch: Path) -> str:
    case = CASES[name]
    usual = max(1, round(case.usual * given.scale))
    start = f"| {case.what} | {usual:,} → {10 * usual:,} |"
    try:
        small, large = (best(name, n, given, scratch) for n in (usual, 10 * usual))
    except FailedError as failed:
        print(f"failed, or took over {given.limit} s: {failed}", file=sys.stderr)
        return f"{start} failed | | | | **no** |"
    time, memory = (large[key] / small[key] for key in ("cpu_s", "mb"))
    met = time <= TIME_TARGET and memory <= (FLAT_TARGET if case.flat else MEMORY_TARGET)
    return (
        f"{start} {small['cpu_s']:.2f} → {large['cpu_s']:.2f} | {time:.1f}× "
        f"| {small['mb']:,.0f} → {large['mb']:,.0f} | {memory:.1f}×{' (flat)' * case.flat} "
        f"| {'yes' if met else '**no**'} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"only these, of {', '.join(CASES)}")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/release/bin")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--limit", type=int, default=120, help="the seconds that one command may take")
    parser.add_argument("--keep", type=Path, help="a folder in which the inputs stay, for profiling")
    given = parser.parse_args()
    if unknown := set(given.cases) - set(CASES):
        parser.error(f"unknown cases {sorted(unknown)}")
    memory = f"≤ {MEMORY_TARGET}× (flat: {FLAT_TARGET}×)"
    print(f"| Case | Size | CPU s | ≤ {TIME_TARGET}× | Peak MB | {memory} | Met |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.cases or CASES:
            print(row(name, given, given.keep or Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
