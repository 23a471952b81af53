"""No decomposition where none is needed."""

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State, shortcut
from awacate.components.state import Fitted
from awacate.learners.base import Learner, Meaning
from awacate.matrices import Array, Matrix, Rows, Shortlist
from awacate.matrices.checks import checked

from .base import MOST_FLAT_LABELS, Decomposer
from .one_to_all import OneToAll, one_to_all_contributions

_MANY_LABELS = 500


@attrs.frozen
class AutoDecomposer(OneToAll, name="auto"):
    """The learner's own multi-class form for one label a document, and one-to-all for many.

    From 500 labels it is `tree`, unless the learner takes any number at once, as `knn` does.
    """

    @shortcut("code", "decode", "fit", "score")
    def for_labels(self, count: int, learner: Learner) -> Decomposer:
        is_slow = count >= _MANY_LABELS and not (learner.keeps_rows or learner.has_cutoffs)
        if not is_slow and count <= MOST_FLAT_LABELS:
            return self
        from .tree import Tree

        return Tree()

    def gives(self, learner: Learner, multi_label: bool) -> Meaning:
        return "margin" if multi_label else learner.gives

    def fit(
        self, learner: Learner, rows: Rows, labels: Matrix, multi_label: bool, rng: Generator
    ) -> State:
        if not multi_label:
            learnt = learner.fit_rows(rows, labels.indices.astype(np.int64), rng)
        elif learner.has_cutoffs and labels.shape[1] > 1:
            learnt = learner.fit_labels(rows, labels, rng)
        else:
            return super().fit(learner, rows, labels, multi_label, rng)
        return {"classes": labels.shape[1], "cut": multi_label, "learner": Fitted(learner, learnt)}

    def score(self, learner: Learner, X: Matrix, state: State) -> Array | Shortlist:
        if _is_one_to_all(state):
            return super().score(learner, X, state)
        scores = learner.score_rows(X, state["learner"].state, state["classes"])
        return np.asarray(scores - _cutoffs(learner, scores)) if state["cut"] else scores

    @shortcut("code", "decode", "fit", "score")
    def contributions(self, learner: Learner, row: Matrix, state: State) -> Array | None:
        if _is_one_to_all(state):
            return one_to_all_contributions(learner, row, state)
        parts = learner.contributions(row, state["learner"].state)
        if parts is not None and state["cut"]:
            parts[-1:] -= _cutoffs(learner, parts.sum(axis=0, keepdims=True))
        return parts

    @shortcut("fit")
    def nearest_rows(self, learner: Learner, X: Matrix, state: State) -> tuple[Array, Array] | None:
        if _is_one_to_all(state) and not (learner.has_single_pass and state["learner"]):
            return None
        return learner.nearest_rows(X, state["learner"].state)


def _is_one_to_all(state: State) -> bool:
    return "code" in state


def _cutoffs(learner: Learner, scores: Array) -> Array:
    return checked(learner, "cutoffs", learner.cutoffs(scores), (len(scores),))[:, None]
