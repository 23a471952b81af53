"""What a model says of one document."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from awacate.errors import counted
from awacate.frames import Tabular

from .explanation import Explanation


@attrs.define
class Prediction:
    id: str | int | None
    labels: list[str]
    """Best first. Empty when the text has no evidence, is for review, or has no category."""
    scores: dict[str, float]
    """The best few labels' scores, best first."""
    language: str
    language_learnt: bool = True
    """False when too few training documents were in this language."""
    review: bool | None = None
    """With `min_precision` and the like: whether a person should decide."""
    explanations: list[Explanation] | None = None
    """With `explain`: one for each label, or else for the best score."""
    missing_fields: tuple[str, ...] = ()
    """Those that the model reads, and that the document lacks."""
    confidence: float = attrs.field(default=0.0, eq=False, repr=False)
    """What `min_precision` goes by: the score of the weakest label given."""
    doubt: str | None = attrs.field(default=None, eq=False, repr=False)
    """What would send it to review at any precision. Only worked out where that is asked."""
    raw_score: float = attrs.field(default=0.0, eq=False, repr=False)
    """Of the best label, before calibration. Worked out with `doubt`."""
    reason: str | None = None
    """Why it is for review."""
    names: dict[str, str] | None = None
    """With a vocabulary: those of the labels in `labels` and `scores`."""
    is_parent: bool = False
    """Whether it was filed under a parent, as no label below that was sure enough."""
    parents: Sequence[tuple[str, float]] = attrs.field(default=(), eq=False, repr=False)
    """The likeliest of each level, from the top, with its probability. Worked out with `doubt`."""

    def to_dict(self) -> dict[str, Any]:
        """The record that the command line writes."""
        record: dict[str, Any] = {
            "id": self.id,
            "labels": self.labels,
            "scores": self.scores,
            "language": self.language,
        }
        if self.names is not None:
            record["names"] = self.names
        if self.is_parent:
            record["is_parent"] = True
        if not self.language_learnt:
            record["language_learnt"] = False
        if self.missing_fields:
            record["missing_fields"] = list(self.missing_fields)
        if self.review is not None:
            record["review"] = self.review
        if self.reason:
            record["reason"] = self.reason
        if self.explanations is not None:
            record["explanations"] = [attrs.asdict(one) for one in self.explanations]
        return record


class Predictions(list[Prediction], Tabular):
    """A list, in the order of the documents. As a pandas frame, it has the index of its input."""

    _index: Any = None
    _as_classified: Sequence[Prediction] = ()

    def keep_index(self, index: Any) -> None:
        """A hook may have dropped documents, and then only the ids tell which these are."""
        if len(index) == len(self):
            self._index, self._as_classified = index, tuple(self)

    def records(self) -> Iterator[dict[str, Any]]:
        first = self[0] if self else Prediction(None, [], {}, "")
        for found in self:
            record: dict[str, Any] = {
                "id": found.id,
                "label": next(iter(found.labels), None),
                "score": next(iter(found.scores.values()), None),
                "labels": found.labels,
                "language": found.language,
                "top_labels": list(found.scores),
                "top_scores": list(found.scores.values()),
            }
            if first.names is not None:
                record["names"] = [(found.names or {}).get(label, label) for label in found.labels]
            if first.review is not None:
                record |= {
                    "review": found.review,
                    "reason": found.reason,
                    "is_parent": found.is_parent,
                }
            if first.explanations is not None:
                record["explanations"] = found.to_dict().get("explanations")
            yield record

    def to_pandas(self) -> Any:
        blank = Predictions([Prediction(None, [], {}, "")])
        frame = super().to_pandas() if self else blank.to_pandas()[:0]
        places = {id(own): place for place, own in enumerate(self._as_classified)}
        if self._index is None or any(id(own) not in places for own in self):
            return frame
        frame = frame.set_axis(self._index[[places[id(own)] for own in self]])
        is_numbering = all(own.id == n for n, own in enumerate(self._as_classified, 1))
        return frame.drop(columns="id") if is_numbering or "id" in self._index.names else frame

    def _caption(self) -> str:
        return f"{counted(len(self), 'prediction')}."
