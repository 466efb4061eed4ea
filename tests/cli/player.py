"""A simulator for the tests of formal data, in the process protocol.

Its parameters declare its `inputs` and `outputs`, and `sends` lists [second, port, value]. It repeats
each input on `heard`, as [port, value].
"""

import json
import sys

SECOND = 10**9

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "init":
        params = request["params"]
        sends = params.get("sends", [])
        reply = {"inputs": params.get("inputs", {}), "outputs": params.get("outputs", {}) | {"heard": "any"}}
    elif request["op"] == "grant":
        reply = {"y": [send[1:] for send in sends if send[0] * SECOND == request["t"]]}
        sends = sends[len(reply["y"]) :]
    elif request["op"] == "input":
        reply = {"y": [["heard", message] for message in request["x"]]}
    else:
        break
    print(json.dumps(reply | {"next": sends[0][0] * SECOND if sends else None}), flush=True)
