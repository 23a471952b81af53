"""Naive Bayes over the character n-grams of words."""

import attrs
import numpy as np

from awacate.components.component import State
from awacate.matrices import Array, Matrix
from awacate.matrices.simd import times_dense
from awacate.text import Batch
from awacate.text.terms import TermCounts

from .fitted import FittedIdentifier, letter_ngrams

_SMOOTHING = 0.1


@attrs.frozen
class Adaptive(FittedIdentifier, name="adaptive"):
    """Learns the corpus's own languages, by naive Bayes over 1- to 4-grams. Fast, and good on
    short texts. A text unlike them all is handed to `pretrained`."""

    def terms(self, batch: Batch) -> TermCounts:
        return letter_ngrams(batch, 1, 4)

    def profiles(self, totals: Array) -> State:
        # Smoothing in proportion keeps a language with little text from attracting the unknown.
        sizes = np.maximum(totals.sum(axis=1, keepdims=True), 1)
        probabilities = totals / sizes + _SMOOTHING / sizes.mean()
        return {"weights": np.ascontiguousarray(np.log(probabilities).T, np.float32)}

    def closeness(self, counts: Matrix, state: State) -> Array:
        return times_dense(counts, state["weights"])
