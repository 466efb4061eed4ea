"""The wargame and its radio network: the two experiments, the search, and each simulator alone."""

import math

import pytest
from conftest import ROOT

SCENARIO = ROOT / "examples/wargame/scenario.toml"
NETWORK = SCENARIO.with_name("network.toml")
LINK_BUDGET_W = 0.0587


@pytest.fixture(params=["radio", "ns3"])
def comms(request, simweft_path):
    if request.param == "ns3" and not simweft_path.with_name("simweft-ns3").exists():
        pytest.skip("ns-3 is not installed")
    return request.param


def sets(*changes):
    return [word for change in changes for word in ("--set", change)]


def study(simweft, replications, *changes):
    points = simweft.json("study", SCENARIO, "--replications", replications, *sets(*changes))["points"]
    return [point["measures"] for point in points]


def measures(simweft, scenario, *changes):
    return simweft.json("run", scenario, *sets("record.ports=[]", *changes))["measures"]


def test_the_wargame_alone_overrates_the_artillery(simweft, comms):
    [ideal] = study(simweft, 8, "tx_power=0.08 W", "comms=ideal")
    [real] = study(simweft, 8, "tx_power=0.08 W", f"comms={comms}")
    assert ideal["enemy_survival_6000s"]["high"] < real["enemy_survival_6000s"]["low"]
    early, late = (
        real[name]["mean"] - ideal[name]["mean"] for name in ("enemy_survival_6000s", "enemy_survival")
    )
    assert abs(late) < early / 2
    assert real["delay"]["low"] > 10


def test_losses_begin_late_where_the_scouts_are_out_of_reach(simweft, comms):
    weak, enough, strong = study(simweft, 3, f"comms={comms}")
    assert 3000 < weak["first_enemy_loss"]["mean"] < 3300
    for point in (enough, strong):
        assert 280 < point["first_enemy_loss"]["mean"] < 400
        assert point["delivery_ratio"]["mean"] > weak["delivery_ratio"]["mean"] + 0.1
        assert point["enemy_survival_6000s"]["mean"] < weak["enemy_survival_6000s"]["mean"]


def test_the_power_that_is_needed_follows_the_geometry(simweft):
    """With the command post 1 km nearer, 0.04 W is enough, and with lower antennas 0.08 W is not."""
    units = SCENARIO.with_name("units.csv").read_text().replace("post,20,-4200", "post,20,-3200")
    nearer = simweft.folder / simweft.write("units.csv", units)
    early = measures(simweft, SCENARIO, "tx_power=0.04 W", f"simulators.war.params.units={nearer}")
    late = measures(simweft, SCENARIO, "simulators.net.params.link.antenna_height=2.5 m")
    assert early["first_enemy_loss"] < 400
    assert late["first_enemy_loss"] > 3000


def test_close_combat_begins_at_about_6000_s(simweft):
    rifles = 'measures.rifles={ first_time = "war.losses", match = { weapon = "rifle" } }'
    assert measures(simweft, SCENARIO, rifles)["rifles"] == pytest.approx(6000, abs=200)


def test_the_search_finds_the_link_budget(simweft):
    answer = simweft.json("solve", SCENARIO)
    assert answer["unit"] == "W"
    assert answer["value"] == pytest.approx(LINK_BUDGET_W, rel=0.05)
    assert answer["runs"] <= 400


def test_threads_change_nothing(simweft, comms):
    run = ("run", SCENARIO, "--until", "1 h", *sets(f"comms={comms}", "record.ports=[]"))
    assert simweft.json(*run, "--threads", 1)["digest"] == simweft.json(*run, "--threads", 2)["digest"]


def test_pure_aloha_carries_its_known_throughput(simweft):
    load, messages = 0.5, 40_000
    found = measures(
        simweft,
        NETWORK,
        "access=aloha",
        f"interval={1 / load} s",
        f"run.until={messages / load} s",
        "simulators.traffic.params.stations=1000",
        'simulators.net.params.procedure={ access = "aloha", retries = 0, preamble = "0 s" }',
    )
    # Collisions take messages in twos and threes, so the standard error is about 0.0015.
    assert load * found["delivery_ratio"] == pytest.approx(load * math.exp(-2 * load), abs=0.005)


def test_the_network_alone_does_better_when_it_listens_first(simweft, comms):
    csma, aloha = (measures(simweft, NETWORK, f"comms={comms}", f"access={way}") for way in ("csma", "aloha"))
    # A carrier goes unnoticed during its preamble, so a few messages are lost even so.
    assert aloha["delivery_ratio"] < 0.8 < 0.9 < csma["delivery_ratio"]
    assert aloha["attempts"] > csma["attempts"]


def test_asking_for_ns3_without_it_says_how_to_get_it(simweft, simweft_path, monkeypatch):
    """A copy of the library, away from the programs that were built with it."""
    library = (simweft_path.parent.parent / "lib/libsimweft.so").resolve()
    copy = simweft.folder / "alone/lib" / library.name
    copy.parent.mkdir(parents=True)
    copy.write_bytes(library.read_bytes())
    monkeypatch.setenv("LD_PRELOAD", str(copy))
    monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0")
    monkeypatch.setenv("PATH", str(simweft.folder))
    assert "apt-get install libns3-dev" in simweft.refuses("check", SCENARIO, "--set", "comms=ns3")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("a,,red,atackers,1,0,0,,,", ['"a"', "did you mean `attackers`"]),
        ("a,rde,,attackers,1,0,0,,,", ["`parent`", "did you mean `red`"]),
        ("a,a,red,attackers,1,0,0,,,", ["cycle"]),
        ("red,,red,attackers,1,0,0,,,", ["twice"]),
        ("a,,,attackers,1,0,0,,,", ["`side`"]),
        ("a,red,,attackers,-1,0,0,,,", ["`strength`"]),
        ("a,red,,attackers,1,,0,,,", ["`x` and `y`"]),
        ("a,red,,attackers,1,2e30,0,,,", ["100,000 km"]),
        ("a,red,,post,1,0,0,5,,", ["no `speed`"]),
        ("a,red,,scouts,1,0,0,,red.1,", ["no guns"]),
        ("a,red,,scouts,1,0,0,,blue.post,", ["other side"]),
        ("a,,green,scouts,1,0,0,,,", ["units.csv:", "green"]),
    ],
)
def test_a_fault_in_the_order_of_battle_is_named(simweft, row, words):
    units = simweft.write("units.csv", SCENARIO.with_name("units.csv").read_text() + row + "\n")
    text = simweft.refuses(
        "check", SCENARIO, "--set", f"simulators.war.params.units={simweft.folder / units}"
    )
    assert all(word in text for word in words), text


def test_faults_in_the_order_of_battle_are_listed_at_once(simweft):
    rows = [
        "id,parent,side,type,strength,x,y",
        "a,nobody,,,,,",
        "sound,a,,attackers,1,0,0",
        "b,b,,attackers,1,0,0",
        "c,,red,atackers,1,0,0",
        "d,,red,attackers,-1,0,0",
    ]
    units = simweft.folder / simweft.write("units.csv", "\n".join(rows))
    text = simweft.refuses("check", SCENARIO, "--set", f"simulators.war.params.units={units}")
    assert [line.split(":")[1] for line in text.splitlines()] == ["2", "4", "5", "6"], text
