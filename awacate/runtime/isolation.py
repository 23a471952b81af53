"""Runs a generator in a process of its own, so that its memory and its crashes are its own.

Unlike multiprocessing, this asks nothing of the caller's script: no main guard, and classes may be
defined anywhere.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, TypeVar

import cloudpickle

from awacate.components import hooks, single_file
from awacate.errors import AwacateError

from .memory import MB, budget, using_memory
from .threads import jobs, using_jobs

T = TypeVar("T")

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"import {__name__} as isolation; isolation.serve()"
)


def isolated(work: Callable[[], Iterator[T]]) -> Iterator[T]:
    """What `work` yields. Its notices are passed on, and any failure becomes an `AwacateError`."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", _START], **pipes) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        try:
            with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
                with child.stdin:
                    for message in sys.path, (single_file.loaded, jobs(), budget()), work:
                        cloudpickle.dump(message, child.stdin)
                for kind, value in iter(partial(pickle.load, child.stdout), None):
                    if kind == "error":
                        raise AwacateError(value)
                    if kind == "notice":
                        hooks.notice(value)
                    else:
                        yield value
                return
            raise AwacateError(f"its process died (status {child.wait()}). Was it out of memory?")
        finally:
            child.terminate()


def serve() -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and ends this.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))
    channel = _Channel(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # What a plugin prints must not get into the channel.
    try:
        files, threads, allowed = pickle.load(sys.stdin.buffer)
        for file in files:
            single_file.load_file(file)
        size = f"{allowed.ceiling // MB}MB" if allowed.is_given else None
        with using_jobs(threads), using_memory(size, allowed.folder), hooks.listening(channel):
            for result in pickle.load(sys.stdin.buffer)():
                channel.send(("result", result))
    except AwacateError as error:
        channel.send(("error", str(error)))
    except Exception as error:
        channel.send(("error", f"{type(error).__name__}: {error}"))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    channel.send(None)


class _Channel:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def send(self, message: object) -> None:
        self._file.write(pickle.dumps(message))
        self._file.flush()

    @hooks.hookimpl
    def awacate_notice(self, message: str) -> None:
        self.send(("notice", message))
