"""Gives each learner the input that it declares."""

from typing import Any

import attrs

from awacate.components.component import State
from awacate.components.options import option
from awacate.components.state import prepare
from awacate.matrices import Matrix, Rows

from .base import Weighting
from .counts import Counts
from .tfidf import TfIdf


@attrs.frozen
class AutoWeighting(Weighting, name="auto"):
    """Counts for a learner that takes counts, and `weights` for the others."""

    weights: Weighting = option(TfIdf(), "The weighting for learners that take weights.")

    def for_input(self, takes: str) -> Weighting:
        return Counts() if takes == "counts" else self

    def fit(self, counts: Rows, labels: Matrix) -> State:
        return self.weights.fit(counts, labels)

    def prepare(self, state: State) -> Any:
        return prepare(self.weights, state)

    def weigh(self, counts: Matrix, state: State) -> Matrix:
        return self.weights.weigh(counts, state)
