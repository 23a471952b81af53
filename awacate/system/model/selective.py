"""From scores to labels, and which documents are sure enough to file without a person."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.components.component import State
from awacate.decisions.base import Decision
from awacate.matrices import Array, Matrix
from awacate.matrices.checks import checked

_FEWEST_OF_A_LANGUAGE = 100


@attrs.frozen(eq=False)
class Filing:
    decision: Decision
    multi_label: bool
    state: State

    def chosen(self, scores: Array) -> Array:
        """Boolean, documents by labels."""
        documents, best = np.arange(len(scores)), scores.argmax(axis=1)
        if self.multi_label:
            found = self.decision.choose(scores, self.state["decision"])
            chosen = checked(self.decision, "choose", found, scores.shape).astype(bool)
            chosen[documents, best] |= not self.state["allows_no_label"] and ~chosen.any(axis=1)
        else:
            chosen = np.zeros(scores.shape, bool)
            chosen[documents, best] = True
        return np.asarray(chosen & np.isfinite(scores))

    def record(
        self, probabilities: Array, labels: Matrix, languages: Sequence[str], by_date: bool
    ) -> State:
        """How the held-out documents were filed: all that promises and estimates rest on."""
        chosen = self.chosen(probabilities)
        return {
            "true": labels,
            "given": csr_array(chosen),
            "confidence": confidence(probabilities, chosen),
            "expected_hits": np.where(chosen, probabilities, 0).sum(axis=1),
            "languages": list(languages),
            "by_date": by_date,
        }

    def thresholds(self, precision: float) -> dict[str | None, float]:
        """The confidence at which `precision` is expected, for each language with the data for it.

        The key `None` is for the others. Infinity means that it cannot be promised.
        """
        held = self.state["held_out"]
        if not held:
            return {None: np.inf}
        given = np.diff(held["given"].indptr)
        # Counted hits are noisy, and expected ones may be biased. Their mean is less of either.
        hits = (held["true"].multiply(held["given"]).sum(axis=1) + held["expected_hits"]) / 2
        languages = np.array(held["languages"])
        codes, sizes = np.unique(languages, return_counts=True)
        large = codes[sizes >= max(_FEWEST_OF_A_LANGUAGE, 2 / (1 - precision))].tolist()
        # Standard errors to keep in hand. The more languages, the likelier that one was lucky.
        caution = 0.4 + 0.4 * np.log(max(len(large), 1))
        return {
            code: _threshold(held["confidence"][own], hits[own], given[own], precision, caution)
            for code in [None, *large]
            for own in [languages == code if code else slice(None)]
        }


def confidence(probabilities: Array, chosen: Array) -> Array:
    """The probability of each document's weakest label; with none, that of the best being wrong."""
    weakest = np.where(chosen, probabilities, np.inf).min(axis=1)
    best = probabilities.max(axis=1)
    return np.where(np.isfinite(weakest), weakest, np.where(np.isfinite(best), 1 - best, -np.inf))


def _threshold(
    confidence: Array, hits: Array, given: Array, precision: float, caution: float
) -> float:
    order = np.argsort(-confidence, kind="stable")
    filed = np.maximum(np.cumsum(given[order]), 1)
    expected = np.cumsum(hits[order]) / filed
    cautious = expected - caution * np.sqrt(precision * (1 - precision) / filed)
    # With fewer than would show one mistake, nothing is known.
    holds = np.flatnonzero((cautious >= precision) & (filed >= 1 / (1 - precision)))
    return float(confidence[order[holds[-1]]]) if len(holds) else np.inf
