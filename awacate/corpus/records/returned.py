"""Reads who gave each label, also from a spreadsheet that `classify` wrote and an editor fixed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import count, takewhile
from typing import Any

from .fields import simplified
from .labels import Labels, to_labels
from .values import label_key

ANSWER, MODELS_ANSWER = "labels", "model_labels"
"""`classify` writes its answer in both columns, and an editor changes the first."""
NAMES = "label_names"
UNDER_PARENT = "parent"
"""In the column `note`."""
_PREFIX = "input"


def to_labeller(value: object) -> str | None:
    """`model` or `review`. Anything else is a person's label on an ordinary document."""
    who = str(value).strip().lower()
    return who if who in ("model", "review") else None


def is_returned(fields: Iterable[str], prefix: str = "") -> bool:
    """Whether these are the columns that `classify` writes, each after `prefix`."""
    names = {
        name.removeprefix(prefix) for name in map(simplified, fields) if name.startswith(prefix)
    }
    return ANSWER in names and (
        simplified(MODELS_ANSWER) in names or {"score", "runnersup"} <= names
    )


def label_cell(labels: Sequence[str]) -> str:
    """As `classify` writes them. A label with a semicolon needs the form of a list."""
    return repr(list(labels)) if any(";" in label for label in labels) else "; ".join(labels)


def returned_labels(
    record: dict[str, Any], own: Labels, names: dict[str, str]
) -> tuple[Labels, str | None]:
    """A row's labels and who gave them. `names` are its columns, by their simplified names.

    `own` are the labels that it came with. Each time that the sheet was classified again,
    the earlier answers got another `input_` before their names.
    """
    prefixes = _prefixes(tuple(names))
    renamed = record.get(names.get(_PREFIX * len(prefixes) + ANSWER, ""))
    labels, who = own or _cell_labels(renamed) or None, None
    for prefix in reversed(prefixes):
        answer = names[prefix + ANSWER]
        now = _cell_labels(record.get(answer))
        before = _cell_labels(record.get(names.get(prefix + simplified(MODELS_ANSWER), answer)))
        if set(map(label_key, now)) != set(map(label_key, before)):
            labels, who = now, "review"
        elif who == "model" or not (labels or who):
            # A parent says only that the model was unsure.
            is_parent = UNDER_PARENT in str(record.get(names.get(prefix + "note", ""))).split(", ")
            labels, who = None if is_parent else now or None, "model"
    return labels, who


@lru_cache(maxsize=16)
def _prefixes(names: tuple[str, ...]) -> list[str]:
    return list(takewhile(partial(is_returned, names), (_PREFIX * n for n in count())))


def _cell_labels(cell: Any) -> tuple[str, ...]:
    if not isinstance(cell, str) or cell.startswith("["):
        return to_labels(cell) or ()
    # An apostrophe was put before anything that a spreadsheet would take for a formula.
    is_defused = cell.startswith(("'=", "'+", "'-", "'@"))
    return to_labels(cell[is_defused:], ";") or ()
