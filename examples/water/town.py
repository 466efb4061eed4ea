"""A town that asks for its water at noon each day and reports what it did not get.

It speaks the process protocol itself, one JSON object a line, and needs only the standard library.
"""

import json
import sys
from typing import Any

DAY = 86_400 * 10**9
CUBIC_METRES = {"type": "float", "unit": "m3"}

Json = dict[str, Any]


class Town:
    def init(self, request: Json) -> Json:
        params = request["params"]
        self.daily_need = params["households"] * params.get("litres_a_day", 500) / 1000
        self.next_noon = DAY // 2
        return {
            "inputs": {"supply": CUBIC_METRES},
            "outputs": {"demand": CUBIC_METRES, "unmet": CUBIC_METRES},
            "next": self.next_noon,
            "save": True,
        }

    def grant(self, request: Json) -> Json:
        self.next_noon = request["t"] + DAY
        return {"y": [["demand", self.daily_need]], "next": self.next_noon}

    def input(self, request: Json) -> Json:
        supplied = sum(amount for _port, amount in request["x"])
        return {"y": [["unmet", self.daily_need - supplied]], "next": self.next_noon}

    def save(self, _request: Json) -> Json:
        return {"state": self.next_noon}

    def restore(self, request: Json) -> Json:
        self.next_noon = request["state"]
        return {}


def main() -> None:
    town = Town()
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] == "stop":
            break
        print(json.dumps(getattr(town, request["op"])(request)), flush=True)


if __name__ == "__main__":
    main()
