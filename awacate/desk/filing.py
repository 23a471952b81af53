"""Lets the live model file the documents that it is sure of. The others wait for a person."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from awacate.corpus import Document
from awacate.system.model.model import Model
from awacate.system.model.prediction import Prediction
from awacate.system.model.selective import NO_PROMISE

from . import categories, decisions, queue
from .categories import Categories
from .decisions import Decision
from .file import one

USUAL_PRECISION = 0.95


def predict(
    model: Model | None, documents: Sequence[Document], precision: float
) -> list[Prediction]:
    if model and model.is_calibrated:
        return model.classify(documents, min_precision=precision)
    reason = NO_PROMISE if model else "no model yet"
    return [Prediction(own.id, [], {}, "und", review=True, reason=reason) for own in documents]


def apply(
    db: Connection, known: Categories, fingerprint: str, found: Mapping[int, Prediction]
) -> None:
    """A person's label always stands, even one that was given a moment ago."""
    filed, waiting = [], []
    for number, prediction in found.items():
        given_by = one(db, "SELECT given_by FROM documents WHERE number = ?", number)
        if given_by == "person":
            continue
        labels = list(map(known.current, prediction.labels))
        if None in labels and not prediction.is_parent:
            prediction.review, prediction.reason = True, "its category has been removed"
        if not prediction.review:
            ensured = categories.ensure(db, known, prediction.labels)
            filed.append(Decision(number, list(ensured.values()), "model"))
            continue
        waiting.append((number, number, prediction.reason))
        if given_by == "model":  # Of its earlier text.
            filed.append(Decision(number, None, "nobody"))
    decisions.record(db, f"model {fingerprint}", "model", filed)
    queue.add(db, "unsure", waiting)
