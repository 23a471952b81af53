"""Renames, merges and drops labels, as sections change over the years."""

import json
import os
import tomllib
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

import attrs

from awacate.encoding import decode
from awacate.errors import CorpusError

from .document import Document, History
from .io.private_csv import csv
from .io.source import unreadable
from .records.values import label_key, to_name
from .taxonomy.scheme import Scheme

LabelMap = dict[str, str]
"""From an old label's key to its new name, or to "" to drop it."""


def read_label_map(given: str | os.PathLike[str] | Mapping[Any, Any]) -> LabelMap:
    """From a dict, a JSON or TOML table, or a table or list of `old = new` with two columns."""
    pairs = given.items() if isinstance(given, Mapping) else _pairs(Path(given))
    found: LabelMap = {}
    for old, new in pairs:
        if not isinstance(new, str | int | None):
            raise CorpusError(
                f"the label map must give {old!r} one new name. Quote a name with a dot."
            )
        name = (new is not False and to_name(new)) or ""
        if found.setdefault(label_key(str(old)), name) != name:
            raise CorpusError(f"the label map gives {old!r} two new names. Keep one.")
    return found


def relabelled(
    documents: list[Document], label_map: LabelMap, *, in_place: bool = False
) -> list[Document]:
    """The documents with their labels mapped once. One that loses them all is unlabelled."""

    @cache
    def mapped(labels: tuple[str, ...]) -> tuple[str, ...] | None:
        names = (label_map.get(label_key(label), label) for label in labels)
        return tuple(dict.fromkeys(filter(None, names))) or None

    @cache
    def continued(history: History) -> History:
        earlier = (history.label_map or {}).items()
        both = label_map | {old: label_map.get(label_key(new), new) for old, new in earlier}
        return attrs.evolve(history, label_map=both)

    documents = documents if in_place else list(map(copy, documents))
    for document in documents:
        if document.history.label_map != label_map:
            document.labels = document.labels and mapped(document.labels)
            document.history = continued(document.history)
    return documents


def label_map_of(documents: Iterable[Document]) -> LabelMap:
    """The maps that these documents have been through, as one."""
    histories = dict.fromkeys(document.history for document in documents)
    return {old: new for one in histories for old, new in (one.label_map or {}).items()}


def label_names_of(documents: Iterable[Document]) -> dict[str, str]:
    """By code, the names of those labels that came with one."""
    histories = dict.fromkeys(document.history for document in documents)
    return {code: name for one in histories for code, name in one.label_names.items()}


def scheme_of(documents: Iterable[Document]) -> Scheme | None:
    """The first that any of them was read with."""
    histories = dict.fromkeys(document.history for document in documents)
    return next((one.scheme for one in histories if one.scheme), None)


def _pairs(path: Path) -> Iterable[tuple[Any, Any]]:
    try:
        text = decode(path.read_bytes())
        if path.suffix.lower() in (".json", ".toml"):
            return dict((json if path.suffix.lower() == ".json" else tomllib).loads(text)).items()
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, TypeError) as error:
        raise CorpusError(f"{path} is not a table of old and new labels: {error}.") from None
    lines = {n: line for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;")}
    separator = max("\t=;,", key=lambda one: sum(one in line for line in lines.values()))
    rows = {
        n: next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        for n, line in lines.items()
    }
    for number, row in rows.items():
        if len(row) < 2 or any(map(str.strip, row[2:])):
            raise CorpusError(
                f"{path}, line {number}: write the old label, {separator!r} and the new one. "
                "To drop a label, leave the new one empty."
            )
    return [(row[0], row[1]) for row in rows.values()]
