"""A class as a `process` simulator."""

import os
import sys
from pathlib import Path

from . import _core
from ._classes import ModelClass, described
from ._model import Model


def serve(*classes: ModelClass) -> None:
    """Speaks the process protocol until the run ends, with the same result as inside the process.

    For one Model, the simulator's `params` are its parameters. For Components they are the keys of a network,
    which names each class as a plug-in would: "tanks.Tank" in tanks.py.
    What is printed goes to standard error.
    """
    named = [described(f"{file_stem(cls)}.{cls.__name__}", cls) for cls in classes]
    models = [name for (name, _), cls in zip(named, classes, strict=True) if issubclass(cls, Model)]
    if not classes or (models and len(classes) > 1):
        raise TypeError("serve() takes one Model, or the Components of one network")
    if "SIMWEFT_REQUESTS" not in os.environ:
        sys.exit(f'A scenario starts this program: kind = "process", command = ["python3", "{sys.argv[0]}"]')
    server = _core.Server(named, models[0] if models else "")
    with (
        open(os.environ["SIMWEFT_REQUESTS"], "rb") as requests,
        open(os.environ["SIMWEFT_REPLIES"], "wb") as replies,
    ):
        os.dup2(2, 1)
        for request in requests:
            reply = server.answer(request)
            if not reply:
                break
            replies.write(reply)
            replies.flush()


def file_stem(cls: type) -> str:
    return Path(getattr(sys.modules[cls.__module__], "__file__", cls.__module__)).stem
