"""Each way to install runs the lead example outside the checkout, and takes nothing from the build tree."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, Program

SHORT = "--until", "600 s"


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def tree(simweft_path):
    return simweft_path.parents[1]


@pytest.fixture(scope="module")
def digest(simweft_path, tmp_path_factory):
    built = Program(simweft_path, tmp_path_factory.mktemp("built"))
    return built.json("run", ROOT / "examples/wargame/scenario.toml", *SHORT)["digest"]


@pytest.fixture
def works(tree, digest, tmp_path, monkeypatch):
    """Checks an installation, and gives its command."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.delenv("SIMWEFT_RTI_PLUGIN", raising=False)

    def check(prefix, command=None):
        simweft = Program(command or prefix / "bin/simweft", tmp_path)
        examples = prefix / "share/simweft/examples"
        assert simweft.json("run", examples / "wargame/scenario.toml", *SHORT)["digest"] == digest
        if (prefix / "bin/simweft-ns3").exists():
            simweft("run", examples / "wargame/scenario.toml", "--until", "60 s", "--set", "comms=ns3")
        fmu = shutil.copy(tree / "examples/ship/torpedo.fmu", tmp_path)
        isolated = f'simulators.it = {{ kind = "fmu", file = "{fmu}", step = "1 s", isolate = true }}'
        simweft("run", simweft.write("fmu.toml", f'format = 1\nrun.until = "2 s"\n{isolated}'))
        assert (prefix / "share/simweft/rti-plugin/CMakeLists.txt").exists()
        for file in [*prefix.glob("bin/simweft*"), *prefix.glob("lib/*.so*"), *prefix.glob("*.so")]:
            assert str(ROOT) not in call("readelf", "--dynamic", file).replace(str(file), "")
        return simweft

    return check


def test_cmake_install(tree, tmp_path, works):
    call("cmake", "--install", tree, "--prefix", tmp_path / "first")
    works((tmp_path / "first").rename(tmp_path / "moved"))


def install_under(root, package):
    """With a database of its own, which knows nothing of the libraries that the package depends on."""
    (root / "var/lib/dpkg").mkdir(parents=True, exist_ok=True)
    forced = "--force-depends,not-root,bad-path"
    call("dpkg", f"--root={root}", f"--log={root}/dpkg.log", forced, "--install", package)


def test_debian_packages(tree, tmp_path, works):
    if not all(map(shutil.which, ["dpkg-shlibdeps", "file"])):
        pytest.skip("dpkg-dev is not installed")
    call("cpack", "-B", tmp_path / "packages", cwd=tree)
    packages = {file.name.partition("_")[0]: file for file in (tmp_path / "packages").glob("*.deb")}
    core = packages.pop("simweft")
    depends = call("dpkg-deb", "--field", core, "Depends")
    assert "libudunits2" in depends
    assert "mpi" not in depends
    assert "ns3" not in depends
    install_under(tmp_path / "root", core)
    prefix = tmp_path / "root/usr"
    simweft = works(prefix)
    assert not list(prefix.rglob("simweft-ns3"))

    wargame = prefix / "share/simweft/examples/wargame/scenario.toml"
    assert "libopenmpi-dev" in simweft.refuses("run", wargame, "--mpi")
    assert "libns3-dev" in simweft.refuses("run", wargame, "--set", "comms=ns3")
    assert "SIMWEFT_RTI_ROOT" in simweft.refuses("run", wargame, "--rti", "thread://")

    for package in packages.values():
        assert "simweft (= " in call("dpkg-deb", "--field", package, "Depends")
        install_under(tmp_path / "root", package)
    for part in ("bin/simweft-ns3", "lib/libsimweft-mpi.so"):
        assert (prefix / part).exists() == (tree / part).exists()
    works(prefix)


def works_from_pip(source, folder, works, digest, *options):
    call(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin/python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *options, source)
    (package,) = folder.glob("lib/*/site-packages/simweft")
    assert (package / "py.typed").exists()
    assert not list(package.rglob("simweft-ns3"))
    assert list(package.glob("lib/cmake/Simweft/SimweftTargets-*.cmake"))
    simweft = works(package, folder / "bin/simweft")
    simweft("run", package / "share/simweft/examples/python/scenario.toml")
    code = "import simweft as s; print(s.load(s.EXAMPLES / 'wargame/scenario.toml').run(until=600).digest)"
    assert call(python, "-c", code, cwd=folder).strip() == digest


def test_the_wheel(tree, tmp_path, works, digest):
    wheels = list(tree.glob("wheel/*.whl"))
    if not wheels:
        pytest.skip("there is no wheel: run scripts/test")
    works_from_pip(wheels[0], tmp_path / "venv", works, digest, "--no-index")


@pytest.mark.skipif("SIMWEFT_TEST_GIT" not in os.environ, reason="it builds all anew: set SIMWEFT_TEST_GIT")
def test_pip_from_a_git_url(tmp_path, works, digest):
    works_from_pip(f"git+{ROOT.as_uri()}", tmp_path / "venv", works, digest)


def test_the_optional_parts_can_be_switched_off(tmp_path):
    switches = [f"-DSIMWEFT_{part}=OFF" for part in ("MPI", "NS3", "TESTS")]
    call(
        "cmake",
        "-S",
        ROOT,
        "-B",
        tmp_path,
        "-G",
        "Ninja",
        *switches,
        env=os.environ | {"SIMWEFT_RTI_ROOT": ""},
    )
    commands = call("ninja", "-C", tmp_path, "-t", "commands")
    assert "-o bin/simweft " in commands
    assert [word for word in ("openmpi", "libmpi", "libns3", "1516e") if word in commands] == []


def test_a_plugin_of_another_version_is_refused(tree, simweft):
    prefix = simweft.folder / "prefix"
    call("cmake", "--install", tree, "--prefix", prefix, "--component", "core")
    version = simweft("--version").stdout.split()[1]
    header = prefix / "include/simweft/core/version.hpp"
    header.write_text(header.read_text().replace(version, "9.8.7"))
    source = "#include <simweft/devs/registry.hpp>\nSIMWEFT_PLUGIN(registry) { throw &registry; }"
    simweft.write("old.cpp", source)
    call(
        "c++",
        "-std=c++20",
        "-shared",
        "-fPIC",
        "-Iprefix/include",
        "old.cpp",
        "-o",
        "old.so",
        cwd=simweft.folder,
    )
    refusal = simweft.refuses("describe", "--plugin", "old.so")
    assert "was built for Simweft 9.8.7" in refusal
    assert f"build it against Simweft {version}" in refusal
