"""Finds the components of a configuration by the dotted keys that set their options."""

from collections.abc import Iterator
from typing import Any

import attrs

from awacate.components.component import Component
from awacate.components.options import options_of

from .settings import Settings


def components_by_key(settings: Settings) -> dict[str, Component | None]:
    """Such as `learner.members.0`. A stage that is left out is `None`."""
    stages = attrs.asdict(settings.stages, recurse=False)
    top = {"identifier": settings.identifier, "decision": settings.decision, **stages}
    for code, own in settings.language.items():
        differing = attrs.asdict(own, recurse=False).items()
        top |= {f"language.{code}.{key}": one for key, one in differing if one != stages[key]}
    left_out: dict[str, Component | None] = {key: None for key in top if top[key] is None}
    return left_out | {key: one for name in top for key, one in _within(name, top[name])}


def has_option(settings: Settings, key: str) -> bool:
    """Whether the component that a key leads into has that option, and would heed it."""
    components, parts = components_by_key(settings), key.split(".")
    for depth in range(len(parts) - 1, 0, -1):
        if (owner := ".".join(parts[:depth])) in components:
            component, name = components[owner], parts[depth]
            return name == "use" or (component is not None and heeds(component, name))
    return True


def heeds(component: Component, name: str, labels: str | None = None) -> bool:
    """`labels` is `single` or `multi`, if that is known."""
    if not (field := options_of(type(component)).get(name)):
        return False
    return all(
        needed == ((labels or needed) if other == "labels" else getattr(component, other))
        for other, needed in (field.metadata.get("only_with") or {}).items()
    )


def _within(key: str, value: Any) -> Iterator[tuple[str, Component]]:
    if isinstance(value, Component):
        yield key, value
        for name in options_of(type(value)):
            yield from _within(f"{key}.{name}", getattr(value, name))
    elif isinstance(value, tuple | list):
        for number, item in enumerate(value):
            yield from _within(f"{key}.{number}", item)
