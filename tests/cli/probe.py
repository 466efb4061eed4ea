"""A simulator for the tests of scenarios and studies, in the process protocol.

It sends `value` (plus `noise` times a normal draw) on `out` every `period_s` seconds, repeats on `echo` what
comes to `in`, and sends its parameter `text` once on `text`.
"""

import json
import os
import random
import signal
import sys

SECOND = 10**9


class Probe:
    def __init__(self, request):
        self.params = request["params"]
        self.random = random.Random(request["seed"])
        self.fails = self.random.random() < self.params.get("failure_chance", 0)
        self.next = 0

    def ports(self):
        if "refuse" in self.params:
            return {"error": self.params["refuse"]}
        incoming = {"type": "float", "unit": self.params.get("in_unit", "m")}
        outgoing = {"type": "float", "unit": self.params.get("unit", "m")}
        outputs = {"out": outgoing, "echo": incoming, "text": {"type": "string"}}
        return {"inputs": {"in": incoming}, "outputs": outputs, "next": 0}

    def grant(self, time):
        if self.fails or time == self.params.get("fail_at_s", -1) * SECOND:
            return {"error": "the pump broke"}
        if time == self.params.get("hang_at_s", -1) * SECOND:
            print(f"hanging as {os.getpid()}", file=sys.stderr, flush=True)
            signal.pause()
        sent = [["out", self.params.get("value", 1) + self.params.get("noise", 0) * self.random.gauss(0, 1)]]
        if time == 0 and "text" in self.params:
            sent.append(["text", json.dumps(self.params["text"])])
        self.next = time + self.params.get("period_s", 1) * SECOND
        return {"y": sent, "next": self.next}


for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "init":
        probe = Probe(request)
        reply = probe.ports()
    elif request["op"] == "grant":
        reply = probe.grant(request["t"])
    elif request["op"] == "input":
        reply = {"y": [["echo", value] for _, value in request["x"]], "next": probe.next}
    else:
        break
    print(json.dumps(reply), flush=True)
