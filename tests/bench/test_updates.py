"""The workload of mapped updates builds the hierarchy that it is asked for."""

import json
import subprocess

import pytest


@pytest.mark.parametrize(("entities", "levels"), [(1000, 4), (12000, 6)])
def test_updates_run_through_a_hierarchy_of_the_right_depth(simweft_path, entities, levels):
    program = simweft_path.with_name("simweft-bench")
    figures = json.loads(subprocess.check_output([program, "updates", str(entities), "10", "2000"]))
    assert (figures["levels"], figures["updates"]) == (levels, 2000)
