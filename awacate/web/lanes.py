"""Keeps long work out of the way of short work, and stops it when its caller has gone."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from awacate.components import hooks
from awacate.corpus import Document

T = TypeVar("T")


class Sizes(NamedTuple):
    short: int
    """The most characters of a request that is done in a moment."""
    step_characters: int
    step_documents: int

    def is_short(self, documents: list[Document]) -> bool:
        return len(documents) <= self.step_documents and sum(map(_size, documents)) <= self.short


PLAIN, EXPLAINED = Sizes(100_000, 2_000_000, 1000), Sizes(20_000, 20_000, 8)


class Lanes:
    def __init__(self) -> None:
        self._short, self._long = ThreadPoolExecutor(2), ThreadPoolExecutor(2)

    async def run(
        self, work: Callable[[list[Document]], list[T]], documents: list[Document], sizes: Sizes
    ) -> list[T]:
        """Long requests take turns, a step each, and one that is cancelled takes no more."""

        def quietly(step: list[Document]) -> list[T]:
            with hooks.quietly():  # The first step has given the request's notices.
                return work(step)

        loop, found = asyncio.get_running_loop(), list[T]()
        lane = self._short if sizes.is_short(documents) else self._long
        for step in _steps(documents, sizes):
            found += await loop.run_in_executor(lane, quietly if found else work, step)
        return found


async def while_wanted(request: Request, work: Awaitable[T]) -> T:
    """Cancel the work if the caller hangs up. The request's body must have been read."""

    async def hung_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, watching = asyncio.ensure_future(work), asyncio.create_task(hung_up())
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise HTTPException(408, "The caller has gone.")
        return working.result()
    finally:
        working.cancel()
        watching.cancel()


def _size(document: Document) -> int:
    return document.length + len(document.title or "")


def _steps(documents: list[Document], sizes: Sizes) -> Iterator[list[Document]]:
    step, characters = list[Document](), 0
    for document in documents:
        characters += _size(document)
        if step and (len(step) == sizes.step_documents or characters > sizes.step_characters):
            yield step
            step, characters = [], _size(document)
        step.append(document)
    yield step
