"""Runs compiled work on threads. They last for one call, so a fork never inherits any."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


def jobs() -> int:
    """How many threads to use: what was asked for, else the CPUs that this process may use."""
    if asked := _jobs.get():
        return asked
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def using_jobs(count: int | None) -> Iterator[None]:
    """Use `count` threads inside a `with` block. Results do not depend on it."""
    token = _jobs.set(count)
    try:
        yield
    finally:
        _jobs.reset(token)


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` on threads: in order, and only a little ahead, so that streams stay streams."""
    if (isinstance(items, Sized) and len(items) < 2) or (workers := jobs()) == 1:
        yield from map(function, items)
        return
    # Each worker runs nested calls itself: the threads are all busy already.
    pool = ThreadPoolExecutor(workers, initializer=_jobs.set, initargs=(1,))
    running: deque[Future[R]] = deque()
    try:
        for item in items:
            running.append(pool.submit(function, item))
            while running and (len(running) > workers or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
