"""What is left in a results file when runs share it, are killed or fill the disk."""

import json
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from scenarios import probe, scenario

FLOOD = '[simulators.flood]\nkind = "devs"\nmodel = "std.Source"\nparams = { interval = "1 ms" }\n'
WHOLE = "SELECT run, count(*), max(seq) + 1 FROM trace GROUP BY run"


def results_files(simweft):
    return sorted(path.name for path in simweft.folder.glob("s.db*"))


def test_runs_share_a_new_file(simweft):
    simweft.write("s.toml", scenario(FLOOD, until="20 s"))
    runs = [simweft.start("run", "s.toml", "--json") for _ in range(4)]
    printed = [json.loads(run.communicate()[0]) for run in runs]
    assert sorted((run["run"], run["status"]) for run in printed) == [(n, "finished") for n in (1, 2, 3, 4)]
    assert results_files(simweft) == ["s.db"]
    counts = {row[1:] for row in simweft.query("s.db", WHOLE)}
    assert len(counts) == 1 and min(counts.pop()) >= 20_000


def test_a_copy_opens_read_only_and_alone(simweft):
    simweft.write("s.toml", scenario(probe("a")))
    simweft("run", "s.toml")
    copy = shutil.copy(simweft.folder / "s.db", simweft.folder / "copy.db")
    with closing(sqlite3.connect(f"file:{copy}?mode=ro", uri=True)) as database:
        assert database.execute("SELECT count(*) FROM trace").fetchall() == [(4,)]
        assert not list(simweft.folder.glob("*.db-*"))


def test_a_killed_run_fails_and_leaves_earlier_ones_whole(simweft):
    simweft.write("s.toml", scenario(FLOOD, until="1 s"))
    simweft("run", "s.toml")
    before = simweft.query("s.db", "SELECT * FROM trace")
    run = simweft.start("run", "s.toml", "--until", "1000 d")
    while simweft.query("s.db", "SELECT seq FROM trace WHERE run = 2 LIMIT 1 OFFSET 50000") == []:
        assert run.poll() is None
    assert simweft.query("s.db", "SELECT status FROM runs") == [("finished",), ("running",)]
    run.kill()
    run.communicate()
    simweft("run", "s.toml")
    assert results_files(simweft) == ["s.db"]
    assert simweft.query("s.db", "SELECT status FROM runs") == [("finished",), ("failed",), ("finished",)]
    assert simweft.query("s.db", "SELECT * FROM trace WHERE run = 1") == before
    assert simweft.query("s.db", "PRAGMA integrity_check") == [("ok",)]


def test_a_file_that_cannot_grow_fails_the_run_and_stays_readable(simweft):
    simweft.write("s.toml", scenario(FLOOD, until="1000 d"))
    done = subprocess.run(
        [simweft.path, "run", "s.toml", "--json"],
        cwd=simweft.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20)),
        check=False,
    )
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "failed")
    assert "s.db" in done.stderr
    assert results_files(simweft) == ["s.db"]
    assert simweft.query("s.db", "SELECT status FROM runs") == [("failed",)]
    [(_, rows, past_last)] = simweft.query("s.db", WHOLE)
    assert rows == past_last > 1000


def test_a_run_waits_for_another_programs_lock(simweft):
    simweft.write("s.toml", scenario(probe("a")))
    simweft("run", "s.toml")
    with closing(sqlite3.connect(simweft.folder / "s.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        run = simweft.start("run", "s.toml", "--json")
        assert any("waiting for another program" in line for line in run.stderr)
    assert json.loads(run.communicate()[0])["run"] == 2


def test_a_run_keeps_what_it_was_made_from(simweft):
    simweft.write("t.csv", "date,rain\n2012-01-01,1\n")
    table = '[simulators.t]\nkind = "table"\nfile = "t.csv"\ntime = "date"\nunits = { rain = "mm" }\n'
    simweft.write("s.toml", scenario(table, until="0 s"))
    simweft("run", "s.toml", "--seed", 7)
    [row] = simweft.query(
        "s.db", "SELECT seed, start_ns, scenario, inputs, coupling, version FROM run_details"
    )
    assert row[:2] == (7, 1325376000 * 10**9)
    assert json.loads(row[2])["simulators"]["t"]["file"] == "t.csv"
    assert any(path.endswith("t.csv") for path in json.loads(row[3]))
    assert json.loads(row[4])["simulators"][0]["outputs"][0]["unit"] == "mm"
    assert row[5] in simweft("--version").stdout


def test_a_file_of_format_1_opens_and_takes_new_runs(simweft):
    with closing(sqlite3.connect(simweft.folder / "s.db")) as database:
        database.executescript(Path(__file__).with_name("results-format-1.sql").read_text())
    assert simweft("export", "s.db", "--run", 1, "--port", "t.*").stdout.splitlines()[1:] == [
        "1,0,2024-01-01,0,t,v,1.5,mm",
        "1,0,2024-01-01,0,t,note,dry,",
        "1,86400,2024-01-02,0,t,v,2.0,mm",
        "1,86400,2024-01-02,0,t,note,'=wet,",
    ]
    diff = simweft.json("diff", "s.db", "--run", 1, "--run", 2)
    assert diff["measures"] == [{"name": "first", "a": 3600, "b": 7200}]
    for analysis, words in ((1, '"kind":"study"'), (2, "is met from wait = 1.662 h")):
        simweft("report", "s.db", "--analysis", analysis)
        assert words in (simweft.folder / "s.html").read_text()
    assert simweft.json("run", simweft.write("s.toml", scenario(probe("a"))))["run"] == 21
    assert simweft.query("s.db", "SELECT digest FROM runs WHERE run = 1") == [("bf5f311b3618106d",)]
    assert simweft.query("s.db", "SELECT count(*) FROM debug") == [(3,)]
