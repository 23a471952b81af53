"""The interface of weightings."""

from abc import abstractmethod

import attrs

from awacate.components.component import Component, State
from awacate.matrices import Matrix, Rows


@attrs.frozen
class Weighting(Component, kind="weighting"):
    """Turns the counts of one block into weights."""

    def for_input(self, takes: str) -> "Weighting":
        """The weighting to use for a learner that declares this input."""
        return self

    def fit(self, counts: Rows, labels: Matrix) -> State:
        """Learn from the training counts. `labels` is boolean, documents by labels."""
        return {}

    @abstractmethod
    def weigh(self, counts: Matrix, state: State) -> Matrix:
        """A matrix of the same shape. `counts` must be left as it is."""
