"""What the tests of FMUs share."""

import zipfile

from scenarios import scenario

IMPACTS = [0.451523641, 1.083656738, 1.526149907]
EXCHANGE = 'interface = "model-exchange"\n'


def fmu(name, file, step, more=""):
    """The table of a simulator of kind `fmu`."""
    return f'[simulators.{name}]\nkind = "fmu"\nfile = "{file}"\nstep = "{step}"\n{more}\n'


def sample(simweft, version=3):
    """The FMU that is built with the unit tests."""
    return simweft.path.parent.parent / f"tests/sample{version}.fmu"


def altered(simweft, replace=(), add=(), without=None, version=3):
    """Saves a copy of the sample with other words in its description, or other entries."""
    with (
        zipfile.ZipFile(sample(simweft, version)) as source,
        zipfile.ZipFile(simweft.folder / "a.fmu", "w") as copy,
    ):
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(".xml"):
                for old, new in dict(replace).items():
                    assert old.encode() in content
                    content = content.replace(old.encode(), new.encode())
            if not (without and name.startswith(without)) and name not in dict(add):
                copy.writestr(name, content)
        for name, content in dict(add).items():
            copy.writestr(name, content)
    return "a.fmu"


def run(simweft, *parts, until, status=0):
    """Runs a scenario into s.db, and returns the finished program."""
    return simweft("run", simweft.write("s.toml", scenario(*parts, until=until)), "--json", status=status)


def series(simweft, port, source="m"):
    """The (seconds, value) pairs of a port in the latest run."""
    return simweft.query(
        "s.db",
        "select time_ns / 1e9, value from trace where run = (select max(run) from runs) "
        "and source = ? and port = ? order by seq",
        source,
        port,
    )
