"""The base of everything that a config can name."""

import inspect
from abc import ABC
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, TypeVar, cast

import attrs

from awacate.errors import PluginError

from . import registry
from .options import checked_options, options_of

F = TypeVar("F", bound=Callable[..., Any])

State = dict[str, Any]
"""What a component has learnt: arrays, sparse matrices, numbers, strings, bytes, lists, dicts."""


@attrs.frozen
class Component(ABC):  # noqa: B024, as its subclasses have the abstract methods
    """A frozen attrs class whose fields are its options. What it learns is returned, not kept."""

    component_kind: ClassVar[str] = "component"
    component_name: ClassVar[str | None] = None
    optional_methods: ClassVar[tuple[str, ...]] = "terms", "uses_language", "takes", "gives"
    """Those that a subclass can do without, or may set as options."""

    def __init_subclass__(cls, *, name: str | None = None, kind: str | None = None) -> None:
        if kind is not None:
            cls.component_kind = kind
        # attrs builds the class a second time, without keywords but with its attributes. A name
        # is never inherited, or a subclass would reload as its parent.
        cls.component_name = name or cls.__dict__.get("component_name")
        if cls.component_name:
            registry.register(cls, cls.component_name)

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        for name in options_of(cls):
            hidden = getattr(super(cls, cls), name, None)
            if (
                callable(hidden) or isinstance(hidden, property)
            ) and name not in cls.optional_methods:
                raise PluginError(
                    f"the option {name!r} of {cls.__name__} would hide the method {name} that it "
                    "inherits. Give the option another name."
                )

    def __attrs_post_init__(self) -> None:
        _require_attrs(type(self))
        given = {name: getattr(self, name) for name in options_of(type(self))}
        for name, value in checked_options(type(self), given).items():
            object.__setattr__(self, name, value)

    def prepare(self, state: State) -> Any:
        """Build what cannot be plain data, such as a compiled pattern or another library's model.

        It runs once for each state, after fitting or loading. The other methods get its result as
        their `state`, and the model file keeps only what `fit` returned.
        """
        return state

    @property
    def document_fields(self) -> Sequence[str]:
        """The names of the `Document.fields` that it reads."""
        return ()

    @property
    def component_title(self) -> str:
        """What messages call this component."""
        return f"the {self.component_kind} {self.component_name or type(self).__name__!r}"

    @classmethod
    def inherits(cls, owner: type, *names: str) -> bool:
        """Whether these attributes are as `owner` has them, and not a subclass's own."""
        return all(getattr(cls, name) == getattr(owner, name) for name in names)


def shortcut(*skipped: str) -> Callable[[F], F]:
    """Declare a method to be a faster form of the one that it overrides, which calls `skipped`.

    A subclass that overrides any of `skipped` gets the general method back, so that its override
    is never bypassed.
    """

    def declare(method: F) -> F:
        return cast(F, _Shortcut(method, skipped))

    return declare


@attrs.define(eq=False)
class _Shortcut:
    _method: Callable[..., Any]
    _skipped: tuple[str, ...]
    _owner: Any = None
    _applies: dict[type, bool] = attrs.Factory(dict)

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner = owner

    def __get__(self, instance: Component | None, cls: type) -> Any:
        if instance is None:
            return self
        if (cls := type(instance)) not in self._applies:
            self._applies[cls] = cls.inherits(self._owner, *self._skipped)
        if self._applies[cls]:
            return self._method.__get__(instance)
        return getattr(super(self._owner, instance), self._method.__name__)

    def __call__(self, instance: Component, *arguments: Any) -> Any:
        return self.__get__(instance, type(instance))(*arguments)


def components_in(value: Any) -> Iterator[Component]:
    """The components in a value, at any depth of options, lists and tables."""
    if isinstance(value, Component):
        yield value
    if attrs.has(type(value)):
        value = attrs.astuple(value, recurse=False)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from components_in(item)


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
