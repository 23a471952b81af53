"""The hooks that cut across stages. Packages implement them in the group `awacate.hooks`."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pluggy

from awacate.errors import AwacateError, PluginError

from . import registry

if TYPE_CHECKING:
    import click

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
    def awacate_documents_read(self, documents: Sequence[Any]) -> None:
        """Documents are about to be learnt from or classified. These copies may be changed."""

    @_hookspec
    def awacate_predictions_made(
        self, documents: Sequence[Any], predictions: Sequence[Any]
    ) -> None:
        """A batch of `Document`s has been classified, with a `Prediction` for each."""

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


def implementations(hook: str) -> list[pluggy.HookImpl]:
    """In the order in which they are called."""
    found: list[pluggy.HookImpl] = getattr(manager().hook, hook).get_hookimpls()
    return found[::-1]


def plugin_name(implementation: pluggy.HookImpl) -> str:
    """Its class, or its module's file: the same whether it is installed, imported or loaded."""
    plugin = implementation.plugin
    if not isinstance(plugin, ModuleType):
        return plugin.__name__ if isinstance(plugin, type) else type(plugin).__name__
    file = Path(getattr(plugin, "__file__", None) or plugin.__name__)
    return file.parent.name if file.stem == "__init__" else file.name


def call_one(implementation: pluggy.HookImpl, **arguments: Any) -> None:
    """Call one plugin's hook. If it fails, the error names the plugin."""
    try:
        implementation.function(*[arguments[name] for name in implementation.argnames])
    except (AwacateError, BrokenPipeError):
        raise
    except Exception as error:
        raise PluginError(
            f"the hook {implementation.function.__name__} of the plugin "
            f"{plugin_name(implementation)} failed: {error!r}"
        ) from error


def call(hook: str, **arguments: Any) -> None:
    for implementation in implementations(hook):
        call_one(implementation, **arguments)


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announce a stage of work. Yields the function that reports steps done."""
    call("awacate_stage_started", stage=name, total=total)
    try:
        yield lambda steps: call("awacate_stage_advanced", stage=name, steps=steps)
    finally:
        call("awacate_stage_finished", stage=name)


@contextmanager
def quietly() -> Iterator[None]:
    """Drop notices, as those of training on a fold would repeat or contradict the real ones."""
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
    if implementations("awacate_notice"):
        call("awacate_notice", message=message)
    else:
        logging.getLogger("awacate").warning("%s", message)
