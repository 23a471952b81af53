"""Runs compiled work on threads. They last for one call, so a fork never inherits any."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Event
from typing import TypeVar

from .cgroups import cpu_limits

T = TypeVar("T")
R = TypeVar("R")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_most_threads: ContextVar[float] = ContextVar("most_threads", default=float("inf"))
_abandoned: ContextVar[tuple[Event, ...]] = ContextVar("abandoned", default=())


def jobs() -> int:
    """How many threads to use: what was asked for, else the CPUs that this process may use."""
    return int(min(_jobs.get() or _usable_cpus(), _most_threads.get()))


@cache
def _usable_cpus() -> int:
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cpus, *cpu_limits()])


def stop_if_abandoned() -> None:
    """Long work on a thread calls this now and then, so that Ctrl-C does not wait for it."""
    if any(event.is_set() for event in _abandoned.get()):
        raise CancelledError


@contextmanager
def using_jobs(count: int | None) -> Iterator[None]:
    """Use `count` threads inside a `with` block. Results do not depend on it."""
    token = _jobs.set(count)
    try:
        yield
    finally:
        _jobs.reset(token)


@contextmanager
def limiting_threads(most: int) -> Iterator[None]:
    """Never have more at work inside a `with` block, whatever is asked for."""
    token = _most_threads.set(most)
    try:
        yield
    finally:
        _most_threads.reset(token)


def side_by_side(*tasks: Callable[[], R]) -> list[R]:
    """Run a few tasks at once. Each may use all the threads, as none keeps them all busy."""
    threads = jobs()
    if min(len(tasks), threads) * threads > _most_threads.get():
        return [task() for task in tasks]

    def run(task: Callable[[], R]) -> R:
        with using_jobs(threads):
            return task()

    return list(in_parallel(run, tasks))


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` on threads: in order, and only a little ahead, so that streams stay streams."""
    if (isinstance(items, (list, tuple, range)) and len(items) < 2) or jobs() == 1:
        return map(function, items)
    return _on_threads(function, items, jobs())


def _on_threads(function: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    pool, abandoned = ThreadPoolExecutor(workers), Event()

    def run(item: T) -> R:
        _jobs.set(1)  # The threads are all busy already, so each runs its nested calls itself.
        _abandoned.set((*_abandoned.get(), abandoned))
        return function(item)

    running: deque[Future[R]] = deque()
    try:
        for item in items:
            running.append(pool.submit(copy_context().run, run, item))
            while running and (len(running) > workers or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)
