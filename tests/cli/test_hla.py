"""Federates on a real RTI give the result of one process, and fail where it is not to be had."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from conftest import ROOT, TIMEOUT_S
from players import START, player
from random_scenarios import random_scenario, result, shortened, two_probes
from rtis import (
    IS_PORTICO,
    RTI_ROOT,
    Rti,
    await_listener,
    build,
    free_port,
    needs_rti,
    needs_server,
    needs_updates,
)
from scenarios import place

NOWHERE = "rti://127.0.0.1:1"


@pytest.fixture(scope="session")
def plugin(simweft_path, tmp_path_factory):
    """The one that the variable names, or the build's own, or else one built as a user would."""
    own = os.environ.get("SIMWEFT_RTI_PLUGIN", simweft_path.parent.parent / "lib/libsimweft-rti.so")
    return (
        own
        if os.path.exists(own)
        else build("src/hla/plugin", tmp_path_factory.mktemp("rti")) / "libsimweft-rti.so"
    )


@pytest.fixture
def rti(plugin, tmp_path, monkeypatch):
    monkeypatch.setenv("SIMWEFT_RTI_PLUGIN", str(plugin))
    started = Rti(tmp_path, monkeypatch)
    yield started
    started.stop()


@pytest.fixture
def start(simweft, rti):
    """Starts some federates of s.toml, and ends at the test's end those that are left."""
    processes = []

    def federates(*arguments):
        processes.append(simweft.start("run", "s.toml", "--json", "--rti", rti.address, *arguments))
        return processes[-1]

    yield federates
    for process in processes:
        process.kill()
        process.communicate()


def ended(process, status):
    output, errors = process.communicate(timeout=TIMEOUT_S)
    assert process.returncode == status, errors
    return json.loads(output)


def await_line(process, fragment):
    assert any(fragment in line for line in process.stderr), f"it ended without saying {fragment}"


def same_as_alone(simweft, rti, *arguments, status=0):
    alone = result(simweft, simweft.json("run", *arguments, "-o", "out.db", status=status))
    federated = simweft.json("run", *arguments, "-o", "out.db", "--rti", rti.address, status=status)
    assert result(simweft, federated) == alone
    return alone


def test_a_link_without_a_delay_is_refused_before_the_rti_is_asked(simweft):
    text = two_probes(delay="")
    errors = simweft.refuses("run", simweft.write("s.toml", text), "--rti", NOWHERE)
    assert f"""{place(text, '"b.in"')}: the link from a.out to b.in has no delay""" in errors
    assert "give it a `delay`, or put both ends in one of `[federation.groups]`" in errors


@pytest.mark.parametrize(
    ("federation", "arguments", "complaint"),
    [
        ("", ["--only", "a"], "add --rti"),
        ("", ["--rti", NOWHERE, "--only", "c"], 'there is no simulator or group "c"'),
        ("groups.both = ['a', 'b']", ["--rti", NOWHERE, "--only", "a"], "write --only both"),
        ("groups = { x = ['a'], y = ['a'] }", [], "a is in the group `x` already"),
        ("groups.a = ['b']", [], "has the name of a simulator outside it"),
        ("groups.x = ['c']", [], "there is no simulator `c`"),
        ("hosts = ['a']", [], 'there is a federate "a" already'),
        ("advance = 'tra'", [], "tar"),
    ],
)
def test_bad_input_is_refused(simweft, federation, arguments, complaint):
    simweft.write("s.toml", f"{two_probes()}[federation]\n{federation}\n")
    assert complaint in simweft.refuses("run", "s.toml", *arguments)


def test_a_missing_plugin_says_how_to_build_it(simweft, monkeypatch):
    monkeypatch.setenv("SIMWEFT_RTI_PLUGIN", "absent.so")
    assert "SIMWEFT_RTI_ROOT" in simweft.refuses(
        "run", simweft.write("s.toml", two_probes()), "--rti", NOWHERE
    )


@needs_server
def test_an_rti_that_cannot_be_reached_is_refused(simweft, rti):
    rti.stop()
    errors = simweft.refuses("run", simweft.write("s.toml", two_probes()), "--rti", rti.address)
    assert f"cannot reach the RTI at {rti.address}" in errors
    assert not (simweft.folder / "s.db").exists()


@needs_rti
@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMWEFT_SEEDS", "4"))))
def test_four_federates_give_the_result_of_one_process(simweft, rti, start, seed):
    alone = same_as_alone(simweft, rti, simweft.write("s.toml", random_scenario(seed, 4, least_delay=1)))
    assert alone["rows"]
    if rti.server:
        first, *others = [start("--only", f"s{number}", "-o", "out.db") for number in range(4)]
        assert result(simweft, ended(first, 0)) == alone
        assert [ended(other, 0)["digest"] for other in others] == [alone["digest"]] * 3


@needs_rti
@pytest.mark.skipif(IS_PORTICO, reason="Portico's NMR grants the wrong time")
def test_two_federates_advance_by_nmr(simweft, rti):
    same_as_alone(simweft, rti, simweft.write("s.toml", two_probes()), "--set", "federation.advance=nmr")


@needs_rti
def test_a_simulator_s_failure_is_that_of_one_process(simweft, rti):
    failed = same_as_alone(
        simweft, rti, simweft.write("s.toml", two_probes(second="fail_at_s = 5")), status=1
    )
    assert "the pump broke" in failed["error"]


@needs_rti
def test_the_wargame_runs_as_two_federates(simweft, rti):
    same_as_alone(simweft, rti, *shortened(ROOT / "examples/wargame/scenario.toml"))


FORMAL = """
[objects.Ship]
x = { type = "float", unit = "m" }
name = { type = "string", default = "" }
[interactions.Hail]
text = "string"
"""


@needs_rti
@needs_updates
def test_objects_are_registered_updated_and_removed(simweft, rti):
    ships = [
        [1, "ships", {"id": "one", "x": 1}],
        [1, "ships", {"id": "HLA ö", "x": 2, "name": "Åland"}],
        [2, "ships", {"id": "one", "x": 3}],
        [2, "ships", {"id": "one", "x": 3}],
        [2, "hails", {"text": "ahoy"}],
        [3, "ships", {"id": "one", "removed": True}],
        [5, "ships", {"id": "one", "x": 4}],
    ]
    keys = (
        'publish.ships = { class = "Ship", delay = "1 s" }\npublish.hails = { class = "Hail", delay = "1 s" }'
    )
    outputs = {"ships": "any", "hails": "any"}
    watch = 'subscribe.ships.class = "Ship"\nsubscribe.hails.class = "Hail"'
    parts = [player(name, keys, outputs=outputs, sends=ships) for name in ("east", "west")]
    simweft.write("s.toml", START + FORMAL + "".join(parts) + player("watch", watch, inputs=outputs))
    assert any(
        "Åland" in str(row) for row in same_as_alone(simweft, rti, "s.toml")["rows"] if row[3] == "watch"
    )


@needs_server
def test_federates_start_apart_in_any_order(simweft, start):
    alone = result(simweft, simweft.json("run", simweft.write("s.toml", two_probes()), "-o", "out.db"))
    late = start("--only", "b", "-o", "out.db")
    await_line(late, "waiting for a to join")
    other = ended(start("--only", "a"), 0)
    assert result(simweft, ended(late, 0)) == alone
    assert (other["run"], other["digest"], other["measures"]) == (None, alone["digest"], alone["measures"])
    assert not (simweft.folder / "s.db").exists()


@pytest.fixture
def stuck(simweft, start):
    """The federates a and b of a run in which b's simulator hangs, and a says that it waits for that."""
    simweft.write("s.toml", two_probes(second="hang_at_s = 5") + '[federation]\ntimeout = "2 s"\n')
    federates = start("--only", "a"), start("--only", "b")
    await_line(federates[1], "hanging as")
    assert any(line.endswith("waiting for b\n") for line in federates[0].stderr)
    return federates


@needs_server
def test_a_killed_federate_fails_the_run_and_does_not_block_the_next(simweft, rti, stuck):
    stuck[1].kill()
    assert "b" in (error := ended(stuck[0], 1)["error"]).split() and "has died" in error
    assert simweft.query("s.db", "SELECT status FROM runs") == [("failed",)]
    same_as_alone(simweft, rti, simweft.write("s.toml", random_scenario(1, least_delay=1)))


@needs_server
def test_a_federation_whose_federates_were_all_killed_does_not_block_the_next(simweft, rti, stuck):
    for federate in stuck:
        federate.send_signal(signal.SIGSTOP)
    for federate in stuck:
        federate.kill()
    same_as_alone(simweft, rti, simweft.write("s.toml", two_probes('unit = "km"')))


@needs_server
def test_a_killed_rti_fails_every_federate(rti, stuck):
    rti.stop()
    for federate in stuck:
        assert "the RTI has died" in ended(federate, 1)["error"]


@needs_server
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_silent_rti_fails_the_federates_of_one_process(simweft, rti, start, blow):
    simweft.write("s.toml", two_probes(second="hang_at_s = 5") + '[federation]\ntimeout = "1 s"\n')
    both = start()
    await_line(both, "hanging as")
    rti.server.send_signal(blow)
    assert "the RTI has died" in ended(both, 1)["error"]


@needs_server
def test_an_interruption_stops_every_federate(stuck):
    stuck[0].send_signal(signal.SIGINT)
    assert [ended(federate, 130)["status"] for federate in stuck] == ["interrupted"] * 2


@needs_server
def test_a_second_run_does_not_disturb_one_of_the_same_name(start, stuck):
    assert "another `federation.name`" in start().communicate(timeout=TIMEOUT_S)[1]
    assert [federate.poll() for federate in stuck] == [None, None]


@needs_server
@pytest.mark.usefixtures("rti")
def test_federates_run_in_two_network_namespaces(simweft):
    if not shutil.which("ip") or subprocess.run(["unshare", "--net", "true"], check=False).returncode != 0:
        pytest.skip("network namespaces cannot be made here")
    holders = [
        subprocess.Popen(["unshare", "--net", "sh", "-c", "echo; exec cat"], stdin=-1, stdout=-1)
        for _ in "ab"
    ]
    inside = [
        ["nsenter", f"--net=/proc/{holder.pid}/ns/net"] for holder in holders if holder.stdout.readline()
    ]
    pair = ["ip", "link", "add", "wire", "type", "veth", "peer", "name", "wire", "netns", str(holders[1].pid)]
    try:
        if subprocess.run(inside[0] + pair, check=False).returncode != 0:
            pytest.skip("this kernel has no veth devices")
        for number, enter in enumerate(inside, 1):
            script = f"ip addr add 10.0.0.{number}/24 dev wire && ip link set wire up && ip link set lo up"
            subprocess.run([*enter, "sh", "-c", script], check=True)
        port = free_port()
        holders.append(subprocess.Popen([*inside[0], RTI_ROOT / "bin/rtinode", "-i", f"10.0.0.1:{port}"]))
        await_listener(holders[-1], port)
        alone = simweft.json(
            "run", simweft.write("s.toml", random_scenario(7, 4, least_delay=1)), "-o", "out.db"
        )
        command = [simweft.path, "run", "s.toml", "--json", "--rti", f"rti://10.0.0.1:{port}", "--only"]
        for enter, more in zip(inside, (["s0,s2"], ["s1,s3", "-o", "out.db"]), strict=True):
            holders.append(subprocess.Popen(enter + command + more, cwd=simweft.folder, stdout=-1, stderr=-1))
        assert result(simweft, ended(holders[-1], 0)) == result(simweft, alone)
        assert ended(holders[-2], 0)["digest"] == alone["digest"]
    finally:
        for process in holders:
            process.kill()
            process.communicate()


HIERARCHY = """
[objects.Unit]
men = { type = "int", aggregate = "sum" }
[entities]
class = "Unit"
file = "units.csv"
levels = ["company", "platoon"]
delay = "1 s"
"""


@pytest.fixture(scope="session")
def host_program(tmp_path_factory):
    return build("tests/hla/host", tmp_path_factory.mktemp("host")) / "host"


def with_host(simweft, rti, host_program, scenario, unit_class, requests):
    """Runs a scenario with a host that asks for switches, and returns the lines that the host prints."""
    simweft("fom", *scenario, "-o", "fom.xml")
    command = [host_program, rti.address, "drill", "fom.xml", unit_class, *map(str, requests)]
    with subprocess.Popen(command, cwd=simweft.folder, stdout=subprocess.PIPE, text=True) as host:
        try:
            assert host.stdout.readline() == "joined\n"
            federation = ["--set", "federation.name=drill", "--set", "federation.hosts=['host']"]
            simweft("run", *scenario, *federation, "--rti", rti.address, "-o", "out.db")
            return host.communicate(timeout=TIMEOUT_S)[0].splitlines()
        finally:
            host.kill()


def switches(simweft):
    rows = simweft.query("out.db", "SELECT time_ns, value FROM trace WHERE port = 'switches' ORDER BY seq")
    return [(time / 1e9, json.loads(value)) for time, value in rows]


@needs_server
def test_a_host_federate_asks_for_switches_and_is_answered(simweft, rti, host_program):
    simweft.write("units.csv", "id,parent,men\nc,,\np1,c,30\np2,c,20\n")
    screen = player(
        "screen", 'subscribe.units = { class = "Unit", level = "company" }', inputs={"units": "any"}
    )
    requests = ["c", "company", 0, "c", "platoon", 41_500_000_000, "nobody", "platoon", 50 * 10**9]
    lines = with_host(
        simweft, rti, host_program, [simweft.write("s.toml", START + HIERARCHY + screen)], "Unit", requests
    )
    assert lines == [
        "object c",
        "response 1 accepted",
        "response 2 accepted",
        "response 3 refused nobody: there is no such entity",
    ]
    assert [(time, record["level"]) for time, record in switches(simweft)] == [
        (0, "company"),
        (42, "platoon"),
        (50, "platoon"),
    ]


@needs_rti
def test_formal_data_without_a_delay_is_refused(simweft, rti):
    simweft.write("units.csv", "id,parent,men\nc,,\np1,c,30\n")
    screen = player(
        "screen", 'subscribe.units = { class = "Unit", level = "company" }', inputs={"units": "any"}
    )
    simweft.write("s.toml", START + HIERARCHY.replace('delay = "1 s"', "") + screen)
    assert "give the binding or `[entities]` a `delay`" in simweft.refuses(
        "run", "s.toml", "--rti", rti.address
    )


@needs_rti
@pytest.mark.parametrize("command", ["study", "solve"])
def test_an_analysis_gives_the_numbers_of_one_process(simweft, rti, command):
    text = """
    format = 1
    run.until = "6 s"
    parameters.interval = "1 s"
    simulators.a = { kind = "devs", model = "std.Source", params.interval = "$interval" }
    simulators.b = { kind = "devs", model = "std.Channel", params = { delay = "1 s", loss = 0.01 } }
    links = [{ from = "a.out", to = "b.in", delay = "1 s" }]
    measures.passed = { count = "b.out" }
    study.replications = 3
    solve = { vary = "interval", range = ["0.5 s", "4 s"], target = "passed <= 2.5", tolerance = 0.3 }
    """
    alone = simweft.json(command, simweft.write("s.toml", text), "-o", "alone.db")
    assert simweft.json(command, "s.toml", "--rti", rti.address, "--threads", 2) == alone


FRONT = shortened(ROOT / "examples/resolution/scenario.toml", share=60)


@needs_rti
@needs_updates
def test_the_resolution_example_runs_as_federates(simweft, rti):
    same_as_alone(simweft, rti, *FRONT)


@needs_server
def test_the_resolution_example_takes_a_switch_from_a_host(simweft, rti, host_program):
    lines = with_host(simweft, rti, host_program, FRONT, "Unit", ["red.17.1.1", "platoon", 90 * 10**9])
    assert lines[-1] == "response 1 accepted"
    asked = [
        (time, record["verdict"]) for time, record in switches(simweft) if record["by"] == "federation #1"
    ]
    assert asked == [(90, "done")]
    assert "object red.17.1@theatre.publish.situation" in lines
    assert simweft.json("run", *FRONT)["measures"]["platoon_updates"] == 0
    assert simweft.query("out.db", "SELECT value > 0 FROM measures WHERE name = 'platoon_updates'") == [(1,)]
