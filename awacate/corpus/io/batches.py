"""Cuts a stream of records into batches of a size that is good to work on."""

import time
from collections.abc import Callable, Iterator
from contextvars import copy_context
from threading import Event, Thread
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_CHARACTERS = 2_000_000
MOST_DOCUMENTS = 5000
_PAUSE = 0.003
"""Seconds without a new item after which a pipe counts as stalled."""
_LONGEST_WAIT = 0.25
"""The most seconds that an item waits for its batch, when a slow pipe never pauses."""


def batches(items: Iterator[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    while batch := list(_one_batch(items, size)):
        yield batch


def live_batches(items: Iterator[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """As `batches`, but what has arrived is yielded early whenever `items` blocks."""
    while True:
        batch = _Arrivals(_one_batch(items, size))
        yield from batch.parts()
        if not batch.items:
            return


def _one_batch(items: Iterator[T], size: Callable[[T], int]) -> Iterator[T]:
    characters = 0
    for _, item in zip(range(MOST_DOCUMENTS), items, strict=False):
        yield item
        characters += size(item)
        if characters >= MOST_CHARACTERS:
            return


class _Arrivals(Generic[T]):
    """Collects items on a background thread, so that a slow pipe does not block the caller."""

    def __init__(self, coming: Iterator[T]) -> None:
        self.items: list[T] = []
        self._error: BaseException | None = None
        self._news, self._done = Event(), Event()
        # A daemon, so that a pipe that stays open cannot keep the program alive.
        Thread(target=copy_context().run, args=(self._gather, coming), daemon=True).start()

    def parts(self) -> Iterator[list[T]]:
        taken, done = 0, False
        while not done:
            self._news.wait()
            self._wait_for_a_pause()
            self._news.clear()
            done = self._done.is_set()
            if part := self.items[taken:]:
                taken += len(part)
                yield part
        if self._error:
            raise self._error

    def _wait_for_a_pause(self) -> None:
        deadline, seen = time.monotonic() + _LONGEST_WAIT, -1
        while seen < len(self.items) and time.monotonic() < deadline:
            seen = len(self.items)
            self._done.wait(_PAUSE)

    def _gather(self, coming: Iterator[T]) -> None:
        try:
            for item in coming:
                self.items.append(item)
                if not self._news.is_set():
                    self._news.set()
        except BaseException as error:
            self._error = error
        self._done.set()
        self._news.set()
