"""`simweft new`, and the installed package that its project builds against."""

import os
import subprocess

import pytest
from conftest import ROOT, Program


def cmake(*arguments):
    subprocess.run(["cmake", *arguments], check=True)


def test_the_starter_builds_and_runs_against_a_moved_installation(simweft_path, tmp_path):
    cmake("--install", simweft_path.parents[1], "--prefix", tmp_path / "first place")
    prefix = (tmp_path / "first place").rename(tmp_path / "second place")
    simweft = Program(prefix / "bin/simweft", tmp_path)
    assert str(prefix / "lib") in loaded_library(simweft.path)
    for file in prefix.rglob("*.cmake"):
        assert str(ROOT) not in file.read_text()

    simweft("new", "my project")
    project = tmp_path / "my project"
    cmake("-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    cmake("--build", project / "build")
    assert f"Simweft_DIR:PATH={prefix}" in (project / "build/CMakeCache.txt").read_text()

    # An M/D/1 queue at half load: the wait is half of the 5 min of service.
    measures = simweft.json("run", project / "scenario.toml")["measures"]
    assert measures["orders"] == pytest.approx(365 * 144, rel=0.02)
    assert measures["lead_time"] == pytest.approx(450, rel=0.03)


def loaded_library(program):
    lines = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout.splitlines()
    line = next(line for line in lines if "libsimweft" in line)
    return os.path.normpath(line.partition(" => ")[2].rpartition(" (")[0])


def test_nothing_is_written_if_a_file_exists(simweft):
    simweft.write("mine/scenario.toml", "my work")
    (simweft.folder / "mine/models.cpp").symlink_to("elsewhere")
    message = simweft.refuses("new", "mine")
    assert "mine/scenario.toml" in message
    assert "mine/models.cpp" in message
    assert sorted(os.listdir(simweft.folder / "mine")) == ["models.cpp", "scenario.toml"]
    assert (simweft.folder / "mine/scenario.toml").read_text() == "my work"


def test_a_folder_with_other_files_will_do(simweft):
    simweft.write("notes.txt", "my work")
    simweft("new", ".")
    assert sorted(os.listdir(simweft.folder)) == [
        "CMakeLists.txt",
        "models.cpp",
        "notes.txt",
        "scenario.toml",
    ]


def test_a_file_in_the_folder_s_place_is_refused(simweft):
    assert "cannot make the folder" in simweft.refuses("new", simweft.write("taken", "my work"))
