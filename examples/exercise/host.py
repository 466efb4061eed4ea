"""A scripted host: starts the exercise in real time, steers it, and replays what it did.

usage: host.py [FACTOR]     with `simweft` on PATH; the results go to exercise.db in the current folder
"""

import json
import subprocess
import sys
from pathlib import Path

SCENARIO = str(Path(__file__).with_name("scenario.toml"))
RUN = ["simweft", "run", SCENARIO, "-o", "exercise.db", "--json"]
COMMANDS = """
pause 4 min
resume
wait
switch blue platoon 5 s
step 1 s
send war.orders {"task": "move", "unit": "blue.1.1", "x": "0.4 km", "y": -300}
break war.losses
resume
wait
measures
clear
resume
wait
"""


def main() -> int:
    factor = sys.argv[1] if len(sys.argv) > 1 else "60"
    with subprocess.Popen([*RUN, "--realtime", factor, "--paused"], stdout=subprocess.PIPE) as run:
        if subprocess.run(["simweft", "host", str(run.pid)], input=COMMANDS, text=True).returncode != 0:
            run.terminate()
            return 1
        live = json.loads(run.communicate()[0])
    replayed = json.loads(subprocess.check_output([*RUN, "--replay", "exercise.db"]))
    print(f"digest of the exercise: {live['digest']}\ndigest of its replay:   {replayed['digest']}")
    return 0 if live["digest"] == replayed["digest"] else 1


if __name__ == "__main__":
    sys.exit(main())
