"""examples/exercise: a scripted host steers a wargame in real time."""

import json
import os
import subprocess
import sys

from conftest import ROOT, TIMEOUT_S

EXERCISE = ROOT / "examples/exercise"


def test_the_replay_has_the_digest_and_the_rows_of_the_exercise(simweft):
    environment = os.environ | {"PATH": f"{simweft.path.parent}:{os.environ['PATH']}"}
    command = [sys.executable, EXERCISE / "host.py", "2000"]
    said = subprocess.check_output(command, cwd=simweft.folder, env=environment, text=True, timeout=TIMEOUT_S)
    assert "paused before 4 min" in said
    assert "war.losses sent" in said

    def rows(run, where="1"):
        query = f"SELECT time_ns, source, port, value FROM trace WHERE run = ? AND {where} ORDER BY seq"
        return simweft.query("exercise.db", query, run)

    assert rows(1) == rows(2)
    assert [(row[0] / 1e9, json.loads(row[3])["port"]) for row in rows(1, "source = 'host'")] == [
        (240, "entities.host"),
        (241, "war.orders"),
    ]
    assert rows(1, "port = 'refusals'") == []
    assert max(json.loads(row[3])["x"] for row in rows(1, "port = 'units' AND value LIKE '%blue.1.1%'")) > 200

    unsteered = simweft.json("run", EXERCISE / "scenario.toml", "-o", "exercise.db")
    digests = [digest for (digest,) in simweft.query("exercise.db", "SELECT digest FROM runs")]
    assert digests[0] == digests[1] != unsteered["digest"]
