"""Calls into the library that Ctrl-C can stop."""

import threading
from collections.abc import Callable
from typing import Any

from . import _core

#: The seconds that a job has to stop by itself, before the Python code in it gets a KeyboardInterrupt.
PATIENCE = 0.5


def carry_out(job: _core.Job, command: Callable[[_core.Job], Any]) -> Any:
    """The job runs on a thread of its own, since only the main thread, when it runs Python, sees signals."""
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
        while not ended.wait(0.1):
            pass
    except BaseException:
        job.stop()
        while not ended.wait(PATIENCE):
            _core.interrupt_hooks(worker.ident or 0)
        raise
    if errors:
        raise errors.pop().with_traceback(None)
    return answers[0]
