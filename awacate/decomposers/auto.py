"""No decomposition where none is needed."""

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.learners.base import Learner, Meaning
from awacate.matrices import Array, Matrix, Rows
from awacate.matrices.checks import checked

from .one_to_all import OneToAll


@attrs.frozen
class AutoDecomposer(OneToAll, name="auto"):
    """The learner's own multi-class form for one label a document, and one-to-all for many."""

    def gives(self, learner: Learner, multi_label: bool) -> Meaning:
        return "margin" if multi_label else learner.gives

    def contributions(self, learner: Learner, row: Matrix, state: State) -> Array | None:
        if "classes" in state:
            return learner.contributions(row, state["learner"])
        return super().contributions(learner, row, state)

    def fit(
        self, learner: Learner, rows: Rows, labels: Matrix, multi_label: bool, rng: Generator
    ) -> State:
        if not multi_label:
            learnt = learner.fit_rows(rows, labels.indices.astype(np.int64), rng)
        elif learner.overrides(Learner, "cutoffs") and labels.shape[1] > 1:
            learnt = learner.fit_labels(rows, labels, rng)
        else:
            return super().fit(learner, rows, labels, multi_label, rng)
        return {"classes": labels.shape[1], "cut": multi_label, "learner": learnt}

    def score(self, learner: Learner, X: Matrix, state: State) -> Array:
        if "classes" not in state:
            return super().score(learner, X, state)
        found = learner.score(X, state["learner"])
        scores = checked(learner, "score", found, (X.shape[0], state["classes"]))
        if state["cut"]:
            cutoffs = checked(learner, "cutoffs", learner.cutoffs(scores), (X.shape[0],))
            return np.asarray(scores - cutoffs[:, None])
        return scores
