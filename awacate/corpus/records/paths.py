"""Paths into nested records, such as `data.text` or `subjects[rel=about].name`."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

Getter = Callable[[Any], Any]
_STEP = re.compile(r"\[([^\[\]]*)\]|([^.\[\]]+)")
_CONDITION = re.compile(r"\s*(.+?)\s*(?:(!?=)\s*(.*?))?\s*")
_INDEX = re.compile(r"-?\d+")
_DEEPEST, _LISTS = 5, (list, tuple)


@lru_cache(maxsize=256)
def getter(path: str) -> Getter:
    """From a record to what is at `path`, or `None`. A path through a list gives a list."""
    steps = [
        partial(_item, int(own)) if _INDEX.fullmatch(own := name or inside)
        else partial(_member, name) if name
        else _condition(inside)
        for inside, name in _STEP.findall(path.removeprefix("$"))
        if name or inside.strip(" *")
    ]  # fmt: skip

    def get(value: Any) -> Any:
        for step in steps:
            if (value := step(value)) is None:
                break
        return value

    return get


def paths_in(records: Iterable[Any]) -> list[str]:
    """The paths of all that is nested in these records."""
    found = (path for record in records for path in _paths(record, "", 0) if "." in path)
    return list(dict.fromkeys(found))


def _paths(value: Any, prefix: str, depth: int) -> Iterator[str]:
    value = _parsed(value)
    for one in value[:3] if isinstance(value, list) else [value]:
        for name, inner in one.items() if isinstance(one, Mapping) and depth < _DEEPEST else ():
            yield f"{prefix}{name}"
            yield from _paths(inner, f"{prefix}{name}.", depth + 1)


def _member(name: str, value: Any) -> Any:
    if type(value) is dict or isinstance(value := _parsed(value), dict):
        return value.get(name)
    found = []
    for item in _items(value):
        if isinstance(item, dict) and (inner := item.get(name)) is not None:
            found += inner if type(inner) is list else [inner]
    return found or None


def _item(index: int, value: Any) -> Any:
    if isinstance(value, dict):
        return value.get(str(index))
    items = _items(value)
    return items[index] if -len(items) <= index < len(items) else None


def _items(value: Any) -> Any:
    return value if type(value) is list or isinstance(value := _parsed(value), _LISTS) else [value]


def _parsed(cell: Any) -> Any:
    """A table's cell may hold JSON."""
    try:
        return json.loads(cell) if type(cell) is str and cell.startswith(("{", "[")) else cell
    except (ValueError, RecursionError):
        return cell


def _condition(written: str) -> Getter:
    """`a` or `a|b`: has one of those. `a=x|y` and `a!=x`: has one of those values, or has not."""
    name, operator, values = _CONDITION.fullmatch(written).groups()  # type: ignore[union-attr]
    names, wanted = name.split("|"), (values or "").strip("'\"").lower().split("|")

    is_equal = operator == "="

    def select(value: Any) -> Any:
        found = []
        for item in _items(value):
            if isinstance(item, dict) and (
                (str(item.get(name)).strip().lower() in wanted) == is_equal
                if operator
                else not item.keys().isdisjoint(names)
            ):
                found += [item]
        return (value if isinstance(value, dict) else found) if found else None

    return select
