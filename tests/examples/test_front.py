"""examples/resolution: a front that is simulated as battalions and as platoons."""

import csv
import json
import subprocess
import sys
from collections import Counter

import pytest
from conftest import ROOT, Program

FOLDER = ROOT / "examples/resolution"
SCENARIO = FOLDER / "scenario.toml"


@pytest.fixture(scope="module")
def front(simweft_path, tmp_path_factory):
    return Program(simweft_path, tmp_path_factory.mktemp("front"))


@pytest.fixture(scope="module")
def switching(front):
    return front.json("run", SCENARIO, "-o", "switching.db", "--threads", 1)


def trace(front, port):
    rows = front.query(
        "switching.db", "SELECT time_ns, value FROM trace WHERE source || '.' || port = ? ORDER BY seq", port
    )
    return [(time, json.loads(value)) for time, value in rows]


def test_the_table_is_what_its_generator_prints_and_has_2000_platoons():
    text = (FOLDER / "units.csv").read_text()
    assert text == subprocess.check_output([sys.executable, FOLDER / "make_units.py"], text=True)
    assert sum(row["type"] != "" for row in csv.DictReader(text.splitlines())) >= 2000


def test_switching_keeps_the_fine_result_with_a_fraction_of_the_work(front, switching):
    """One replication each: its 32 sectors are independent, so the noise is far below these margins."""
    fine, coarse = (
        front.json("run", SCENARIO, "--set", f"resolution={resolution}")["measures"]
        for resolution in ("fine", "coarse")
    )
    mixed = switching["measures"]
    assert 0.2 < fine["enemy_survival"] < 0.8
    assert mixed["enemy_survival"] == pytest.approx(fine["enemy_survival"], rel=0.05)
    assert coarse["enemy_survival"] != pytest.approx(fine["enemy_survival"], rel=0.15)
    assert coarse["platoon_updates"] == 0 < mixed["platoon_updates"] < fine["platoon_updates"] / 5


@pytest.mark.usefixtures("switching")
def test_all_three_triggers_occur_and_nothing_is_lost(front):
    causes = {case["cause"] for _, case in trace(front, "entities.switches") if case["verdict"] == "done"}
    assert causes == {"host", "model", "condition", "release"}
    assert trace(front, "entities.ignored") == []


@pytest.mark.usefixtures("switching")
def test_the_staff_sees_only_battalions_once_a_minute(front):
    views = trace(front, "entities.staff.subscribe.picture")
    assert {view["level"] for _, view in views} == {"battalion"}
    assert {time % (60 * 10**9) for time, _ in views} == {0}
    assert set(Counter((time, view["id"]) for time, view in views).values()) == {1}
    strengths = {}
    for _, view in views:
        assert view["strength"] <= strengths.get(view["id"], view["strength"])
        strengths[view["id"]] = view["strength"]


def test_threads_give_the_same_digest(front, switching):
    assert front.json("run", SCENARIO, "--threads", 2)["digest"] == switching["digest"]
