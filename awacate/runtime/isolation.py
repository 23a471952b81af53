"""Runs a function in a process of its own, so that its memory and its crashes are its own."""

import os
import signal
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import cloudpickle

from awacate.components import single_file
from awacate.errors import AwacateError

from .executor import pass_on_notices, with_notices
from .memory import MB, Budget, budget, using_memory
from .threads import jobs, using_jobs

T = TypeVar("T")


def isolated(work: Callable[[], T]) -> T:
    """What `work` returns. Its notices are passed on, and any failure becomes an `AwacateError`."""
    import loky  # Unlike multiprocessing, it needs no main guard in the caller's script.

    task = partial(_run, cloudpickle.dumps(work), single_file.loaded, jobs(), budget())
    worker = loky.ProcessPoolExecutor(1, initializer=_start)
    try:
        result: T = pass_on_notices(worker.submit(with_notices, task).result())
        return result
    except loky.BrokenProcessPool:
        raise AwacateError("its process died. Was it out of memory?") from None
    except AwacateError:
        raise
    except Exception as error:
        raise AwacateError(f"{type(error).__name__}: {error}") from error
    finally:
        worker.shutdown(kill_workers=True)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and ends this.
    os.dup2(2, 1)  # What a plugin prints must not get among the parent's results.


def _run(work: bytes, files: list[Path], threads: int, allowed: Budget) -> object:
    for file in files:
        single_file.load_file(file)
    size = f"{allowed.ceiling // MB}MB" if allowed.is_given else None
    with using_jobs(threads), using_memory(size, allowed.folder):
        return cloudpickle.loads(work)()
