"""Runs a native parser in a process that has limits, so that no file can take the program down."""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
_IDLE_SECONDS = 30
_one_at_a_time = threading.Lock()


class ExceededError(Exception):
    """The work ran out of time or of memory, or crashed."""


def confined(function: Callable[..., T], *arguments: Any, seconds: float, size: int) -> T:
    import loky

    with _one_at_a_time:
        task = _worker(os.getpid()).submit(_run, size, function, *arguments)
        try:
            result: T = task.result(seconds)
        except (
            loky.BrokenProcessPool,
            TimeoutError,
            MemoryError,
            KeyboardInterrupt,
            SystemExit,
        ) as error:
            _worker(os.getpid()).shutdown(kill_workers=True)
            _worker.cache_clear()
            if isinstance(error, Exception):
                raise ExceededError from None
            raise
        return result


@cache
def _worker(owner: int) -> Any:
    """It is kept for the next file. A fork needs its own."""
    import loky

    atexit.register(_worker.cache_clear)  # While the modules that end it are still there.
    return loky.ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_start)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and ends this.
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def _run(size: int, function: Callable[..., T], *arguments: Any) -> T:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit holds already.
            resource.setrlimit(
                resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1])
            )
    return function(*arguments)
