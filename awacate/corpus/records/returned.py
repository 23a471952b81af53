"""Reads who gave each label, also from a spreadsheet that `classify` wrote and an editor fixed."""

from collections.abc import Sequence
from typing import Any

from .fields import simplified
from .values import label_key, to_labels

ANSWER, MODELS_ANSWER = "labels", "model_labels"
"""`classify` writes its answer in both columns, and an editor changes the first."""
Labels = tuple[str, ...] | None


def to_labeller(value: object) -> str | None:
    """`model` or `review`. Anything else is a person's label on an ordinary document."""
    who = str(value).strip().lower()
    return who if who in ("model", "review") else None


def is_returned(fields: Sequence[str]) -> bool:
    """Whether these are the columns that `classify` writes."""
    names = set(map(simplified, fields))
    return ANSWER in names and (
        simplified(MODELS_ANSWER) in names or {"score", "runnersup"} <= names
    )


def label_cell(labels: Sequence[str]) -> str:
    """As `classify` writes them. A label with a semicolon needs the form of a list."""
    return repr(list(labels)) if any(";" in label for label in labels) else "; ".join(labels)


def returned_labels(answer: Any, models: Any, own: Labels) -> tuple[Labels, str | None]:
    """A row's labels and who gave them. `own` are those that it had before it was classified."""
    now, before = _cell_labels(answer), _cell_labels(models)
    if set(map(label_key, now)) != set(map(label_key, before)):
        return now, "review"
    return (own, None) if own else (now or None, "model")


def _cell_labels(cell: Any) -> tuple[str, ...]:
    if not isinstance(cell, str) or cell.startswith("["):
        return to_labels(cell) or ()
    # An apostrophe was put before anything that a spreadsheet would take for a formula.
    is_defused = cell.startswith(("'=", "'+", "'-", "'@"))
    return to_labels(cell[is_defused:], ";") or ()
