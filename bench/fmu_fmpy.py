"""Steps a co-simulation FMU with Simweft and with FMPy in turn, and prints the time of a step as JSON.

    python bench/fmu_fmpy.py FILE.fmu STEP_MS STEPS

FMPy runs its leanest loop: doStep, then one call that reads the real outputs. The best of five counts.
FMPy is charged its CPU time and Simweft its wall time, so a busy machine can only lower the ratio.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from fmpy import extract, instantiate_fmu, read_model_description  # type: ignore[import-untyped]

BENCH = Path(__file__).resolve().parent.parent / "build/release/bin/simweft-bench"


def by_fmpy(file: str, step: float, steps: int) -> float:
    description = read_model_description(file, validate=False)
    outputs = [
        variable.valueReference
        for variable in description.modelVariables
        if variable.causality == "output" and variable.type in ("Real", "Float64")
    ]
    with tempfile.TemporaryDirectory() as folder:
        fmu = instantiate_fmu(extract(file, folder), description, "CoSimulation")
        is_fmi2 = description.fmiVersion.startswith("2")
        if is_fmi2:
            fmu.setupExperiment(startTime=0)
        fmu.enterInitializationMode()
        fmu.exitInitializationMode()
        read = fmu.getReal if is_fmi2 else fmu.getFloat64
        start = time.process_time()
        for number in range(steps):
            fmu.doStep(number * step, step)
            read(outputs)
        spent = time.process_time() - start
        fmu.terminate()
        fmu.freeInstance()
    return spent


def by_simweft(bench: Path, file: str, step_ms: int, steps: int) -> float:
    printed = subprocess.check_output([str(bench), "fmu", file, str(step_ms), str(steps)])
    return float(json.loads(printed)["run_s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("step_ms", type=int)
    parser.add_argument("steps", type=int)
    parser.add_argument("--bench", type=Path, default=BENCH)
    given = parser.parse_args()
    rounds = [
        (
            by_simweft(given.bench, given.file, given.step_ms, given.steps),
            by_fmpy(given.file, given.step_ms / 1000, given.steps),
        )
        for _ in range(5)
    ]
    ours, theirs = (min(times) / given.steps * 1e9 for times in zip(*rounds, strict=True))
    print(json.dumps({"simweft_ns": round(ours), "fmpy_ns": round(theirs), "ratio": round(theirs / ours, 1)}))


if __name__ == "__main__":
    main()
