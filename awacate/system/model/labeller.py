"""From raw scores to probabilities, labels and a confidence."""

from collections.abc import Sequence

import attrs
import numpy as np

from awacate.components.state import Fitted, saved_as
from awacate.decisions.base import Decision
from awacate.matrices import Array
from awacate.matrices.checks import checked, require_probabilities


@saved_as("labeller")
@attrs.frozen(eq=False)
class Labeller:
    """A fitted decision, with the rules that hold whatever it says."""

    decision: Fitted[Decision]
    multi_label: bool
    allows_no_label: bool
    """Whether some training documents had none."""

    @property
    def rescales(self) -> bool:
        return self.decision.component.rescales

    def probabilities(self, raw: Array, languages: Sequence[str]) -> Array:
        """For a decision that `rescales`. Minus infinity stays as it is."""
        decision = self.decision.component
        found = decision.rescale(raw, languages, self.decision.state)
        if np.shape(found) == raw.shape:
            found = np.where(raw > -np.inf, found, raw)
        require_probabilities(decision, "rescale", checked(decision, "rescale", found, raw.shape))
        return found

    def choose(self, scores: Array) -> Array:
        """Boolean, documents by labels."""
        documents, best = np.arange(len(scores)), scores.argmax(axis=1)
        if self.multi_label:
            found = self.decision.component.choose(scores, self.decision.state)
            chosen = checked(self.decision.component, "choose", found, scores.shape).astype(bool)
            chosen[documents, best] |= not self.allows_no_label and ~chosen.any(axis=1)
        else:
            chosen = np.zeros(scores.shape, bool)
            chosen[documents, best] = True
        chosen &= scores > -np.inf
        return chosen

    def raw_score_of_best(self, raw: Array, scores: Array) -> Array:
        """Where labels compete, only differences count, so it is less the mean over the labels."""
        best = np.asarray(raw[np.arange(len(raw)), scores.argmax(axis=1)])
        if self.multi_label:
            return best
        is_finite = np.isfinite(raw)
        return np.asarray(best - raw.sum(axis=1, where=is_finite) / is_finite.sum(axis=1).clip(1))


def confidence(scores: Array, chosen: Array) -> Array:
    """The score of each document's weakest label. With no label, 1 less its best score."""
    weakest = np.minimum.reduce(scores, axis=1, where=chosen, initial=np.inf)
    if np.count_nonzero(weakest == np.inf):
        best = scores.max(axis=1)
        weakest = np.where(weakest < np.inf, weakest, np.where(best > -np.inf, 1 - best, best))
    return np.asarray(weakest)
