"""Scores for the texts whose guessed labels a model has learnt, and so is too sure of."""

from collections.abc import Collection, Sequence

import attrs
import numpy as np

from awacate.components.state import saved_as
from awacate.corpus import Contents, Document
from awacate.matrices import Array, Shortlist
from awacate.text.fingerprints import fingerprints

_SHARE_OF_FINAL = 0.15
"""The final classifier knows more labelled documents than a fold. More of it is overconfident."""


@saved_as("pile scores")
@attrs.frozen(eq=False)
class PileScores:
    """Out-of-fold raw scores. The held-out documents' calibration and thresholds hold for them."""

    keys: Array
    """Sorted."""
    values: Array
    labels: Array | None
    """With `values`, a shortlist."""

    @classmethod
    def of(
        cls, documents: Sequence[Document], fields: Collection[str], scores: Shortlist
    ) -> "PileScores":
        keys, rows = np.unique(_keys(documents, fields), return_index=True)
        return cls(keys, scores.values[rows].astype(np.float32), scores[rows].labels)

    def mixed_into(
        self, raw: Shortlist, documents: Sequence[Document], fields: Collection[str]
    ) -> Shortlist:
        """The final classifier's `raw` scores stay as they are for any other text."""
        keys = _keys(documents, fields)
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        is_known = self.keys[places] == keys
        if not is_known.any():
            return raw
        kept = Shortlist(self.values, self.labels, raw.label_count)[places[is_known]]
        new, known = np.flatnonzero(~is_known), np.flatnonzero(is_known)
        kept, final = Shortlist.aligned([kept, raw[known]])
        mixed = (1 - _SHARE_OF_FINAL) * kept.values + _SHARE_OF_FINAL * final.values
        # A fold may lack a rare label, which must not be lost.
        mixed = np.where(mixed > -np.inf, mixed, np.maximum(kept.values, final.values))
        return Shortlist.joined([(new, raw[new]), (known, final.with_values(mixed))])


def _keys(documents: Sequence[Document], fields: Collection[str]) -> Array:
    """A text with other values in the fields that the model reads is another document."""
    if not fields:
        return fingerprints(Contents(documents))
    return fingerprints([f"{d.content} {[d.values(name) for name in fields]}" for d in documents])
