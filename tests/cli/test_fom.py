"""`simweft fom` against the IEEE's schemas, and `simweft describe` on published FOMs."""

import re
from pathlib import Path

import pytest
from lxml import etree

ROOT = Path(__file__).resolve().parents[2]
FOMS = ROOT.parent / "shared/data/fom"
NAMES = {"f": "http://standards.ieee.org/IEEE1516-2010"}

needs_foms = pytest.mark.skipif(not FOMS.is_dir(), reason="the shared FOMs are absent")

AWKWARD = """
format = 1
run.until = "1 s"
links = [{ from = "1 <b>.Max 기온", to = "HLA.in" }]

[objects.Unit]
strength = { type = "int", aggregate = "sum" }
[objects.Simweft]
NA = { type = "uint", unit = "kg" }
state = { type = "enum", names = ["a b", "HLAother"] }
cargo = { type = "list", items = { type = "record", fields = { "a.b" = "bytes", due = "duration" } } }
[interactions.Hail]
loud = "bool"

[entities]
class = "Unit"
file = "units.csv"
levels = ["company"]

[simulators."1 <b>"]
kind = "table"
file = "table.csv"
time = "t"
time_unit = "s"
[simulators.HLA]
kind = "devs"
model = "std.Sink"
"""


def awkward_fom(simweft):
    simweft.write("units.csv", "id,parent,strength\nred,,1\n")
    simweft.write("table.csv", "t,Max 기온\n0,1.5\n1,2\n")
    simweft("fom", simweft.write("s.toml", AWKWARD), "-o", "s.xml")
    return etree.parse(simweft.folder / "s.xml")


def test_has_classes_for_links_formal_data_and_switches(simweft):
    document = awkward_fom(simweft)
    interactions = document.xpath("//f:interactionClass/f:name/text()", namespaces=NAMES)
    assert {"Hail", "Port", "SwitchRequest", "SwitchResponse"} <= set(interactions)
    assert len(document.xpath("//f:parameter[f:name='value']", namespaces=NAMES)) == 1
    unit = document.xpath("//f:objectClass[f:name='Unit']/f:attribute/f:name/text()", namespaces=NAMES)
    assert unit == ["strength", "parent", "level", "period", "owner"]


@needs_foms
@pytest.mark.parametrize("schema", ["DIF", "FDD", "OMT"])
def test_is_valid(simweft, schema):
    validator = etree.XMLSchema(file=str(FOMS / f"ieee/IEEE1516-{schema}-2010.xsd"))
    validator.assertValid(awkward_fom(simweft))
    validator.assertValid(
        etree.fromstring(simweft("fom", ROOT / "examples/water/scenario.toml").stdout.encode())
    )


def test_describe_lists_a_generated_fom_and_locates_damage(simweft):
    awkward_fom(simweft)
    assert "  Unit: strength, parent, level, period, owner\n" in simweft("describe", "s.xml").stdout
    assert "did you mean `Hail`" in simweft.refuses("describe", "s.xml", "--class", "Hale")
    simweft.write("cut.xml", (simweft.folder / "s.xml").read_text()[:900])
    assert re.search(r"cut\.xml:\d+:\d+: .*cut short", simweft.refuses("describe", "cut.xml"), re.DOTALL)


@needs_foms
@pytest.mark.parametrize("name", ["NETN_GroundVehicle", "NETN_Aggregate", "WeaponFire", "RadioTransmitter"])
def test_a_drafted_mapping_passes_check(simweft, name):
    draft = simweft("describe", *FOMS.glob("*/*.xml"), "--class", name).stdout
    assert "\nmap." in draft
    simweft("check", simweft.write("s.toml", f'format = 1\nrun.until = "1 s"\n{draft}'))
