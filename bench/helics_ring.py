"""The ring of two in HELICS (pip install helics). It prints the same figures as `simweft-bench ring`.

    python helics_ring.py inproc|tcp HOPS

With `inproc` the federates are threads of one process, and with `tcp` two processes on loopback.
"""

import json
import multiprocessing
import sys
import threading
import time

import helics

STEP_S = 1e-3


def relay(core: str, name: str, other: str, hops: int) -> None:
    info = helics.helicsCreateFederateInfo()
    helics.helicsFederateInfoSetCoreTypeFromString(info, core)
    helics.helicsFederateInfoSetFlagOption(info, helics.HELICS_FLAG_UNINTERRUPTIBLE, True)
    federate = helics.helicsCreateValueFederate(name, info)
    sent = helics.helicsFederateRegisterGlobalTypePublication(federate, name, "int", "")
    heard = helics.helicsFederateRegisterSubscription(federate, other, "")
    helics.helicsFederateEnterExecutingMode(federate)
    start = time.perf_counter()
    if name == "a":
        helics.helicsPublicationPublishInteger(sent, 0)
    token = 0
    # Each asks for just the times at which the token comes, which spares HELICS finding them.
    for hop in range(2 if name == "a" else 1, hops + 1, 2):
        helics.helicsFederateRequestTime(federate, hop * STEP_S)
        token = helics.helicsInputGetInteger(heard) + 1
        if hop < hops:
            helics.helicsPublicationPublishInteger(sent, token)
    if name == "a":
        print(json.dumps({"run_s": time.perf_counter() - start, "hops": token}), flush=True)
    helics.helicsFederateDisconnect(federate)


def main(core: str, hops: int) -> None:
    broker = helics.helicsCreateBroker(core, "", "--federates=2")
    start = threading.Thread if core == "inproc" else multiprocessing.get_context("spawn").Process
    other = start(target=relay, args=(core, "b", "a", hops))
    other.start()
    relay(core, "a", "b", hops)
    other.join()
    helics.helicsBrokerDisconnect(broker)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
