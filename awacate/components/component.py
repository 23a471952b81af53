"""The base of everything that a config can name."""

from __future__ import annotations

import inspect
from abc import ABC
from functools import cache
from typing import Any, ClassVar

import attrs

from awacate.errors import PluginError

from . import registry
from .options import checked_options, options_of

State = dict[str, Any]
"""What a component has learnt: arrays, sparse matrices, numbers, strings, bytes, lists, dicts."""


@attrs.frozen
class Component(ABC):  # noqa: B024, as its subclasses have the abstract methods
    """A frozen attrs class whose fields are its options. What it learns is returned, not kept."""

    component_kind: ClassVar[str] = "component"
    component_name: ClassVar[str | None] = None

    def __init_subclass__(cls, *, name: str | None = None, kind: str | None = None) -> None:
        if kind is not None:
            cls.component_kind = kind
        # attrs builds the class a second time, without keywords but with its attributes. A name
        # is never inherited, or a subclass would reload as its parent.
        cls.component_name = name or cls.__dict__.get("component_name")
        if cls.component_name:
            registry.register(cls, cls.component_name)

    def __attrs_post_init__(self) -> None:
        _require_attrs(type(self))
        given = {name: getattr(self, name) for name in options_of(type(self))}
        for name, value in checked_options(type(self), given).items():
            object.__setattr__(self, name, value)

    def overrides(self, owner: type, *methods: str) -> bool:
        """Has a subclass replaced any of `owner`'s `methods`? A fast path must ask first."""
        return any(getattr(type(self), name) is not getattr(owner, name) for name in methods)

    @property
    def title(self) -> str:
        """What messages call this component."""
        return f"the {self.component_kind} {self.component_name or type(self).__name__!r}"


@cache
def _require_attrs(cls: type) -> None:
    for ancestor in cls.__mro__:
        if not issubclass(ancestor, Component) or "__attrs_attrs__" in vars(ancestor):
            continue
        for name, hint in inspect.get_annotations(ancestor).items():
            if "ClassVar" not in str(hint):
                raise PluginError(
                    f"{ancestor.__name__} declares the option {name!r}, which would be neither "
                    "set nor saved. Put @attrs.frozen above the class."
                )
