"""The rows of a comparison: each config with each combination of the values that apply to it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import attrs

from awacate.components import hooks
from awacate.errors import AwacateError, ConfigError
from awacate.system.config.keys import has_option
from awacate.system.config.sources import ConfigSource
from awacate.system.system import CategorisationSystem

from .ranking import Row

Candidate = ConfigSource | CategorisationSystem
Candidates = Sequence[Candidate] | Mapping[str, Candidate]
Changes = Sequence[str | Mapping[str, Any]]


def rows_of(configs: Candidates, vary: Mapping[str, Sequence[Any]], changes: Changes) -> list[Row]:
    if isinstance(configs, str) or any(isinstance(values, str) for values in vary.values()):
        raise ConfigError("configs, and the values of vary, must be lists.")
    points = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    cells = [
        (name, source, point, _applying(source, changes, point))
        for (name, source), point in product(_named(configs), points)
    ]
    # A key that applies nowhere is a mistake, which its rows should name.
    nowhere = set(vary).difference(*(keys for *_, keys in cells))
    rows: list[Row] = []
    made: list[tuple[Candidate, str]] = []
    for name, source, point, keys in cells:
        row = Row(name, {key: point[key] for key in point if key in keys or key in nowhere})
        if not point or not any(source is own and row.name == its for own, its in made):
            made.append((source, row.name))
            rows.append(_with_system(row, source, changes))
    return rows


def _named(configs: Candidates) -> Iterator[tuple[str, Candidate]]:
    if isinstance(configs, Mapping):
        yield from configs.items()
        return
    for number, source in enumerate(configs, 1):
        is_path = isinstance(source, str | os.PathLike)
        yield os.fspath(source) if is_path else f"config {number}", source  # type: ignore[arg-type]


def _applying(source: Candidate, changes: Changes, point: dict[str, Any]) -> set[str]:
    """A key may come to apply through another, as `learner.k` does through `learner.use`."""
    keys = {key for key in point if "." not in key}
    with hooks.quietly():
        for _ in point:
            try:
                settings = _system(source, [*changes, {key: point[key] for key in keys}]).settings
            except AwacateError:
                return keys
            if not (
                more := [key for key in point if key not in keys and has_option(settings, key)]
            ):
                break
            keys.add(min(more, key=lambda key: key.removesuffix(".use").count(".")))
    return keys


def _system(source: Candidate, changes: Changes) -> CategorisationSystem:
    if not isinstance(source, CategorisationSystem):
        return CategorisationSystem.from_config(source, *changes)
    return source.from_config(source.config, *changes) if any(changes) else source


def _with_system(row: Row, source: Candidate, changes: Changes) -> Row:
    try:
        return attrs.evolve(row, system=_system(source, [*changes, row.varied]))
    except AwacateError as error:
        return row.failed(error)
