"""Finds why two runs differ, and then compares two designs of different structure."""

from pathlib import Path

import simweft

scenario = simweft.load(Path(__file__).with_name("scenario.toml"))

before = scenario.run()
change = {"consultation": "9 min"}
window = simweft.diff(before, scenario.run(change)).window
print(simweft.diff(scenario.run(debug=window), scenario.run(change, debug=window)), end="\n\n")

study = scenario.study(factors={"design": ["one", "two"]}, replications=40)
print(study.differences.to_string(index=False))
print(study.report("designs.html"))
