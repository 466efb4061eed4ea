"""Seeded random scenarios, the examples, and what must be the same however one of them is run."""

import importlib.util
import random
import tomllib

from conftest import ROOT
from scenarios import link, probe, scenario

EXAMPLES = sorted((ROOT / "examples").glob("*/scenario.toml"))
if not importlib.util.find_spec("simweft"):
    EXAMPLES.remove(ROOT / "examples/python/scenario.toml")
ROWS = "SELECT seq, time_ns, microstep, source, port, value FROM trace WHERE run = ? ORDER BY seq"


def result(simweft, printed, results="out.db"):
    """All that a run promises, from what it printed with --json and from its results file."""
    run = printed.pop("run")
    return printed | {
        "rows": simweft.query(results, ROWS, run),
        "stored": simweft.query(results, "SELECT name, value FROM measures WHERE run = ? ORDER BY name", run),
        "kept": simweft.query(results, "SELECT status, digest FROM runs WHERE run = ?", run),
    }


def shortened(example, share=5):
    """The arguments that run an example for a share of its time."""
    settings = tomllib.loads(example.read_text())
    until = settings["run"]["until"]
    number, unit = settings.get("parameters", {}).get(until.removeprefix("$"), until).split()
    return [example, "--until", f"{float(number) / share:.3f} {unit}"]


def timing(draw, key):
    shape = draw.choice(["fixed", "fixed", "exponential"])
    return f'{key} = "{draw.randint(1, 3)} s", distribution = "{shape}"'


def random_scenario(seed, size=None, least_delay=0):
    """Sources, queues and routers on a coarse grid of times, so that ties are the rule.

    Each passes on what it gets, so a change in the order of inputs changes the digest.
    """
    draw = random.Random(seed)
    kinds = {
        "Source": (lambda: timing(draw, "interval"), ["out"]),
        "Server": (lambda: timing(draw, "service") + ", capacity = 3", ["out", "dropped"]),
        "Channel": (lambda: timing(draw, "delay") + ", loss = 0.4", ["out"]),
        "Router": (lambda: 'ways = 3, policy = "random"', ["out1", "out2"]),
    }
    size = size or draw.randint(3, 7)
    models = ["Source"] + [draw.choice(list(kinds)) for _ in range(size - 2)] + ["Server"]
    parts, outputs, inputs = [], [], []
    for number, model in enumerate(models):
        name = f"s{number}"
        params, ports = kinds[model]
        step = f'step = "{draw.randint(1, 2)} s"' if draw.random() < 0.2 else ""
        parts.append(
            f'[simulators.{name}]\nkind = "devs"\nmodel = "std.{model}"\nparams = {{ {params()} }}\n{step}'
        )
        outputs += [(number, f"{name}.{port}") for port in ports]
        inputs += [] if model == "Source" else [(number, f"{name}.in")]
    for sender, port in outputs:
        for _ in range(2 if models[sender] == "Source" else 1):
            receiver, target = draw.choice(inputs)
            # Only links that lead forward may have no delay, or a loop would never end.
            delay = draw.choice([0, 0, 1, 1000, 2500] if receiver > sender else [500, 1000, 2000])
            parts.append(link(port, target, f'delay = "{max(delay, least_delay)} ms"'))
    last = f"s{size - 1}"
    parts.append(
        f'[measures]\nwait = {{ mean = "{last}.wait" }}\nload = {{ time_mean = "{last}.in_system" }}'
    )
    return f"run.seed = {seed}\n" + scenario(*parts, until="30 s").replace("[run]\nuntil", "run.until")


def two_probes(first="", second="", delay='delay = "1 s"', until="20 s"):
    """Two programs, `a` and `b`, that send to each other."""
    return scenario(
        probe("a", first),
        probe("b", second),
        link("a.out", "b.in", delay),
        link("b.out", "a.in", delay),
        '[measures]\nechoes = { count = "b.echo" }',
        until=until,
    )
