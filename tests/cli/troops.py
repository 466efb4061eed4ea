"""A simulator for the tests of reports, in the process protocol: one side marches on the other and loses
men.
"""

import json
import random
import sys

SECOND = 10**9
METRES = {"type": "float", "unit": "m"}
UNIT = {
    "type": "record",
    "fields": {"id": "string", "side": "string", "x": METRES, "y": METRES, "strength": "int"},
}
TOTALS = {"type": "record", "fields": {"men": "int", "front": METRES}}

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "init":
        name = request["params"].get("name", "unit")
        risk = request["params"].get("risk", 0.3)
        draws = random.Random(request["seed"])
        units = [
            {"id": f"{name} {side} {i}", "side": side, "x": x, "y": 400 * i, "strength": 30}
            for side, x in (("blue", 0), ("red", 6000))
            for i in range(5)
        ]
        reply = {"inputs": {}, "outputs": {"units": UNIT, name: TOTALS}, "next": 0}
    elif request["op"] == "grant":
        for unit in units:
            if unit["side"] == "red" and unit["strength"] > 0 and request["t"] > 0:
                unit["x"] -= draws.uniform(20, 80)
                unit["y"] += draws.uniform(-30, 30)
                unit["strength"] -= draws.random() < risk
        totals = {"men": sum(unit["strength"] for unit in units), "front": units[-1]["x"]}
        reply = {"y": [*(["units", unit] for unit in units), [name, totals]], "next": request["t"] + SECOND}
    else:
        break
    print(json.dumps(reply), flush=True)
