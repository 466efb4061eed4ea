"""Fixtures for the tests that go through the command line."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SANITIZED = "/build/sanitize" in os.environ.get("SIMWEFT", "")
# The sanitizers' builds run about ten times slower.
TIMEOUT_S = 1800 if SANITIZED else 120


class Program:
    """The `simweft` program, run in a folder of the test's own."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def __call__(self, *arguments, status=0):
        """Runs it to its end, and expects the exit status `status` unless that is None."""
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        assert status in (None, done.returncode), f"exit status {done.returncode}: {done.stderr}"
        return done

    def json(self, *arguments, status=0):
        """What it prints with --json."""
        return json.loads(self(*arguments, "--json", status=status).stdout)

    def refuses(self, *arguments):
        """What it says about bad input."""
        return self(*arguments, status=2).stderr

    def start(self, *arguments):
        """Starts it, with pipes on its output and its errors."""
        return subprocess.Popen(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def write(self, name, text):
        """Saves a file in the folder, and returns its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return name

    def query(self, results, sql, *values):
        """The rows that a query gives on a results file in the folder."""
        with closing(sqlite3.connect(self.folder / results)) as database:
            return database.execute(sql, values).fetchall()


@pytest.fixture(scope="session")
def simweft_path():
    """The program that the variable SIMWEFT names, by default that of the release build."""
    path = Path(os.environ.get("SIMWEFT", ROOT / "build/release/bin/simweft")).resolve()
    assert path.is_file(), f"there is no {path}: run scripts/build, or set SIMWEFT"
    return path


@pytest.fixture
def simweft(simweft_path, tmp_path):
    return Program(simweft_path, tmp_path)


@pytest.fixture
def mpirun(simweft, monkeypatch):
    """Starts a command with --mpi on some ranks."""
    # Open MPI leaks in modules that it has unloaded, which no suppression can name.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    if not shutil.which("mpirun") or not (simweft.path.parent.parent / "lib/libsimweft-mpi.so").exists():
        pytest.skip("this build has no MPI")

    def start(ranks, *arguments, command="run"):
        launcher = ["mpirun", "-n", ranks, "--oversubscribe", "--mca", "btl", "self,vader"]
        launcher += ["--mca", "pml", "ob1", "--mca", "oob_tcp_if_include", "lo"]
        launcher += ["--allow-run-as-root"] if os.geteuid() == 0 else []
        return subprocess.Popen(
            map(str, [*launcher, simweft.path, command, *arguments, "--mpi", "--json", "-o", "out.db"]),
            cwd=simweft.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def ended(job, status):
    output, errors = job.communicate(timeout=TIMEOUT_S)
    assert job.returncode == status, errors
    return output, errors
