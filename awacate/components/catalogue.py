"""Describes the components that are installed, from their classes alone."""

import inspect
import types
import typing
from pathlib import Path
from typing import Any

import attrs

from awacate.errors import AwacateError, ConfigError, suggest

from . import hooks, registry
from .options import SCALARS, OrFile, describe, hints, options_of

HOOKS = "hooks"


def catalogue(query: str | None = None) -> list[dict[str, Any]]:
    """Every component, or those of one kind, name or package. Only these are imported."""
    everything = [entry for kind in registry.KINDS for entry in registry.entries(kind)]
    kind = query and _kind_called(query)
    chosen = [
        entry
        for entry in everything
        if query in (None, entry.name, entry.package, f"{entry.package}:{entry.name}")
        or entry.kind == kind
    ]
    if query and not kind and not chosen:
        names = {*registry.KINDS, *(entry.name for entry in everything)}
        raise ConfigError(f"there is no kind or component {query!r}. {suggest(query, names)}")
    return [*map(_described, chosen), *(_hook_plugins() if query in (None, HOOKS) else ())]


def _kind_called(word: str) -> str | None:
    """The kind that a word names, in the singular or the plural."""
    return next((kind for kind in (*registry.KINDS, HOOKS) if word in (kind, f"{kind}s")), None)


def _described(entry: registry.Entry) -> dict[str, Any]:
    item = _item(entry.kind, entry.name, entry.package)
    try:
        cls: Any = entry.load()
        options = [_option(field, hints(cls).get(field.name)) for field in options_of(cls).values()]
    except (AwacateError, NameError) as error:
        return item | {"broken": str(error)}
    return item | {"help": inspect.cleandoc(cls.__doc__ or ""), "options": options}


def _hook_plugins() -> list[dict[str, Any]]:
    hooks.manager()
    return [
        _item(HOOKS, point.name, registry.package_of(point))
        | ({"broken": hooks.broken[point.name][1]} if point.name in hooks.broken else {})
        for point in registry.entry_points().select(group="awacate.hooks")
    ]


def _item(kind: str, name: str, package: str) -> dict[str, Any]:
    return {
        "kind": kind,
        "name": name,
        "package": package,
        "help": "",
        "options": [],
        "broken": None,
    }


def _option(field: "attrs.Attribute[Any]", hint: Any) -> dict[str, Any]:
    default = None if field.default is attrs.NOTHING else field.default
    if factory := getattr(default, "factory", None):
        default = None if getattr(default, "takes_self", False) else factory()
    bounds = [f"{words} {bound:g}" for words, bound in field.metadata.get("bounds", {}).items()]
    if search := field.metadata.get("search"):
        is_range = isinstance(search, tuple)
        tried = "from {:g} to {:g}".format(*search) if is_range else f"among {len(search)}"
        bounds.append(f"tuned {tried}")
    return {
        "name": field.name,
        "default": describe(default),
        "values": ", ".join([_values(hint), *bounds]),
        "help": field.metadata.get("help", ""),
    }


def _values(hint: Any) -> str:
    """What an option of this type accepts, in words."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return arguments[1].help if isinstance(arguments[1], OrFile) else _values(arguments[0])
    if origin is typing.Literal:
        return " or ".join(f'"{choice}"' for choice in arguments)
    if origin in (typing.Union, types.UnionType):
        return " or ".join(dict.fromkeys(map(_values, arguments)))
    if origin in (tuple, list):
        size = f" of {len(arguments)}" if origin is tuple and Ellipsis not in arguments else ""
        return f"a list{size}, each {_values(arguments[0])}"
    if hasattr(hint, "component_kind"):
        return f"a {hint.component_kind}"
    words = {**SCALARS, Path: "a path", type(None): '"none"'}
    return "a table" if origin is dict else words.get(hint, "any value")
