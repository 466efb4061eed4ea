"""The kind `fmu`, on the sample FMU."""

import json
import struct
import subprocess

import pytest
from fmus import EXCHANGE, IMPACTS, altered, fmu, run, sample, series
from scenarios import link, place, scenario

# Those in which the FMU's events are seen at their own times, then all.
EVENT_MODES = [(3, ""), (2, EXCHANGE), (3, EXCHANGE)]
MODES = [(2, ""), *EVENT_MODES]


def weightless(params=""):
    return f"params = {{ world.g = 0{params and ', '}{params} }}\n"


def refusal(simweft, file, more=""):
    return simweft.refuses("check", simweft.write("s.toml", scenario(fmu("m", file, "1 s", more))))


@pytest.mark.parametrize(("version", "mode"), MODES)
def test_outputs_come_at_0_and_after_each_step(simweft, version, mode):
    params = 'params = { h = "0.1 km", "world.g" = 2, lift = "100 cm/s2" }\nexpose = ["greeting", "der(v)"]'
    run(simweft, fmu("m", sample(simweft, version), "0.3 s", mode + params), until="0.95 s")
    assert series(simweft, "h") == [(t, pytest.approx(100 - t * t / 2)) for t in (0, 0.3, 0.6, 0.9)]
    assert series(simweft, "greeting")[0] == (0, "hello")
    assert series(simweft, "der(v)")[0] == (0, -1)


@pytest.mark.parametrize(("version", "mode"), EVENT_MODES)
def test_a_counter_jumps_at_whole_seconds(simweft, version, mode):
    run(simweft, fmu("m", sample(simweft, version), "0.7 s", mode + weightless()), until="8 s")
    times = sorted({k * 7 / 10 for k in range(12)} | set(range(9)))
    assert series(simweft, "counter") == [(t, int(t)) for t in times]


@pytest.mark.parametrize(("version", "mode"), EVENT_MODES)
def test_impacts_are_recorded_at_their_own_times(simweft, version, mode):
    run(simweft, fmu("m", sample(simweft, version), "0.4 s", mode), until="1.6 s")
    assert [t for t, h in series(simweft, "h") if h < 1e-6] == pytest.approx(IMPACTS, abs=1e-6)


def test_an_fmu_with_a_fixed_step_gets_whole_steps_only(simweft):
    file = altered(simweft, {'VariableCommunicationStepSize="true"': 'VariableCommunicationStepSize="false"'})
    run(simweft, fmu("m", file, "0.7 s"), until="2 s")
    assert series(simweft, "counter") == [(0, 0), (0.7, 0), (1.4, 1)]


def test_events_can_be_left_to_the_fmu(simweft):
    run(simweft, fmu("m", sample(simweft), "0.7 s", "events = false"), until="2 s")
    assert series(simweft, "counter") == [(0, 0), (0.7, 0), (1.4, 1)]
    assert "cannot do without events" in refusal(simweft, sample(simweft), EXCHANGE + "events = false")


@pytest.mark.parametrize("isolate", ["", "isolate = true"])
@pytest.mark.parametrize(("version", "mode"), MODES)
def test_an_error_gives_one_message_and_keeps_earlier_results(simweft, version, mode, isolate):
    keys = mode + weightless('trouble_from = "3 s"') + isolate
    done = run(simweft, fmu("m", sample(simweft, version), "0.4 s", keys), until="9 s", status=1)
    assert json.loads(done.stdout)["status"] == "failed"
    assert done.stderr.count("the ball has burst") == 1
    assert sum(line.startswith("m") for line in done.stderr.splitlines()) == 1
    assert 2.8 <= series(simweft, "h")[-1][0] <= 3.2


@pytest.mark.parametrize("version", [2, 3])
def test_an_error_after_the_end_does_not_count(simweft, version):
    run(simweft, fmu("m", sample(simweft, version), "1 s", weightless("trouble_from = 3")), until="3 s")


@pytest.mark.parametrize("version", [2, 3])
def test_a_crash_of_an_isolated_fmu_fails_the_run(simweft, version):
    keys = weightless('trouble = "crash", trouble_from = 3') + "isolate = true"
    done = run(simweft, fmu("ball", sample(simweft, version), "1 s", keys), until="9 s", status=1)
    assert "ball" in done.stderr and "signal 9" in done.stderr
    assert [t for t, _ in series(simweft, "h", "ball")] == [0, 1, 2, 3]


def test_one_that_loads_once_in_a_process_is_isolated(simweft):
    file = altered(simweft, {"<CoSimulation": '<CoSimulation canBeInstantiatedOnlyOncePerProcess="true"'})
    run(simweft, fmu("m", file, "1 s", weightless("trouble = 2, trouble_from = 1")), until="9 s", status=1)
    assert "must be isolated" in refusal(simweft, file, "isolate = false")


@pytest.mark.parametrize(("version", "mode"), EVENT_MODES)
def test_endless_events_end_as_a_loop(simweft, version, mode):
    keys = mode + weightless('trouble = "endless", trouble_from = 2')
    done = run(simweft, fmu("ball", sample(simweft, version), "0.7 s", keys), until="9 s", status=1)
    assert all(word in done.stderr for word in ("ball", "2 s", "microstep"))
    assert series(simweft, "counter", "ball")[-1] == (1.4, 1)


@pytest.mark.parametrize("version", [2, 3])
def test_a_ball_that_never_rests_ends_the_run(simweft, version):
    done = run(simweft, fmu("ball", sample(simweft, version), "1 s", EXCHANGE), until="9 s", status=1)
    assert "ball at " in done.stderr and "events" in done.stderr
    assert series(simweft, "h", "ball")[-1][0] == pytest.approx(IMPACTS[0] * 1.7 / 0.3, abs=1e-3)


@pytest.mark.parametrize("version", [2, 3])
def test_a_ball_that_hardly_rebounds_does_not_fall_through_its_floor(simweft, version):
    keys = EXCHANGE + 'params = { trouble = "dull", trouble_from = 0 }'
    done = run(simweft, fmu("ball", sample(simweft, version), "0.1 s", keys), until="1 s", status=1)
    assert "ever faster" in done.stderr
    assert min(height for _, height in series(simweft, "h", "ball")) > -1e-6


@pytest.mark.parametrize(("version", "mode"), MODES)
def test_an_fmu_may_end_its_own_simulation(simweft, version, mode):
    keys = mode + weightless('trouble = "terminate", trouble_from = 2')
    done = run(simweft, fmu("m", sample(simweft, version), "1 s", keys), until="9 s")
    assert "ended its simulation at 2 s" in done.stderr
    assert series(simweft, "h")[-1][0] == 2


@pytest.mark.parametrize(("version", "mode"), MODES)
def test_instances_feed_each_other_alike_wherever_they_run(simweft, version, mode):
    file = sample(simweft, version)
    parts = [
        fmu("a", file, "0.25 s", mode + 'params = { h = 100 }\nexpose = ["der(v)"]\nisolate = "$apart"'),
        fmu("b", file, "0.25 s", mode + "params = { h = 100, world.g = 1 }"),
        link("a.der(v)", "b.lift"),
    ]
    name = simweft.write("s.toml", scenario(*parts, until="2 s", top="parameters.apart = false"))
    digests = {
        simweft.json("run", name, *more)["digest"] for more in ([], ["--set", "apart=true"], ["--threads", 2])
    }
    assert len(digests) == 1
    assert series(simweft, "v", "b")[-1] == (2, pytest.approx(-2 * 10.81))


@pytest.mark.parametrize("keys", ["", EXCHANGE, "isolate = true"])
def test_parallel_replications_each_have_their_own_instance(simweft, keys):
    parts = [
        fmu("m", sample(simweft), "10 ms", 'params = { h = 100, world.g = "$g" }\n' + keys),
        '[measures]\nv = { last = "m.v" }\n[study]\nreplications = 3\nfactors.g = [1, 2, 3]',
    ]
    name = simweft.write("s.toml", scenario(*parts, until="2 s", top="parameters.g = 1"))
    speeds = [point["measures"]["v"] for point in simweft.json("study", name, "--threads", 4)["points"]]
    assert [(v["low"], v["high"]) for v in speeds] == [pytest.approx((-2 * g, -2 * g)) for g in (1, 2, 3)]


@pytest.mark.parametrize(("trouble", "status"), [("terminate", 0), ("error", 1), ("crash", 1)])
def test_a_run_leaves_no_unpacked_files(simweft, monkeypatch, trouble, status):
    temporary = simweft.folder / "tmp"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    keys = weightless(f'trouble = "{trouble}", trouble_from = 2') + "isolate = true"
    run(simweft, fmu("m", sample(simweft), "1 s", keys), until="9 s", status=status)
    assert not list(temporary.iterdir())


def test_the_benchmark_sends_what_a_run_sends(simweft):
    program = simweft.path.with_name("simweft-bench")
    figures = json.loads(subprocess.check_output([program, "fmu", sample(simweft), "100", "12"]))
    done = run(simweft, fmu("fmu", sample(simweft), "100 ms"), until="1.2 s")
    assert figures["digest"] == json.loads(done.stdout)["digest"]


@pytest.mark.parametrize(
    ("unit", "value", "expected"),
    [
        ('<Unit name="m"><BaseUnit m="1" factor="1609.344"/></Unit>', "3218.688 m", 2),
        ('<Unit name="m"><BaseUnit K="1" factor="0.8" offset="200"/></Unit>', "280 K", 100),
        ('<Unit name="m"><BaseUnit/></Unit>', "2 km", 2000),
    ],
)
def test_a_units_definition_counts_for_more_than_its_name(simweft, unit, value, expected):
    file = altered(simweft, {'<Unit name="m"><BaseUnit m="1"/></Unit>': unit})
    run(simweft, fmu("m", file, "1 s", weightless(f'h = "{value}", v = "36 km/h"')), until="0 s")
    assert series(simweft, "h") == [(0, pytest.approx(expected))]
    assert series(simweft, "v") == [(0, pytest.approx(10))]


def test_bad_keys_are_all_located(simweft):
    keys = """expose = ["greting"]
        [simulators.m.params]
        troubel = 1
        counter = 2
        world.g = -1
        h = "3 kg"
        Int8_in = 300
        matrix_in = [[1, 2], [3, 4]]"""
    errors = refusal(simweft, sample(simweft), keys)
    text = (simweft.folder / "s.toml").read_text()
    for fragment in ('"greting"', "troubel", "counter", "-1\n", '"3 kg"', "300\n", "[[1"):
        assert place(text, fragment) in errors
    for words in ("`greeting`", "`trouble`", "calculates it", "at least 0", "Int8", "a list of 1"):
        assert words in errors


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        ({"without": "binaries", "add": {"binaries/x86_64-windows/sample.dll": ""}}, "", "x86_64-windows"),
        ({"without": "binaries"}, "", "no binaries at all"),
        ({"without": "modelDescription"}, "", "has no modelDescription.xml"),
        ({"version": 2, "add": {"binaries/linux64/sample.so": "text"}}, "", "cannot load"),
        ({"version": 2, "add": {"binaries/linux64/sample.so": "text"}}, "isolate = true", "cannot load"),
        ({"replace": {"</ModelVariables>": ""}}, "", "not valid XML"),
        ({"replace": {'fmiVersion="3.0"': 'fmiVersion="1.0"'}}, "", '"1.0" is not supported'),
        ({"replace": {"<ModelExchange": "<Other"}}, EXCHANGE, "does not offer model-exchange"),
        (
            {"replace": {"<ModelExchange": "<A", "<CoSimulation": "<ScheduledExecution"}},
            "",
            "scheduled execution",
        ),
        ({"replace": {'<Int32 name="counter"': '<Clock name="counter"'}}, "", "clocks are not supported"),
        ({"add": {"../escaped": ""}}, "", "outside its folder"),
        ({"add": {"resources\\..\\..\\escaped": ""}}, "", "outside its folder"),
    ],
)
def test_an_unusable_fmu_is_refused_and_leaves_nothing(simweft, monkeypatch, change, keys, words):
    temporary = simweft.folder / "tmp"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    errors = refusal(simweft, altered(simweft, **change), keys)
    assert "s.toml:7:8" in errors and words in errors
    assert not list(temporary.iterdir())


def test_a_damaged_or_oversized_archive_is_refused(simweft):
    path = simweft.folder / altered(simweft, add={"a": "payload", "b": ""})
    whole = path.read_bytes()
    oversized = bytearray(whole)
    last = whole.rindex(b"PK\x01\x02")
    for entry in (last, whole.rindex(b"PK\x01\x02", 0, last)):
        struct.pack_into("<I", oversized, entry + 24, 3 << 30)
    for content, words in [
        (whole[: len(whole) // 2], "truncated"),
        (whole.replace(b"payload", b"pAyload"), "CRC"),
        (oversized, "limit of 4 GiB"),
    ]:
        path.write_bytes(content)
        assert words in refusal(simweft, path.name)


def test_an_array_past_the_limit_is_refused(simweft):
    file = altered(simweft, {'<Dimension start="2"/>': '<Dimension start="100000001"/>'})
    assert "100000000 elements" in refusal(simweft, file)


def test_describe_lists_abilities_and_variables(simweft):
    lines = [" ".join(line.split()) for line in simweft("describe", sample(simweft)).stdout.splitlines()]
    assert "co-simulation variable step, event mode, early return, saves its state" in lines
    assert "h output continuous Float64 (m) 1 Height" in lines
    assert "matrix local continuous Float64[rows][2]" in lines
    assert "missing.fmu" in simweft.refuses("describe", "missing.fmu")
