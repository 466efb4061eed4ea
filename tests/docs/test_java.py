"""The manual's Java program."""

import shutil

import pytest
from conftest import ROOT
from test_docs import blocks


@pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed")
def test_the_pond_keeps_its_main_loop(simweft):
    page = ROOT / "docs/protocol.md"
    simweft.write("Pond.java", *blocks(page, "java"))
    (scenario,) = [text for text in blocks(page, "toml") if "Pond.java" in text]
    simweft("run", simweft.write("pond.toml", scenario))
    # 1, 2 and 3 m3 fall at 45, 90 and 135 min, and half of the pond leaks each hour.
    rows = simweft.query("pond.db", "SELECT time_ns / 3.6e12, value FROM trace WHERE port = 'volume'")
    assert rows == [(0, 0), (1, 1), (2, 2.5), (3, 4.25)]
