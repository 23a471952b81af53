"""The framework's own learnt state: typed records, which a model file can hold."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import attrs

from awacate.errors import AwacateError, PluginError

from .component import Component

T = TypeVar("T")
C = TypeVar("C", bound=Component, covariant=True)

RECORDS: dict[str, type] = {}
"""The only classes that a model file may name."""


def saved_as(name: str) -> Callable[[type[T]], type[T]]:
    """Let model files hold an attrs class. `name` and its fields are then part of the format."""

    def register(cls: type[T]) -> type[T]:
        RECORDS[name] = cls
        return cls

    return register


def prepare(component: Component, state: Any) -> Any:
    """What `component.prepare` makes of a state, which is itself left as it is."""
    given = dict(state) if isinstance(state, dict) else state
    try:
        prepared = component.prepare(given)
    except AwacateError:
        raise
    except Exception as error:
        raise PluginError(f"prepare() of {component.component_title} failed: {error!r}") from error
    return given if prepared is None else prepared


@saved_as("fitted")
@attrs.frozen(eq=False)
class Fitted(Generic[C]):
    """A component, with what it has learnt."""

    component: C
    learnt: Any
    """As `fit` returned it. Only this is saved or pickled."""
    state: Any = attrs.field(init=False, repr=False)
    """As `prepare` returned it."""

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "state", self._prepare())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.component, self.learnt)

    def _prepare(self) -> Any:
        return prepare(self.component, self.learnt)
