"""What a model says of one document."""

from typing import Any

import attrs


@attrs.frozen
class Prediction:
    id: str | int | None
    labels: list[str]
    """Best first. Empty when the text has no evidence, or belongs under no category."""
    scores: dict[str, float]
    """The best few labels' scores, best first."""
    language: str
    language_learnt: bool = True
    """False when no training document was in this language."""

    def to_dict(self) -> dict[str, Any]:
        """The record that the command line writes."""
        record: dict[str, Any] = {
            "id": self.id,
            "labels": self.labels,
            "scores": self.scores,
            "language": self.language,
        }
        if not self.language_learnt:
            record["language_learnt"] = False
        return record
