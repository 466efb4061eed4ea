"""A model joins an RPR federation on a real RTI, beside a federate that knows nothing of Simweft."""

import json
import math
import shutil
import signal
import struct
import uuid

import pytest
from conftest import ROOT, TIMEOUT_S
from players import player
from rtis import build, free_port, needs_rti, needs_server
from stranger import Stranger, dis_tag, geocentric, position_of, spatial, unicode_string
from test_hla import FORMAL, plugin, rti  # noqa: F401 (fixtures)

FOMS = ROOT.parent / "shared/data/fom"
RPR = [FOMS / "rpr2/RPR_FOM_v2.0_1516-2010.xml"]
NETN = [*RPR, FOMS / "netn3/NETN-BASE.xml", FOMS / "netn3/NETN-MRM.xml"]
VEHICLE = "HLAobjectRoot.BaseEntity.PhysicalEntity.Platform.GroundVehicle"
AGGREGATE = "HLAobjectRoot.BaseEntity.AggregateEntity.NETN_Aggregate"
FIRE, DETONATION = "HLAinteractionRoot.WeaponFire", "HLAinteractionRoot.MunitionDetonation"
MRM = "HLAinteractionRoot.MRM_Interaction"

pytestmark = [
    needs_rti,
    needs_server,
    pytest.mark.skipif(not FOMS.is_dir(), reason="the shared FOMs are absent"),
]

# A sentry at a post 1 km north of the origin. It fires at each vehicle that it sees, and a hit destroys it.
SENTRY = """
import json, sys
def record(**fields):
    return {"type": "record", "fields": fields}
km = {"type": "float", "unit": "km"}
aimed = record(target="string")
me = {"name": "sentry", "x": 0, "y": 1, "dead": False}
seen = set()
for request in map(json.loads, sys.stdin):
    reply = {"next": None, "y": []}
    if request["op"] == "init":
        reply["next"] = 0
        reply["inputs"] = {"seen": record(name="string", x=km, y=km), "hit": aimed}
        reply["outputs"] = {"me": record(name="string", x=km, y=km, dead="bool"), "shot": aimed}
    elif request["op"] == "grant":
        reply["y"].append(["me", me])
    elif request["op"] == "stop":
        break
    for port, value in request.get("x", []):
        if port == "hit" and value["target"] == "sentry":
            reply["y"].append(["me", me | {"dead": True}])
        elif port == "seen" and value["name"] not in seen:
            seen.add(value["name"])
            reply["y"].append(["shot", {"target": value["name"]}])
    print(json.dumps(reply), flush=True)
"""

SCENARIO = """
format = 1
run.until = "10 s"

[objects.Vehicle]
x = { type = "float", unit = "m" }
y = { type = "float", unit = "m" }
dead = { type = "bool", default = false }
[interactions.Shot]
target = "string"
[interactions.Hit]
target = "string"

[simulators.sentry]
kind = "process"
command = ["python3", "sentry.py"]
publish.me = { class = "Vehicle", map.id = "name" }
publish.shot.class = "Shot"
subscribe.seen = { class = "Vehicle", map.name = "id" }
subscribe.hit.class = "Hit"

[simulators.range]
kind = "federation"
federation = "drill"
origin = { latitude = 0, longitude = 10 }

receive.others = { class = "GroundVehicle", attributes = ["Spatial", "Marking"], period = "2 s" }
publish.others = { class = "Vehicle", map = { x = "Spatial.east", y = "Spatial.north" } }
receive.hits = { class = "MunitionDetonation", parameters = ["TargetObjectIdentifier"] }
publish.hits = { class = "Hit", map.target = "TargetObjectIdentifier" }

send.shots = { class = "WeaponFire" }
subscribe.shots = { class = "Shot", map.TargetObjectIdentifier = "target" }
send.ours = { class = "GroundVehicle", attributes = ["EntityType", "Spatial", "Marking", "DamageState"] }
[simulators.range.subscribe.ours]
class = "Vehicle"
map.EntityType = { EntityKind = 1, Domain = 1, CountryCode = 120 }
map.Spatial = { east = "x", north = "y" }
map.Marking = "id"
map.DamageState = { from = "dead", values = { false = "NoDamage", true = "Destroyed" } }
"""

# On the equator, 2 km east of the origin, driving north at 10 m/s.
TANK = {
    "Spatial": spatial(geocentric(0, 10 + math.degrees(2000 / 6378137)), (0, 0, 10)),
    "Marking": b"\x01" + b"T-1".ljust(11, b"\0"),
}
# A degree of latitude is 110,574.3 m long at the equator.
POST = geocentric(1000 / 110574.3, 10)
DESTROYED = struct.pack(">i", 3)


@pytest.fixture(scope="session")
def stranger_program(tmp_path_factory):
    return build("tests/simulators/federation/stranger", tmp_path_factory.mktemp("stranger")) / "stranger"


class Drill:
    """The two sides of one federation."""

    def __init__(self, simweft, server, program):
        self.simweft, self.rti, self.program = simweft, server, program
        self.run = self.stranger = None
        simweft.write("sentry.py", SENTRY)
        simweft.write("s.toml", SCENARIO)

    def arguments(self, *settings, modules=RPR):
        settings = [f"rti={self.rti.address}", f"fom={json.dumps(list(map(str, modules)))}", *settings]
        return [
            "run",
            "s.toml",
            *(word for setting in settings for word in ("--set", f"simulators.range.{setting}")),
        ]

    def start(self, *settings, modules=RPR, until="10 s"):
        self.run = self.simweft.start(*self.arguments(*settings, modules=modules), "--until", until, "--json")

    def await_line(self, fragment):
        lines = []
        while not lines or fragment not in lines[-1]:
            lines.append(self.run.stderr.readline())
            assert lines[-1], "".join(lines)
        return lines[-1]

    def join(self, time_type="float64", modules=RPR):
        self.stranger = Stranger([self.program, self.rti.address, "drill", time_type, *modules])
        return self.stranger

    def join_with_tank(self, time_type="float64"):
        stranger = self.join(time_type)
        stranger("publish", VEHICLE, *TANK)
        stranger("publish", DETONATION)
        stranger("subscribe", VEHICLE, "EntityType", "EntityIdentifier", "Spatial", "Marking", "DamageState")
        stranger("subscribe", FIRE, "TargetObjectIdentifier")
        stranger("register", VEHICLE, "tank")
        return stranger

    def end(self, status=0):
        output, errors = self.run.communicate(timeout=TIMEOUT_S)
        assert self.run.returncode == status, errors
        return json.loads(output) | {"errors": errors}

    def seen(self):
        rows = self.simweft.query(
            "s.db", "SELECT time_ns, value FROM trace WHERE port = 'others' AND run = 1 ORDER BY seq"
        )
        return [(time / 1e9, json.loads(value)) for time, value in rows]


@pytest.fixture
def drill(simweft, rti, stranger_program):  # noqa: F811
    made = Drill(simweft, rti, stranger_program)
    yield made
    if made.stranger:
        made.stranger.stop()
    if made.run and made.run.returncode is None:
        made.run.kill()
        made.run.communicate()


def assert_is_sentry(values):
    assert math.dist(position_of(values["Spatial"]), POST) < 0.01
    assert values["Marking"] == b"\x01sentry\0\0\0\0\0"
    assert values["EntityType"] == struct.pack(">BBH4x", 1, 1, 120)
    assert values["EntityIdentifier"].endswith(b"\0\1")


@pytest.mark.parametrize(("time_type", "unit", "second"), [("float64", "s", 1), ("int64", "us", 10**6)])
def test_time_managed(drill, time_type, unit, second):
    stranger = drill.join_with_tank(time_type)
    stranger("manage", second)
    drill.start(f"time={{ type = '{time_type}', unit = '{unit}', delay = '1 s' }}", "start_point=Go")
    drill.await_line("synchronisation point Go")
    stranger("point", "Go")
    stranger.post("update", "tank", 13 * second // 4 if second > 1 else 3.25, dis_tag(3.25), **TANK)
    stranger.post("send", DETONATION, 7 * second, TargetObjectIdentifier=b"sentry\0")
    stranger("advance", 12 * second)
    drill.end()

    born, killed = stranger.all("reflect", "sentry")
    assert (born.time, born.tag) == (1 * second, dis_tag(0))
    assert_is_sentry(born.values)
    assert (killed.time, killed.tag, killed.values) == (8 * second, dis_tag(7), {"DamageState": DESTROYED})
    (shot,) = stranger.all("receive", "WeaponFire")
    assert (shot.time, shot.values) == (4.25 * second, {"TargetObjectIdentifier": b"tank\0"})

    seen = drill.seen()
    assert [time for time, _ in seen] == [3.25, 4, 6, 8, 10]
    for time, tank in seen:
        assert (tank["id"], tank["Marking"], tank["timestamp"]) == (
            "tank",
            "T-1",
            pytest.approx(3.25, abs=1e-5),
        )
        place = [tank["Spatial"][name] for name in ("east", "north", "velocity_north")]
        assert place == pytest.approx([2000, 10 * (time - 3.25), 10], abs=0.01)


def test_receive_order_and_its_replay(drill):
    stranger = drill.join_with_tank()
    drill.start(until="3 s")
    assert_is_sentry(stranger.expect("reflect", "sentry").values)
    stranger.post("update", "tank", **TANK)
    assert stranger.expect("receive", "WeaponFire").values == {"TargetObjectIdentifier": b"tank\0"}
    stranger.post("send", DETONATION, TargetObjectIdentifier=b"sentry\0")
    assert stranger.expect("reflect", "sentry", count=2).values == {"DamageState": DESTROYED}
    stranger.expect("remove", "sentry")
    live = drill.end()
    assert "recording to range.journal" in live["errors"]

    drill.rti.stop()
    replay = drill.arguments("replay=range.journal")
    assert drill.simweft.json(*replay, "--until", "3 s")["digest"] == live["digest"]
    rows = "SELECT time_ns, microstep, source, port, value FROM trace WHERE run = ? ORDER BY seq"
    assert drill.simweft.query("s.db", rows, 1) == drill.simweft.query("s.db", rows, 2)
    assert 'replay it with --until "3 s"' in drill.simweft.refuses(*replay)
    assert (
        drill.simweft.json("run", "s.toml", "--replay", "s.db", "--replay-run", 1)["digest"] == live["digest"]
    )


def test_a_run_without_a_journal_is_not_replayed(drill):
    drill.start("record=false", until="0.1 s")
    drill.end()
    assert "no journal is known" in drill.simweft.refuses("run", "s.toml", "--replay", "s.db")


def test_simweft_registers_the_start_point(drill):
    drill.start("time.delay=1 s", "start_point=Go", "register_point=true")
    assert drill.end()["status"] == "finished"


def test_what_is_hopeless_is_refused_before_the_run(drill):
    refuses = drill.simweft.refuses
    assert "cannot write" in refuses(*drill.arguments("record=no/folder.journal"))
    assert "range cannot save" in refuses(*drill.arguments('wait_for=["nobody"]'), "--checkpoint", "c")
    drill.rti.stop()
    assert "simulators.range.rti: cannot reach the RTI" in refuses(*drill.arguments())
    assert "HLA 4" in refuses(*drill.arguments(f"rti={drill.rti.address.replace('rti:', 'fedpro:')}"))
    assert not [*drill.simweft.folder.glob("*.journal"), *drill.simweft.folder.glob("*.db")]


@pytest.mark.parametrize("way", ["study", "solve", "--rti", "--mpi"])
@pytest.mark.parametrize(
    ("setting", "cause"), [("record=no/folder.journal", "cannot write"), (None, "cannot reach the RTI")]
)
def test_it_is_refused_however_it_is_run(drill, request, way, setting, cause):
    more = """
    [federation.groups]\nall = ["sentry", "range"]
    [parameters]\np = 1
    [measures]\nshots.count = "sentry.shot"
    [study]\nreplications = 2
    [solve]\nvary = "p"\nrange = [1, 2]\ntarget = "shots > 1"
    """
    drill.simweft.write("s.toml", SCENARIO + more)
    _, *arguments = drill.arguments(setting or f"rti=rti://127.0.0.1:{free_port()}")
    drill.simweft("check", *arguments)
    if way == "--mpi":
        job = request.getfixturevalue("mpirun")(2, *arguments, "--set", "simulators.range.rank=1")
        errors = job.communicate(timeout=TIMEOUT_S)[1]
        assert job.returncode == 2, errors
    elif way == "--rti":
        errors = drill.simweft.refuses("run", *arguments, "--rti", drill.rti.address)
    else:
        errors = drill.simweft.refuses(way, *arguments)
    assert errors.count(cause) == 1
    assert not [*drill.simweft.folder.glob("*.journal"), *drill.simweft.folder.glob("*.db")]


@pytest.mark.parametrize("time_type", ["float64", "int64"])
def test_a_slow_federate_gets_the_first_update(drill, time_type):
    stranger = drill.join_with_tank(time_type)
    stranger.process.send_signal(signal.SIGSTOP)
    drill.start(until="1 h")
    drill.await_line("waiting until every federate")
    stranger.process.send_signal(signal.SIGCONT)
    assert_is_sentry(stranger.expect("reflect", "sentry").values)
    # Simweft follows the wall clock, and must not hold back a federate that manages its time.
    stranger("manage", 1)
    stranger("advance", 10**9)


def test_a_federate_that_never_answers_is_left_behind(drill):
    drill.join_with_tank().process.send_signal(signal.SIGSTOP)
    drill.start("timeout=1 s", until="0.1 s")
    assert "going on without a federate" in drill.end()["errors"]


def test_simweft_joins_late_and_asks_for_values(drill):
    stranger = drill.join_with_tank()
    stranger("manage", 1)
    stranger.post("update", "tank", **TANK)
    stranger("advance", 500)
    drill.start("time.delay=1 s", "start_point=Go")
    origin = float(drill.await_line("time 0 is the federation's time").split()[-1])
    assert origin == 500
    drill.await_line("synchronisation point Go")
    stranger("point", "Go")
    stranger("advance", 520)
    drill.end()
    time, tank = drill.seen()[0]
    assert tank["Marking"] == "T-1"
    assert stranger.all("receive", "WeaponFire")[0].time == origin + time + 1


def test_the_other_joins_late_and_is_answered(drill):
    drill.start(until="1 h")
    drill.await_line("recording")
    # Its subscription must come after the sentry's only update, which a first visit shows to be over.
    stranger = drill.join_with_tank()
    stranger.post("update", "tank", **TANK)
    stranger.expect("receive", "WeaponFire")
    stranger("resign")
    stranger.stop()

    stranger = drill.join()
    stranger("subscribe", VEHICLE, "EntityType", "EntityIdentifier", "Spatial", "Marking")
    stranger.expect("discover", "sentry")
    assert stranger.late and not stranger.all("reflect", "sentry")
    stranger("request", "sentry", "EntityType", "EntityIdentifier", "Spatial", "Marking")
    assert_is_sentry(stranger.expect("reflect", "sentry").values)


def test_a_request_under_time_management_is_answered_with_the_latest_values(drill):
    stranger = drill.join_with_tank()
    stranger("manage", 1)
    drill.start("time.delay=1 s", "start_point=Go")
    drill.await_line("synchronisation point Go")
    stranger("point", "Go")
    stranger.post("send", DETONATION, 2, TargetObjectIdentifier=b"sentry\0")
    stranger("advance", 5)
    stranger.heard.clear()
    stranger("request", "sentry", "Marking", "DamageState")
    stranger("advance", 12)
    drill.end()
    assert stranger.state("sentry") == {"Marking": b"\x01sentry\0\0\0\0\0", "DamageState": DESTROYED}
    assert all(5 <= answer.time <= 8 for answer in stranger.all("reflect", "sentry"))


def test_a_federate_of_a_distributed_run_answers_with_the_latest_values(drill):
    ships = [
        [1, "ships", {"id": "one", "x": 1, "name": "Åland"}],
        [2, "ships", {"id": "one", "x": 3}],
    ]
    ports = {"ships": "any"}
    text = 'format = 1\nrun.until = "1000 d"\nrecord.ports = []\nfederation.name = "drill"\n' + FORMAL
    text += player("east", 'publish.ships = { class = "Ship", delay = "1 s" }', outputs=ports, sends=ships)
    text += player("watch", 'subscribe.ships.class = "Ship"', inputs=ports)
    text += '[simulators.busy]\nkind = "devs"\nmodel = "std.Source"\n'
    drill.simweft("fom", drill.simweft.write("s.toml", text), "-o", "f.xml")
    stranger = drill.join("int64", [drill.simweft.folder / "f.xml"])
    stranger("subscribe", "HLAobjectRoot.Ship", "x", "name")
    drill.run = drill.simweft.start("run", "s.toml", "--rti", drill.rti.address)
    assert stranger.expect("reflect", "one", "x", count=2).values["x"] == struct.pack(">d", 3)
    for asked, latest in (("x", struct.pack(">d", 3)), ("name", unicode_string("Åland"))):
        stranger.heard.clear()
        stranger("request", "one", asked)
        assert stranger.expect("reflect", "one").values == {asked: latest}


def test_enumerators_that_the_fom_lacks_do_not_fail_the_run(drill):
    stranger = drill.join_with_tank()
    drill.start(until="1 h")
    stranger.expect("reflect", "sentry")
    marking, place = b"\x63" + TANK["Marking"][1:], b"\x63" + TANK["Spatial"][1:]
    stranger.post("update", "tank", Spatial=place)
    assert "counts as not sent" in drill.await_line("GroundVehicle.Spatial came with the enumerator 99")
    stranger.post("update", "tank", Spatial=TANK["Spatial"], Marking=marking)
    assert "read as `Other`" in drill.await_line("GroundVehicle.Marking came with the enumerator 99")
    stranger.expect("receive", "WeaponFire")


def test_malformed_bytes_fail_the_run(drill):
    stranger = drill.join_with_tank()
    drill.start(until="1 h")
    stranger.expect("reflect", "sentry")
    stranger.post("update", "tank", Spatial=TANK["Spatial"][:20])
    errors = drill.end(status=1)["errors"]
    assert all(part in errors for part in ('"tank"', "GroundVehicle.Spatial", "20 bytes are too few"))


def test_a_dead_rti_fails_the_run(drill):
    stranger = drill.join_with_tank()
    drill.start("timeout=2 s", until="1 h")
    stranger.expect("reflect", "sentry")
    drill.rti.stop()
    assert "the RTI has died" in drill.end(status=1)["errors"]


UNITS = """
format = 1
include = ["scenario.toml"]
links = [{ from = "range.mrm", to = "entities.host" }, { from = "entities.switches", to = "range.mrm" }]

[simulators.range]
kind = "federation"
federation = "drill"
origin = { latitude = 37, longitude = 127 }
send.units = { class = "NETN_Aggregate", attributes = ["Spatial"] }
subscribe.units = { class = "Unit", entities = "red.17.*", map.Spatial = { east = "x", north = "y" } }
mrm = { units = "units", levels = ["battalion", "company", "platoon"] }
"""


def test_netn_mrm_switches_a_unit_of_the_resolution_example(drill):
    shutil.copytree(ROOT / "examples/resolution", drill.simweft.folder, dirs_exist_ok=True)
    drill.simweft.write("s.toml", UNITS)
    stranger = drill.join(modules=NETN)
    stranger("subscribe", AGGREGATE, "UniqueId", "Callsign", "Status", "ParentUnit", "SubunitList", "Spatial")
    stranger("subscribe", f"{MRM}.Response", "EventId", "Status")
    for request in ("Aggregate", "Disaggregate", "Divide"):
        stranger("publish", f"{MRM}.Request.{request}")
    stranger("manage", 1)
    drill.start("time.delay=2 s", "start_point=Go", modules=NETN, until="60 s")
    drill.await_line("synchronisation point Go")
    stranger("point", "Go")
    stranger("advance", 5)
    battalion = stranger.state("red.17.1")["UniqueId"]
    assert battalion == uuid.uuid5(uuid.NAMESPACE_URL, "urn:simweft:red.17.1").bytes

    def ask(request, time, unit=battalion):
        event = uuid.UUID(int=time).bytes
        stranger.heard.clear()
        stranger.post(
            "send",
            f"{MRM}.Request.{request}",
            time,
            EventId=event,
            Federate=unicode_string("Simweft"),
            AggregateUnit=unit,
        )
        stranger("advance", time + 5)
        (response,) = stranger.all("receive", "Response")
        assert response.values["EventId"] == event
        return response.values["Status"] == b"\0\0\0\1"

    def names(verb):
        return [heard.subject for heard in stranger.heard if heard.verb == verb]

    assert ask("Disaggregate", 10)
    companies = names("discover")
    assert companies == [f"red.17.1.{number}" for number in (1, 2, 3, 4)]
    parts = [stranger.state(company) for company in companies]
    assert {part["ParentUnit"] for part in parts} == {battalion}
    assert len({part["Spatial"] for part in parts}) == 4
    whole = stranger.state("red.17.1")
    assert whole["SubunitList"] == b"\0\0\0\4" + b"".join(part["UniqueId"] for part in parts)
    inactive = whole["Status"]

    assert ask("Aggregate", 20)
    assert names("remove") == companies
    whole = stranger.state("red.17.1")
    assert whole["SubunitList"] == bytes(4) and whole["Status"] != inactive

    assert ask("Disaggregate", 30)
    assert len(names("discover")) == 4
    assert not ask("Divide", 40)
    assert not ask("Disaggregate", 50, unit=b"\1" * 16)
    stranger("resign")
    drill.end()
