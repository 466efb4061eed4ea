"""The kernel's workloads do the work that they are defined to do."""

import json
import subprocess

import pytest


@pytest.fixture
def bench(simweft_path):
    program = simweft_path.with_name("simweft-bench")
    return lambda *arguments: json.loads(subprocess.check_output([program, *map(str, arguments)]))


def closed_form(kind, width, depth):
    """Atomic models, and the transitions and events of one injection."""
    a, d = width - 1, depth - 1
    t, p = a * width // 2, d + a * d * (d - 1) // 2
    if kind == "HOmod":
        events = 1 + 2 * a + 2 * a * a * (p - 1) + p * (a * a + a * (a - 1) // 2)
        return (a + t) * d + 1, 1 + d * a * a + p * (a + t), events
    transitions = (a if kind == "LI" else t) * d + 1
    return a * d + 1, transitions, transitions


@pytest.mark.parametrize("kind", ["LI", "HI", "HO", "HOmod"])
@pytest.mark.parametrize(("width", "depth", "injections"), [(2, 2, 1), (7, 4, 3), (4, 9, 2)])
def test_devstone_gives_the_closed_form_counts(bench, kind, width, depth, injections):
    atomics, transitions, events = closed_form(kind, width, depth)
    counts = bench(kind, width, depth, injections)
    assert counts["atomics"] == atomics
    assert counts["internal"] == counts["external"] == transitions * injections
    assert counts["events"] == events * injections


def test_phold_moves_each_token_once_a_second(bench):
    counts = bench("phold", 5000, 10)
    assert counts["internal"] == counts["events"] == pytest.approx(50_000, rel=0.02)


def test_each_flip_in_life_reaches_eight_neighbours(bench):
    counts = bench("life", 32, 10)
    assert counts["events"] == 8 * counts["internal"] > 0


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_growth_takes_one_event_for_each_birth(bench, mode):
    counts = bench("grow", 1024, mode)
    assert (counts["atomics"], counts["internal"]) == (1024, 1023)


@pytest.mark.parametrize("shape", ["even", "skewed", "bimodal"])
def test_no_event_is_lost_however_the_delays_are_spread(bench, shape):
    assert bench("delays", 1000, 20_000, shape)["internal"] == 20_000 + 999


@pytest.mark.parametrize(
    ("words", "listeners"),
    [(["reschedule"], 8), (["payload", "string"], 2), (["payload", "record"], 2), (["fan-in"], 1)],
)
def test_each_model_of_a_crowd_is_heard_once_a_second(bench, words, listeners):
    counts = bench(words[0], 2000, 10, *words[1:])
    assert counts["internal"] == pytest.approx(20_000, rel=0.03)
    assert counts["events"] == listeners * counts["internal"]


def test_churn_replaces_each_model_once_a_second(bench):
    counts = bench("churn", 2000, 10)
    assert counts["atomics"] == 2000
    assert counts["internal"] == pytest.approx(20_000, rel=0.03)
