"""Declares an option once, and turns config tables into components and back."""

from __future__ import annotations

import inspect
import math
import os
import types
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import attrs

from awacate.encoding import decode
from awacate.errors import ConfigError, PluginError, suggest

from . import registry

T = TypeVar("T")
Table = dict[str, Any]


@attrs.frozen
class OrFile:
    """Annotates an option that may be given as a file. The model keeps its contents."""

    parse: Callable[[str], Any]
    help: str


WordList = Annotated[tuple[str, ...], OrFile(str.split, "words, or a file")]
"""A list of words, or a file of them. The words themselves go into the model."""

SCALARS = {bool: "true or false", int: "a whole number", float: "a number", str: "a text"}
_may_read_files = ContextVar("may_read_files", default=True)

files_read: set[Path] = set()
"""The configs, the files that options name and the plugins' files. No command writes over them."""


class Sourced(str):
    """A string from a config file. Paths start at its folder, and its package's names win."""

    __slots__ = ("folder", "package")
    folder: Path
    package: str | None


def option(
    default: T,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    above: float | None = None,
    below: float | None = None,
    ascending: bool = False,
    only_with: Mapping[str, Any] | None = None,
    search: tuple[float, float] | list[Any] | None = None,
) -> T:
    """An attrs field with the help and bounds that configs, errors and the docs all use.

    `only_with` gives the values that other options, or `labels`, must have for it to matter.
    `search` is what `tune` tries: a pair of the lowest and the highest number, or a list of values.
    """
    if isinstance(search, tuple) and not (len(search) == 2 and search[0] < search[1]):
        raise PluginError(f"search must be (lowest, highest) or a list of values, not {search}.")
    bounds = {"at least": minimum, "at most": maximum, "above": above, "below": below}
    stated = {words: bound for words, bound in bounds.items() if bound is not None}
    metadata = {"help": help, "bounds": stated, "ascending": ascending, "only_with": only_with}
    return attrs.field(default=default, kw_only=True, metadata=metadata | {"search": search})


def build(kind: str, table: Any, where: str = "") -> Any:
    """Make a component from a table (`use` and options) or a bare name. One that is made passes."""
    where = where or kind
    if getattr(table, "component_kind", None) == kind:
        if isinstance(table, type):
            raise ConfigError(f"{where} is a class. Make one: {table.__name__}().")
        return table
    if isinstance(table, str):
        table = {"use": table}
    if not isinstance(table, Mapping) or not isinstance(table.get("use"), str | type):
        raise ConfigError(
            f'{where} must be a {kind}: a name, or a table with use = "NAME". Found {table!r}.'
        )
    use = table["use"]
    if use == "none" and len(table) > 1:
        raise ConfigError(f"{where} is left out, so it has no options. Set {where}.use as well.")
    try:
        cls: Any = (
            use
            if isinstance(use, type)
            else registry.find(kind, use, getattr(use, "package", None)).load()
        )
    except ConfigError as error:
        raise ConfigError(f"{where}.use: {error}") from None
    if inspect.isabstract(cls):
        missing = ", ".join(sorted(cls.__abstractmethods__))
        raise ConfigError(f"{where}.use: {cls.__name__} must define {missing}.")
    given = {key: value for key, value in table.items() if key != "use"}
    for field in options_of(cls).values():
        if field.default is attrs.NOTHING and field.name not in given:
            raise ConfigError(f"{where}.{field.name} has no default. Give it a value.")
    return cls(**checked_options(cls, given, where))


def describe(value: Any, *, qualified: bool = False) -> Any:
    """The plain data from which `build` makes an equal component."""
    if hasattr(value, "component_kind"):
        entry = registry.entry_of(type(value))
        shared = sum(other.name == entry.name for other in registry.entries(entry.kind)) > 1
        use = f"{entry.package}:{entry.name}" if qualified or shared else entry.name
        fields = options_of(type(value)).values()
        # TOML has no null: an option that is unset by default is left out, else it is "none".
        value = {"use": use} | {
            field.name: "none" if getattr(value, field.name) is None else getattr(value, field.name)
            for field in fields
            if getattr(value, field.name) is not None or field.default is not None
        }
    if isinstance(value, Mapping):
        return {key: describe(item, qualified=qualified) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [describe(item, qualified=qualified) for item in value]
    return str(value) if isinstance(value, Path | str) else value


def checked_options(cls: Any, given: Mapping[str, Any], where: str = "") -> Table:
    """Check values against the class's annotations and bounds, and convert them."""
    where = where or cls.__name__
    fields = options_of(cls)
    checked = {}
    for name, value in given.items():
        key = f"{where}.{name}"
        if name not in fields:
            choices = suggest(name, fields) if fields else "It takes no options."
            if inner := [
                n for n, hint in hints(cls).items() if n in fields and "awacate." in str(hint)
            ]:
                choices += f" Those of its parts are under {where}.{inner[0]}."
            raise ConfigError(f"{key} is not an option of {cls.component_name!r}. {choices}")
        checked[name] = convert(value, hints(cls).get(name, Any), key)
        _check_bounds(checked[name], fields[name].metadata.get("bounds", {}), key)
        if fields[name].metadata.get("ascending") and list(value) != sorted(value):
            raise ConfigError(f"{key} must have the smaller number first, not {list(value)}.")
    return checked


def idle_options(component: Any, labels: str) -> Iterator[tuple[str, str]]:
    """The options that are set but have no effect, each with the setting that it would need."""
    for name, field in options_of(type(component)).items():
        for other, needed in (field.metadata.get("only_with") or {}).items():
            found = labels if other == "labels" else getattr(component, other)
            if found != needed and getattr(component, name) != field.default:
                yield name, f"{other}={needed}"


@contextmanager
def without_files() -> Iterator[None]:
    """Refuse options that name a file to read, as a model's config holds all that it needs."""
    token = _may_read_files.set(False)
    try:
        yield
    finally:
        _may_read_files.reset(token)


def options_of(cls: type) -> dict[str, attrs.Attribute[Any]]:
    return {field.name: field for field in attrs.fields(cls) if field.init}


@cache
def hints(cls: type) -> dict[str, Any]:
    return typing.get_type_hints(cls, include_extras=True)


def convert(value: Any, hint: Any, key: str) -> Any:
    """`value` as the type `hint`, or an error that names `key`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        names_file = isinstance(arguments[1], OrFile) and isinstance(value, str | os.PathLike)
        if names_file and _may_read_files.get():
            value = _read(_path(value), arguments[1], key)
        return convert(value, arguments[0], key)
    if origin in (typing.Union, types.UnionType):
        return _convert_any_of(value, arguments, key)
    if origin is Literal:
        if str(value).lower() in arguments:  # As in `Cosine`, or `--set learner.vote=1`.
            value = str(value).lower()
        if value not in arguments:
            raise ConfigError(f"{key} cannot be {value!r}. {suggest(value, map(str, arguments))}")
        return arguments[arguments.index(value)]
    if origin in (tuple, list, Sequence):
        if not isinstance(value, tuple | list):
            raise ConfigError(f"{key} must be a list, such as [{value!r}].")
        fixed = origin is tuple and Ellipsis not in arguments
        if fixed and len(value) != len(arguments):
            raise ConfigError(f"{key} must be a list of {len(arguments)} values, not {value!r}.")
        items = [
            convert(item, arguments[n if fixed else 0], f"{key}[{n}]")
            for n, item in enumerate(value)
        ]
        return items if origin is list else tuple(items)
    if origin in (dict, Mapping):
        if not isinstance(value, Mapping):
            raise ConfigError(f"{key} must be a table, not {value!r}.")
        return {name: convert(item, arguments[1], f"{key}.{name}") for name, item in value.items()}
    if hasattr(hint, "component_kind"):
        return build(hint.component_kind, value, key)
    if hint is Path:
        if not isinstance(value, str | os.PathLike):
            raise ConfigError(f"{key} must be a path, not {value!r}.")
        return _path(value)
    return _convert_scalar(value, hint, key) if hint in SCALARS else value


def _convert_any_of(value: Any, choices: tuple[Any, ...], key: str) -> Any:
    is_none = value in ("none", {"use": "none"})
    if is_none and Literal["none"] in choices:
        return "none"
    if type(None) in choices and (value is None or is_none):
        return None
    errors = []
    for choice in choices:
        if choice is not type(None):
            try:
                return convert(value, choice, key)
            except ConfigError as error:
                errors.append(error)
    raise ConfigError(" Or: ".join(map(str, errors)))


def _convert_scalar(value: Any, hint: type, key: str) -> Any:
    accepted = {int: Integral, float: Real}.get(hint, hint)
    fits = isinstance(value, accepted) and (hint is bool or not isinstance(value, bool))
    if not fits or (hint is float and not math.isfinite(value)):
        raise ConfigError(f"{key} must be {SCALARS[hint]}, not {value!r}.")
    return hint(value)


def _check_bounds(value: Any, bounds: Mapping[str, float], key: str) -> None:
    if isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _check_bounds(item, bounds, key)
    if not isinstance(value, int | float):
        return
    for words, bound in bounds.items():
        holds = {
            "at least": value >= bound,
            "at most": value <= bound,
            "above": value > bound,
            "below": value < bound,
        }
        if not holds[words]:
            allowed = " and ".join(f"{words} {bound:g}" for words, bound in bounds.items())
            raise ConfigError(f"{key} must be {allowed}, not {value!r}.")


def _path(value: str | os.PathLike[str]) -> Path:
    path = Path(getattr(value, "folder", ""), value)
    files_read.add(path.absolute())
    return path


def _read(path: Path, form: OrFile, key: str) -> Any:
    try:
        return form.parse(decode(path.read_bytes()))
    except OSError as error:
        raise ConfigError(f"{key}: cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise ConfigError(f"{key}: {path}: {error}") from None
