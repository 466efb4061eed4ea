"""Runs a scenario from Python and on the command line in turn, and prints their CPU times as JSON.

    python bench/python_overhead.py SCENARIO [ROUNDS]

`call` is simweft.load(...).run() in a Python that is running already, and `script` a new Python that does
only that. All write a results file, use the package's own library and must give one digest. The best round
counts.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable

import simweft

SCRIPT = "import simweft, sys; print(simweft.load(sys.argv[1]).run(output=sys.argv[2]).digest, end='')"


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main() -> None:
    scenario = sys.argv[1]
    command = [str(simweft.PREFIX / "bin/simweft"), "run", scenario, "--json", "-o"]
    ways: dict[str, Callable[[str], object]] = {
        "command": lambda results: json.loads(subprocess.check_output([*command, results]))["digest"],
        "call": lambda results: simweft.load(scenario).run(output=results).digest,
        "script": lambda results: subprocess.check_output(
            [sys.executable, "-c", SCRIPT, scenario, results], text=True
        ),
    }
    best = dict.fromkeys(ways, float("inf"))
    digests = set()
    for _ in range(int(sys.argv[2]) if len(sys.argv) > 2 else 5):
        for name, way in ways.items():
            with tempfile.TemporaryDirectory() as folder:
                start = cpu_seconds()
                digests.add(way(os.path.join(folder, "results.db")))
                best[name] = min(best[name], cpu_seconds() - start)
    if len(digests) != 1:
        sys.exit(f"the digests differ: {digests}")
    times = {f"{name}_s": round(seconds, 4) for name, seconds in best.items()}
    print(json.dumps(times | {"call_ratio": round(best["call"] / best["command"], 3)}))


if __name__ == "__main__":
    main()
