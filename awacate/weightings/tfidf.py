"""Term frequency times inverse document frequency."""

from typing import Literal

import attrs
import numpy as np

from awacate.components.component import State
from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows, arrays_of, with_values
from awacate.runtime.kernel import kernel

from .base import Weighting

_POWERS = {"none": 0, "l1": 1, "l2": 2}
_PRIOR_DOCUMENTS = 0.1
"""Spread over all the labels, so that one sighting of a term is not taken for certainty."""
_LEAST_CONCENTRATION = 0.001


@attrs.frozen
class TfIdf(Weighting, name="tfidf"):
    """TF-IDF, optionally favouring the terms that keep to few labels."""

    tf: Literal["log", "log1p", "max", "raw"] = option(
        "log", "1 + ln(tf), ln(1 + tf), tf over the document's highest tf, or tf itself."
    )
    idf: Literal["smooth", "plain", "none"] = option(
        "smooth", "1 + ln((1 + N) / (1 + df)), ln(N / df), or 1."
    )
    norm: Literal["l2", "l1", "none"] = option("l2", "How each document is scaled to length 1.")
    focus: float = option(
        0.0, "Multiply by (1 - the term's entropy over the labels) to this power.", minimum=0
    )

    def fit(self, counts: Rows, labels: Matrix) -> State:
        documents, with_term = counts.shape[0], counts.totals(presence=True)[0]
        if self.idf == "smooth":
            factors = 1 + np.log((1 + documents) / (1 + with_term))
        elif self.idf == "plain":
            factors = np.log(documents / np.maximum(with_term, 1))
        else:
            factors = np.ones_like(with_term)
        if self.focus:
            factors *= _concentration(counts, labels) ** self.focus
        return {"factors": factors.astype(np.float32)}

    def weigh(self, counts: Matrix, state: State) -> Matrix:
        offsets, columns, values = arrays_of(counts)
        if len(state["factors"]) != counts.shape[1]:
            raise ValueError("the term weights do not match the vocabulary")
        if self.tf == "log":
            values = np.log(values)
            values += 1
        else:
            values = np.log1p(values) if self.tf == "log1p" else values.copy()
        power, by_highest = _POWERS[self.norm], self.tf == "max"
        _scale(offsets, columns, values, state["factors"], power, by_highest)
        return with_values(counts, values)


def _concentration(counts: Rows, labels: Matrix) -> Array:
    """1 - the entropy of each term over the labels, from 0 (even) to 1 (a single label).

    Labels count as if they were of one size, so a term is not focused for being in a large one.
    """
    sizes = np.asarray(labels.sum(axis=0), float)
    worth, prior = (sizes.mean() / sizes).astype(np.float32), _PRIOR_DOCUMENTS / len(sizes)
    mass, information = np.zeros((2, counts.shape[1]))
    for span in counts.spans(len(sizes)):
        shares = counts.totals(labels[:, span].toarray(), presence=True).astype(np.float32)
        shares *= worth[span, None]
        shares += prior
        mass += shares.sum(axis=0)
        information += (shares * np.log(shares)).sum(axis=0)
    entropy = (np.log(mass) - information / mass) / np.log(max(len(sizes), 2))
    return np.asarray(np.clip(1 - entropy, _LEAST_CONCENTRATION, 1))


@kernel
def _scale(
    offsets: Array, columns: Array, values: Array, factors: Array, power: int, by_highest: bool
) -> None:
    for row in range(len(offsets) - 1):
        highest, length = np.float32(0), 0.0
        for at in range(offsets[row], offsets[row + 1]):
            highest = max(highest, values[at])
            weight = values[at] = values[at] * factors[columns[at]]
            length += weight * weight if power == 2 else weight
        if power == 0:
            length = np.float64(highest) if by_highest else 1.0
        elif power == 2:
            length = np.sqrt(length)
        scale = np.float32(1 / length if length > 0 else 0)
        for at in range(offsets[row], offsets[row + 1]):
            values[at] *= scale
