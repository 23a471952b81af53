"""Selective prediction: which documents are sure enough to file without a person."""

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.components.state import saved_as
from awacate.decisions.base import HeldOut
from awacate.matrices import Array, Matrix

from .labeller import Labeller, confidence

_FEWEST_OF_A_LANGUAGE = 100

Thresholds = dict[str | None, float]
"""The least confidence that is filed, by language. The key `None` is for any other."""


@saved_as("held-out results")
@attrs.frozen(eq=False)
class HeldOutResults:
    """How the held-out documents were labelled: all that promises and estimates rest on."""

    true: Matrix
    given: Matrix
    confidence: Array
    expected_hits: Array
    """For each document, the sum of the probabilities of the labels given."""
    languages: list[str]
    by_date: bool

    @classmethod
    def of(cls, labeller: Labeller, held_out: HeldOut, *, by_date: bool) -> "HeldOutResults":
        probabilities = labeller.probabilities(held_out.scores, held_out.languages)
        chosen = labeller.choose(probabilities)
        return cls(
            held_out.labels,
            csr_array(chosen),
            confidence(probabilities, chosen),
            np.where(chosen, probabilities, 0).sum(axis=1),
            list(held_out.languages),
            by_date,
        )

    def thresholds(self, precision: float) -> Thresholds:
        """Where `precision` is expected. Infinity means that it cannot be promised."""
        given = np.diff(self.given.indptr)
        # Counted hits are noisy, and expected ones may be biased. Their mean is less of either.
        hits = (self.true.multiply(self.given).sum(axis=1) + self.expected_hits) / 2
        languages = np.array(self.languages)
        codes, sizes = np.unique(languages, return_counts=True)
        large = codes[sizes >= max(_FEWEST_OF_A_LANGUAGE, 2 / (1 - precision))].tolist()
        # A safety margin, in standard errors. The more languages, the likelier that one was lucky.
        caution = 0.4 + 0.4 * np.log(max(len(large), 1))
        return {
            code: _threshold(self.confidence[own], hits[own], given[own], precision, caution)
            for code in [None, *large]
            for own in [languages == code if code else slice(None)]
        }


def _threshold(
    confidence: Array, hits: Array, given: Array, precision: float, caution: float
) -> float:
    order = np.argsort(-confidence, kind="stable")
    filed = np.maximum(np.cumsum(given[order]), 1)
    expected = np.cumsum(hits[order]) / filed
    cautious = expected - caution * np.sqrt(precision * (1 - precision) / filed)
    # A precision of 95% cannot be shown by fewer than 20 labels, and so on.
    holds = np.flatnonzero((cautious >= precision) & (filed >= 1 / (1 - precision)))
    if not len(holds):
        return np.inf
    least = float(confidence[order[holds[-1]]])
    # If even the least sure could be filed, so can one whose own probability is enough.
    return min(least, precision) if holds[-1] == len(order) - 1 else least
