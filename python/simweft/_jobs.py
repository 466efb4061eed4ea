"""Calls into the library that Ctrl-C can stop."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import _core

#: The seconds that a job has to stop by itself, before the Python code in it gets a KeyboardInterrupt.
PATIENCE = 0.5


def carry_out(job: _core.Job, command: Callable[[_core.Job], Any], *, saving: bool = False) -> Any:
    """The job runs on a thread of its own, since only the main thread, when it runs Python, sees signals.

    One that is `saving` a checkpoint when it stops has all the time that it needs, until a second Ctrl-C.
    """
    answers: list[Any] = []
    errors: list[BaseException] = []
    ended = threading.Event()

    def work() -> None:
        try:
            answers.append(command(job))
        except BaseException as error:
            errors.append(error)
        finally:
            ended.set()

    worker = threading.Thread(target=work, name="simweft")
    worker.start()
    try:
        wait_for(ended)
    except BaseException:
        job.stop()
        with suppress(KeyboardInterrupt):
            wait_for(ended) if saving else ended.wait(PATIENCE)
        while not ended.is_set():
            _core.interrupt_hooks(worker.ident or 0)
            ended.wait(PATIENCE)
        raise
    if errors:
        raise errors.pop().with_traceback(None)
    return answers[0]


def wait_for(event: threading.Event) -> None:
    # A signal that lands on another thread does not end a wait.
    while not event.wait(0.1):
        pass
