"""Finds a component's class by kind and name: in entry points, or defined in this process."""

from __future__ import annotations

from functools import cache
from importlib import metadata
from typing import Any, cast

import attrs

from awacate.errors import ConfigError, PluginError, suggest

KINDS = (
    "reader",
    "identifier",
    "classifier",
    "processor",
    "selector",
    "weighting",
    "learner",
    "distance",
    "decomposer",
    "decision",
    "evaluator",
    "executor",
)
LOCAL = "local"
"""Stands for the package of a class that no installed package declares."""

_defined: dict[tuple[str, str, str], type[Any]] = {}


@attrs.frozen
class Entry:
    """A component that can be named. Its class is imported only by `load`."""

    kind: str
    name: str
    package: str
    _source: metadata.EntryPoint | type[Any]

    @property
    def version(self) -> str | None:
        return None if self.package == LOCAL else _version_of(self.package)

    def load(self) -> type[Any]:
        if isinstance(self._source, type):
            return self._source
        about = f"the {self.kind} {self.name!r} of the package {self.package}"
        try:
            found: type[Any] = self._source.load()
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"{about} cannot be imported: {type(error).__name__}: {error}. "
                f"Mend or reinstall {self.package}."
            ) from error
        declared = getattr(found, "component_kind", None), getattr(found, "component_name", None)
        if declared != (self.kind, self.name):
            raise PluginError(
                f"{about} points at {self._source.value}, which must subclass the {self.kind} "
                f'interface with name="{self.name}" in its class line.'
            )
        return found


@cache
def entry_points() -> metadata.EntryPoints:
    """Every installed entry point, read once."""
    return cast(metadata.EntryPoints, metadata.entry_points().select())


def package_of(point: metadata.EntryPoint) -> str:
    return _name_of(point.dist) if point.dist else LOCAL


@cache
def _name_of(package: metadata.Distribution) -> str:
    return package.name  # Each call parses the package's whole description.


@cache
def _version_of(package: str) -> str:
    return metadata.version(package)


@cache
def _points(kind: str) -> metadata.EntryPoints:
    return entry_points().select(group=f"awacate.{kind}s")


def register(cls: type[Any], name: str) -> None:
    """Remember a named class. Defining it again, as attrs and notebooks do, replaces it."""
    _defined[cls.component_kind, name, _root(cls.__module__)] = cls
    _entries.cache_clear()


def entries(kind: str) -> list[Entry]:
    """All components of one kind, by name, without importing any."""
    return list(_entries(kind))


@cache
def _entries(kind: str) -> list[Entry]:
    points = _points(kind)
    packaged = {(point.name, _root(point.module)) for point in points}
    local = {
        name: cls
        for (its_kind, name, root), cls in list(_defined.items())
        if its_kind == kind and (name, root) not in packaged
    }
    found = [Entry(kind, point.name, package_of(point), point) for point in points]
    found += [Entry(kind, name, LOCAL, cls) for name, cls in local.items()]
    return sorted(found, key=lambda entry: (entry.name, entry.package))


def find(kind: str, use: str, preferred: str | None = None) -> Entry:
    """The component called `name` or `package:name`. `preferred` settles a shared name."""
    package, _, name = use.rpartition(":")
    known = entries(kind)
    named = [entry for entry in known if entry.name.lower() == name.lower()]
    for entry in named:
        if entry.package == (package or preferred):
            return entry
    if package not in ("", LOCAL):
        raise PluginError(
            f"the {kind} {name!r} comes from the package {package}, which is not installed or no "
            f"longer has it. Install {package}."
        )
    if len(named) == 1:
        return named[0]
    if named:
        full = " or ".join(f"'{entry.package}:{name}'" for entry in named)
        raise ConfigError(f"more than one package has a {kind} called {name!r}. Write {full}.")
    if package == LOCAL:
        raise PluginError(
            f"the {kind} {name!r} is from a file in no package. Import that file first."
        )
    raise ConfigError(f"there is no {kind} {name!r}. {suggest(name, {e.name for e in known})}")


def entry_of(cls: type[Any]) -> Entry:
    """How a class is named in configs and model files."""
    kind, name = cls.component_kind, cls.component_name
    if name is None:
        raise PluginError(
            f"{cls.__name__} has no name, so it could not be found again. Give it one: "
            f'class {cls.__name__}({cls.__mro__[1].__name__}, name="my-{kind}").'
        )
    for point in _points(kind).select(name=name):
        if _root(point.module) == _root(cls.__module__):
            return Entry(kind, name, package_of(point), point)
    return Entry(kind, name, LOCAL, cls)


def _root(module: str) -> str:
    return module.partition(".")[0]
