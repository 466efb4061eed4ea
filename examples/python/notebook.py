# %% How large must the reservoir be, and does covering it help?
from matplotlib import pyplot

import simweft

scenario = simweft.load(simweft.EXAMPLES / "water/scenario.toml")
run = scenario.run({"capacity": "3e6 m3"})
print(run.port("basin.storage").resample("MS").min())

# %% Two designs at three sizes
factors = {"design": ["covered", "open"], "capacity": ["1e6 m3", "2e6 m3", "3e6 m3"]}
study = scenario.study(factors=factors, replications=3)
print(study.points.query("measure == 'shortage'").to_string(index=False))

study.plot("shortage")
pyplot.savefig("shortage.png")
