"""A staff display that knows only battalions, and gets them once a minute.

It has no notion of resolution. It speaks the process protocol itself, and needs only the standard library.
"""

import json
import sys
from typing import Any

MINUTE = 60 * 10**9
BATTALION = {
    "type": "record",
    "fields": {"name": "string", "hostile": "bool", "men": "int", "east": {"type": "float", "unit": "km"}},
}

Json = dict[str, Any]


class Staff:
    def init(self, request: Json) -> Json:
        self.shows = request["params"].get("display", False)
        self.board: dict[str, Json] = {}
        self.first_men = {True: 0, False: 0}
        return {
            "inputs": {"picture": {"type": "list", "items": BATTALION}},
            "outputs": {"enemy_survival": "float", "own_survival": "float", "report": "string"},
            "save": True,
            "next": None,
        }

    def input(self, request: Json) -> Json:
        for _port, battalions in request["x"]:
            for battalion in battalions:
                if battalion["name"] not in self.board:
                    self.first_men[battalion["hostile"]] += battalion["men"]
                self.board[battalion["name"]] = battalion
        enemy, own = self.standing(hostile=True), self.standing(hostile=False)
        enemy_share = sum(battalion["men"] for battalion in enemy) / max(self.first_men[True], 1)
        own_share = sum(battalion["men"] for battalion in own) / max(self.first_men[False], 1)
        hours, minutes = divmod(request["t"] // MINUTE, 60)
        report = f"H+{hours}:{minutes:02}  own {summary(own, own_share)}  enemy {summary(enemy, enemy_share)}"
        if enemy:
            report += f"  foremost at {min(battalion['east'] for battalion in enemy):5.1f} km"
        if self.shows:
            print(report, file=sys.stderr)
        sent = [["enemy_survival", enemy_share], ["own_survival", own_share], ["report", report]]
        return {"y": sent, "next": None}

    def save(self, _request: Json) -> Json:
        return {"state": [self.board, self.first_men[True], self.first_men[False]]}

    def restore(self, request: Json) -> Json:
        self.board, self.first_men[True], self.first_men[False] = request["state"]
        return {}

    def standing(self, hostile: bool) -> list[Json]:
        return [each for each in self.board.values() if each["hostile"] == hostile and each["men"] > 0]


def summary(battalions: list[Json], share: float) -> str:
    return f"{'#' * round(10 * share):.<10} {share:4.0%} in {len(battalions):2} battalions"


def main() -> None:
    staff = Staff()
    handlers = {"init": staff.init, "input": staff.input, "save": staff.save, "restore": staff.restore}
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] == "stop":
            break
        print(json.dumps(handlers[request["op"]](request)), flush=True)


if __name__ == "__main__":
    main()
