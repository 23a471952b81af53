"""The interface of executors, which spread independent tasks beyond this process."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import attrs

from awacate.components import hooks
from awacate.components.component import Component
from awacate.components.options import build

from .threads import in_parallel

T = TypeVar("T")
R = TypeVar("R")
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


@attrs.frozen
class Executor(Component, kind="executor"):
    """Runs tasks somewhere. No result may depend on where."""

    @abstractmethod
    def running(self) -> AbstractContextManager[Map]:
        """Start up, and give a `map(function, items)` that yields its results in order.

        The function may hold much data, so send it once. The items may be a long stream.
        """


@attrs.frozen
class Threads(Executor, name="threads"):
    """This process's own threads, as when no executor is named."""

    @contextmanager
    def running(self) -> Iterator[Map]:
        yield in_parallel


_map: ContextVar[Map | None] = ContextVar("map", default=None)


@contextmanager
def using_executor(executor: Any) -> Iterator[None]:
    """Spread work over an executor, given as an object, a name or a table, in a `with` block."""
    with build("executor", executor).running() as its_map:
        token = _map.set(None if its_map is in_parallel else its_map)
        try:
            yield
        finally:
            _map.reset(token)


def is_spreading() -> bool:
    return _map.get() is not None


def spread(function: Callable[[T], R], items: Iterable[T], otherwise: Map = map) -> Iterator[R]:
    """`map` on the executor, if there is one."""
    if not (its_map := _map.get()):
        return otherwise(function, items)
    return map(pass_on_notices, its_map(partial(with_notices, function), items))


class _Notices:
    def __init__(self) -> None:
        self.heard: list[str] = []

    @hooks.hookimpl
    def awacate_notice(self, message: str) -> None:
        self.heard.append(message)


def with_notices(function: Callable[..., R], *arguments: Any) -> tuple[R, list[str]]:
    """In a worker: the result, and the notices given meanwhile."""
    with hooks.listening(notices := _Notices()):
        return function(*arguments), notices.heard


def pass_on_notices(answer: tuple[R, list[str]]) -> R:
    for message in answer[1]:
        hooks.notice(message)
    return answer[0]
