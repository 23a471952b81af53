"""From raw scores to probabilities, labels and a confidence."""

from collections.abc import Callable, Sequence

import attrs
import numpy as np

from awacate.components.component import State
from awacate.components.state import Fitted, saved_as
from awacate.decisions.base import Decision
from awacate.matrices import Array, Shortlist, row_slices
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

    def probabilities(self, raw: Shortlist, languages: Sequence[str]) -> Shortlist:
        """For a decision that `rescales`. Minus infinity stays as it is."""
        decision = self.decision.component

        def rescale(scores: Array, rows: slice, state: State) -> Array:
            found = decision.rescale(scores, languages[rows], state)
            if np.shape(found) == scores.shape:
                found = np.where(scores > -np.inf, found, scores)
            found = checked(decision, "rescale", found, scores.shape)
            require_probabilities(decision, "rescale", found)
            return found

        found = self._by_place(rescale, raw)
        return raw.with_values(np.where(raw.values > -np.inf, found, -np.inf))

    def choose(self, scores: Shortlist) -> Array:
        """Boolean, documents by places."""
        decision, values = self.decision.component, scores.values

        def choose(some: Array, rows: slice, state: State) -> Array:
            return checked(decision, "choose", decision.choose(some, state), some.shape).astype(
                bool
            )

        documents, best = np.arange(len(values)), values.argmax(axis=1)
        if self.multi_label:
            chosen = self._by_place(choose, scores) & (values > -np.inf)
            chosen[documents, best] |= not self.allows_no_label and ~chosen.any(axis=1)
        else:
            chosen = np.zeros(values.shape, bool)
            chosen[documents, best] = True
        chosen &= values > -np.inf
        return chosen

    def _by_place(self, step: Callable[[Array, slice, State], Array], scores: Shortlist) -> Array:
        decision, state = self.decision.component, self.decision.state
        own = state if scores.labels is None else decision.state_by_place(scores, state)
        if own is not None:
            return step(scores.values, slice(None), own)
        parts = [(scores[rows], rows) for rows in row_slices(*scores.shape)]
        return np.vstack([part.gathered(step(part.toarray(), rows, state)) for part, rows in parts])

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
