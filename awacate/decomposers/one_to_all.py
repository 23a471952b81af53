"""Each label against all the others."""

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State, shortcut
from awacate.learners.base import Learner
from awacate.learners.problems import one_to_all_code
from awacate.matrices import Array, Matrix

from .base import Decomposer


@attrs.frozen
class OneToAll(Decomposer, name="one-to-all"):
    """One problem for each label. Its margin is the label's score."""

    @property
    def decodes_to_margins(self) -> bool:
        return True

    def code(self, labels: int, rng: Generator) -> Array:
        return one_to_all_code(labels)

    def decode(self, margins: Array, code: Array) -> Array:
        return margins

    @shortcut("code", "decode", "fit", "score")
    def contributions(self, learner: Learner, row: Matrix, state: State) -> Array | None:
        return one_to_all_contributions(learner, row, state)


def one_to_all_contributions(learner: Learner, row: Matrix, state: State) -> Array | None:
    found = state["learner"] and learner.problem_contributions(row, state["learner"].state)
    if found is None:
        return None
    parts = np.zeros((row.nnz + 1, len(state["constants"])))
    parts[-1] = state["constants"]
    parts[:, np.isnan(state["constants"])] = found
    return parts
