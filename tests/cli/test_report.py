"""The report, in a real browser."""

import json
import shutil
import statistics
import struct
import sys
from pathlib import Path

import pytest
from players import player, record
from playwright.sync_api import expect, sync_playwright
from scenarios import link, probe, scenario

HOSTILE = "</script><img src=x onerror=alert(1)><!--&amp;'${1}{css}\u2028"
TROOPS = json.dumps([sys.executable, "-IS", str(Path(__file__).with_name("troops.py"))])
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def troops(name="totals"):
    return (
        f'[simulators.war]\nkind = "process"\ncommand = {TROOPS}\nparams = {{ name = {json.dumps(name)} }}\n'
    )


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def report(simweft, browser):
    """Opens the report of s.db. The page must run without an error, a dialog or a request."""
    page = browser.new_page(viewport={"width": 1200, "height": 4000}, offline=True)
    page.set_default_timeout(20_000)
    trouble = []
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.endswith("s.html") or trouble.append(request.url))

    def open_report(*flags):
        assert simweft("report", "s.db", *flags).stdout == "s.html\n"
        page.goto((simweft.folder / "s.html").as_uri())
        return page

    yield open_report
    page.close()
    assert trouble == []


def drawn(page, label):
    """The datasets of a chart, once it is drawn."""
    canvas = page.get_by_role("img", name=label, exact=True)
    while (
        sets := canvas.evaluate("canvas => Chart.getChart(canvas)?.data.datasets.map(set => set.data)")
    ) is None:
        canvas.scroll_into_view_if_needed()
    return sets


def test_a_run(simweft, report):
    measures = '[measures]\ntotal = { sum = "a.out" }\nhalves = { sum = "a.out", per = "2 s" }\n'
    links = link("a.out", "b.in", 'delay = "1 s"') + link("b.out", "a.in")
    simweft.write("s.toml", scenario(probe("a", "value = 2.5"), probe("b"), links, measures))
    simweft("run", "s.toml")
    page = report()
    expect(page.locator("#overview")).to_contain_text("Run 1 finished")
    expect(page.locator("#measures .figure")).to_have_text("10 m")
    assert [point["y"] for point in drawn(page, "halves")[0]] == [5, 5]
    assert drawn(page, "a.out") == [[{"x": second, "y": 2.5} for second in range(4)]]
    expect(page.locator(".diagram rect")).to_have_count(2)
    expect(page.locator(".diagram .link")).to_have_count(2)
    expect(page.locator("#wall-time")).to_contain_text("%")
    expect(page.locator("#map")).to_have_count(0)


MEN = '[measures]\nmen = { last = "war.totals", value = "men" }\n'
RISK = "simulators.war.params.risk"


def test_a_study_shows_the_intervals_that_it_printed(simweft, report):
    study = f'[study]\nreplications = 3\nseries = ["war.*"]\nfactors."{RISK}" = [0.2, 0.8]\n'
    simweft.write("s.toml", scenario(troops(), MEN, study, until="20 s"))
    printed = [point["measures"]["men"] for point in simweft.json("study", "s.toml")["points"]]
    page = report()
    expect(page.locator("#overview")).to_contain_text("Study finished")
    [points] = drawn(page, f"men by {RISK}")
    for point, men in zip(points, printed, strict=True):
        assert [point["y"], point["low"], point["high"]] == pytest.approx(
            [men["mean"], men["low"], men["high"]]
        )
    expect(page.locator("#measures strong")).to_contain_text("±")

    # In the last interval each run holds what it sent at 19 s. Student's t for 3 runs is 4.3027.
    query = """SELECT value FROM trace JOIN run_details USING (run)
               WHERE point = 1 AND port = 'totals' AND trace.time_ns = 19e9"""
    men = [json.loads(value)["men"] for (value,) in simweft.query("s.db", query)]
    mean, high, _ = [line[-1]["y"] for line in drawn(page, "war.totals.men")[3:]]
    assert (mean, high - mean) == pytest.approx(
        (statistics.mean(men), 4.3027 * statistics.stdev(men) / 3**0.5), 1e-4
    )
    expect(page.locator("#map option")).to_have_count(2)


@pytest.mark.parametrize(
    ("factor", "level", "place"),
    [("run.start", "2012-0{}-01", "2012-0{}-01".format), ("run.until", "{}.5 s", lambda n: n + 0.5)],
    ids=["dates", "amounts"],
)
def test_many_levels_each_have_their_own_place(simweft, report, factor, level, place):
    levels = json.dumps([level.format(n) for n in range(1, 10)])
    study = f'[study]\nreplications = 1\nfactors."{factor}" = {levels}\n'
    simweft.write("s.toml", scenario(probe("a"), '[measures]\nsent = { count = "a.out" }\n', study))
    simweft("study", "s.toml")
    [points] = drawn(report(), f"sent by {factor}")
    assert [point["x"] for point in points] == [place(n) for n in range(1, 10)]


def test_a_study_names_its_failed_runs(simweft, report):
    study = '[study]\nreplications = 2\nfactors."simulators.a.params.fail_at_s" = [2, 9]\n'
    simweft.write("s.toml", scenario(probe("a"), '[measures]\ntotal = { sum = "a.out" }', study))
    simweft("study", "s.toml", status=1)
    page = report()
    expect(page.get_by_role("alert")).to_contain_text("2 runs did not finish")
    expect(page.get_by_role("alert")).to_contain_text("the pump broke")
    expect(page.locator("#measures .bad")).to_have_text("0 of 2")


def test_a_search_shows_its_path(simweft, report):
    solve = f'[solve]\nvary = "{RISK}"\nrange = [0.0, 1.0]\ntarget = "men <= 250"\ntolerance = 0.3\n'
    simweft.write("s.toml", scenario(troops(), MEN, solve, until="20 s"))
    answer = simweft.json("solve", "s.toml")
    page = report()
    expect(page.locator("#search")).to_contain_text(answer["verdict"])
    [steps] = drawn(page, f"{RISK} by step")
    assert [step["y"] for step in steps] == [step["value"] for step in answer["path"]]


def test_a_failed_run_says_why(simweft, report):
    simweft.write("s.toml", scenario(probe("a", f"refuse = {json.dumps(HOSTILE)}")))
    simweft("run", "s.toml", status=1)
    expect(report().get_by_role("alert")).to_contain_text("<img src=x onerror=alert(1)>")


def test_names_stay_text(simweft, report):
    measures = '[measures]\n"<b>left" = { last = "war.units", value = "strength", by = "id" }\n'
    simweft.write("<i>.toml", scenario(troops(HOSTILE), measures))
    simweft("run", "<i>.toml", "-o", "s.db")
    page = report()
    expect(page.locator("h1")).to_have_text("<i>")
    assert f"war.{HOSTILE}.men" in page.locator("#series").text_content()
    assert drawn(page, "<b>left")[0][0]["x"] == f"{HOSTILE} blue 0"
    expect(page.locator("img, b")).to_have_count(0)


def test_the_map_replays_entities(simweft, report):
    simweft.write("s.toml", scenario(troops(), until="60 s"))
    simweft("run", "s.toml")
    [(left,)] = simweft.query(
        "s.db", "SELECT value FROM trace WHERE port = 'totals' ORDER BY seq DESC LIMIT 1"
    )
    page = report()
    legend, canvas = page.locator("#map .legend"), page.locator("#map canvas")
    expect(legend).to_have_text("blue: 150red: 150")
    first = canvas.screenshot()
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#map output")).not_to_have_text("0 s")
    page.get_by_label("Time").fill("1")
    expect(legend).to_have_text(f"blue: 150red: {json.loads(left)['men'] - 150}")
    assert canvas.screenshot() != first


HIERARCHY = """
[objects.Unit]
side = { type = "string", aggregate = "first" }
strength = { type = "int", aggregate = "sum" }
x = { type = "float", unit = "m", aggregate = "mean", weight = "strength" }
y = { type = "float", unit = "m", aggregate = "mean", weight = "strength" }
[entities]
class = "Unit"
file = "units.csv"
levels = ["company", "platoon"]
level = "company"
[[switches]]
name = "<b>contact"
entities = "red"
level = "platoon"
when = "x < 3000"
[[switches]]
name = "regroup"
entities = "blue"
period = "5 s"
at = "70 s"
[[links]]
from = "console.ask"
to = "entities.host"
"""
UNITS = """id,parent,side,strength,x,y
red,,,,,
r1,red,red,30,5000,0
r2,red,red,30,5000,900
blue,,,,,
b1,blue,blue,40,0,400
"""


def owner(name, level, *sends):
    keys = f'owns = {{ levels = ["{level}"], take = "take" }}\n'
    keys += 'publish.units = { class = "Unit", attributes = ["x", "y", "strength"] }\n'
    sends = [[second, "units", unit] for second, unit in sends]
    return player(name, keys, inputs={"take": record(id="string")}, outputs={"units": "any"}, sends=sends)


def run_hierarchy(simweft, requests):
    simweft.write("units.csv", UNITS)
    coarse = owner("coarse", "company", (20, {"id": "red", "x": 2500, "y": 450, "strength": 60}))
    fine = owner("fine", "platoon", (40, {"id": "r1", "x": 1000, "y": 0, "strength": 23}))
    console = player("console", outputs={"ask": "any"}, sends=[[60, "ask", request] for request in requests])
    simweft.write("s.toml", scenario(HIERARCHY, coarse, fine, console, until="100 s"))
    simweft("run", "s.toml")


def test_switches_show_with_their_causes(simweft, report):
    run_hierarchy(simweft, [{"entity": "red", "level": "squad"}])
    page = report()
    assert page.locator("#switches tbody tr").all_inner_texts() == [
        "20 s\tred\tcompany → platoon\tcondition: <b>contact\t",
        '60 s\tred\t→ squad\thost (refused)\tunknown level "squad"',
        "70 s\tblue\tcompany, every update → 5 s\thost: regroup\t",
    ]
    assert [[round(point["x"]) for point in lane] for lane in drawn(page, "Switches by cause")] == [
        [20],
        [60],
        [70],
    ]
    expect(page.locator("#map .marks i")).to_have_count(3)
    page.get_by_role("button", name="60 s").click()
    expect(page.locator("#map output")).to_have_text("60 s")
    # The company has given way to its platoons, or its men would count twice.
    expect(page.locator("#map .legend")).to_contain_text("blue: 40red: 53condition: <b>contact")
    page.get_by_label("Entity or cause").fill("refused")
    expect(page.locator("#switches tbody tr")).to_have_count(1)


def test_many_origins_share_a_lane_and_are_all_listed(simweft, report):
    run_hierarchy(simweft, [{"entity": "nobody", "period": 1, "by": f"desk {i}"} for i in range(100)])
    page = report()
    assert len(drawn(page, "Switches by cause")) < 20
    expect(page.locator("#switches h3")).to_contain_text("2 done, 100 refused")
    expect(page.locator("#switches tbody")).to_contain_text("host: desk 99 (refused)")


def test_a_chart_is_saved_as_an_image(simweft, report):
    simweft.write("s.toml", scenario(probe("a")))
    simweft("run", "s.toml")
    page = report()
    with page.expect_download() as download:
        page.get_by_label("Save a.out as an image").click()
    image = download.value.path().read_bytes()
    assert download.value.suggested_filename == "s-a.out.png"
    assert (image[1:4], struct.unpack(">II", image[16:24])) == (b"PNG", (1760, 880))


def test_a_long_series_is_reduced_and_keeps_its_peaks(simweft, report):
    rows = "".join(f"{i},{ {12345: 99, 23456: -99}.get(i, i % 7) }\n" for i in range(30_000))
    simweft.write("t.csv", "t,v\n" + rows)
    table = '[simulators.t]\nkind = "table"\nfile = "t.csv"\ntime = "t"\ntime_unit = "s"\n'
    simweft.write("s.toml", scenario(table, until="29999 s"))
    simweft("run", "s.toml")
    [points] = drawn(report(), "t.v")
    assert len(points) < 2500
    assert {"x": 12345, "y": 99} in points and {"x": 23456, "y": -99} in points
    assert (points[0]["x"], points[-1]["x"]) == (0, 29999)


def test_it_follows_the_dark_setting(simweft, report):
    simweft.write("s.toml", scenario(probe("a")))
    simweft("run", "s.toml")
    page = report()
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 28)")
    assert drawn(page, "a.out")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["s.db", "--run", "2"], "no run 2"),
        (["s.db", "--analysis", "1"], "no study or search 1"),
        (["s.db", "--port", "a.ou"], "a.out"),
        (["s.db", "-o", "s.db"], "replace a database"),
        (["s.toml"], "not a Simweft results file"),
    ],
)
def test_bad_arguments(simweft, arguments, says):
    simweft.write("s.toml", scenario(probe("a")))
    simweft("run", "s.toml")
    assert says in simweft.refuses("report", *arguments)
    assert not list(simweft.folder.glob("*.html*"))


def test_a_network_s_growth_is_replayed(simweft, report):
    network = """
    [simulators.n]
    kind = "network"
    components.cell = { model = "net.Breeder", count = 8, params = { birth_rate = 1, death_rate = 0.3 } }
    """
    simweft.write("s.toml", scenario(network))
    simweft("run", "s.toml")
    rows = simweft.query("s.db", "SELECT time_ns / 1e9, value FROM trace WHERE port = 'lineage' ORDER BY seq")
    events = [json.loads(value) | {"time": time} for time, value in rows]
    page = report()
    tally = page.locator("#network .legend").last
    for share in (0, 1):
        page.get_by_label("Time").fill(str(share))
        living = sum({"born": 1, "removed": -1}[e["event"]] for e in events if e["time"] <= 3 * share)
        expect(tally).to_contain_text(f"cell: {living}parent links")
    assert drawn(page, "Components of n")[0][-1] == {"x": 3, "y": living}
    clone = next(event for event in events if event["parent"])
    page.get_by_label("Component's id").fill(clone["id"])
    page.get_by_role("button", name=clone["parent"], exact=True).click()
    expect(page.get_by_role("button", name=clone["id"], exact=True)).to_be_visible()
    expect(page.locator("#map, #series")).to_have_count(0)


def test_a_component_s_attributes_are_drawn_by_its_id(simweft, report):
    simweft.write("sites.csv", "id,x,y,value\n<b>a,0,0,8\nb,3,4,0\n")
    network = """
    [simulators.n]
    kind = "network"
    step = "1 s"
    components.site = { model = "net.Averager", file = "sites.csv", params.rate = 0.25 }
    connect = [{ kind = "near", radius = "5 m" }]
    """
    simweft.write("s.toml", scenario(network, until="2 s"))
    simweft("run", "s.toml")
    page = report()
    page.get_by_label("Component's id").fill("<b>a")
    assert [point["y"] for point in drawn(page, "value of <b>a")[0]] == [8, 6, 5, 5]
    expect(page.locator("b")).to_have_count(0)
