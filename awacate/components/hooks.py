"""The hooks that cut across stages. Packages implement them in the group `awacate.hooks`."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cache
from typing import TYPE_CHECKING

import pluggy

from . import registry

if TYPE_CHECKING:
    import click

    from awacate.corpus import Document
    from awacate.system.model.prediction import Prediction

hookimpl = pluggy.HookimplMarker("awacate")
_hookspec = pluggy.HookspecMarker("awacate")
_quiet = ContextVar("quiet", default=False)


class Hooks:
    """What a plugin may implement, with any subset of the arguments."""

    @_hookspec
    def awacate_stage_started(self, stage: str, total: int | None) -> None:
        """A stage of work begins. `total` is its number of steps, if that is known."""

    @_hookspec
    def awacate_stage_advanced(self, stage: str, steps: int) -> None:
        """A stage has done `steps` more steps."""

    @_hookspec
    def awacate_stage_finished(self, stage: str) -> None:
        """A stage has ended, well or badly."""

    @_hookspec
    def awacate_notice(self, message: str) -> None:
        """There is something that the user should know, though nothing has failed."""

    @_hookspec
    def awacate_documents_read(self, documents: Sequence[Document]) -> None:
        """Documents are about to be learnt from or classified. These copies may be changed."""

    @_hookspec
    def awacate_predictions_made(
        self, documents: Sequence[Document], predictions: Sequence[Prediction]
    ) -> None:
        """A batch of documents has been classified."""

    @_hookspec
    def awacate_commands(self, group: click.Group) -> None:
        """Add commands to the `awacate` command line."""


broken: dict[str, tuple[str, str]] = {}
"""Hook plugins that could not be loaded, by name: their package and the reason."""


@cache
def manager() -> pluggy.PluginManager:
    """The plugin manager, with every installed hook plugin that loads."""
    plugins = pluggy.PluginManager("awacate")
    plugins.add_hookspecs(Hooks)
    for point in registry.entry_points().select(group="awacate.hooks"):
        try:
            plugins.register(point.load(), name=f"{registry.package_of(point)}:{point.name}")
        except (Exception, SystemExit) as error:
            broken[point.name] = registry.package_of(point), f"{type(error).__name__}: {error}"
    return plugins


@contextmanager
def listening(plugin: object) -> Iterator[None]:
    """Register an object's hook implementations for the length of a `with` block."""
    manager().register(plugin)
    try:
        yield
    finally:
        manager().unregister(plugin)


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announce a stage of work. Yields the function that reports steps done."""
    hook = manager().hook
    hook.awacate_stage_started(stage=name, total=total)
    try:
        yield lambda steps: hook.awacate_stage_advanced(stage=name, steps=steps)
    finally:
        hook.awacate_stage_finished(stage=name)


def as_read(documents: Sequence[Document]) -> Sequence[Document]:
    """The documents as plugins leave them. The caller's own are never changed."""
    hook = manager().hook.awacate_documents_read
    if hook.get_hookimpls():
        documents = [copy(document) for document in documents]
        hook(documents=documents)
    return documents


def predictions_made(documents: Sequence[Document], predictions: Sequence[Prediction]) -> None:
    if (hook := manager().hook.awacate_predictions_made).get_hookimpls():
        hook(documents=documents, predictions=predictions)


@contextmanager
def quietly() -> Iterator[None]:
    """Drop the notices of a rehearsal, which would only repeat or contradict the real ones."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


def notice(message: str) -> None:
    """Tell the user something: through the hook if anyone listens, else through logging."""
    if not _quiet.get():
        notice_always(message)


def notice_always(message: str) -> None:
    hook = manager().hook.awacate_notice
    if hook.get_hookimpls():
        hook(message=message)
    else:
        logging.getLogger("awacate").warning("%s", message)
