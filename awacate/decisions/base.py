"""The interface of decisions."""

from abc import abstractmethod

import attrs

from awacate.components.component import Component, State
from awacate.matrices import Array, Matrix


@attrs.frozen
class Decision(Component, kind="decision"):
    """Says which labels apply, where a document may have many.

    Whatever it says, a text with no evidence gets no label. Any other gets its best one in a
    single-label corpus, and at least that one unless some training documents had none.
    """

    def fit(self, labels: Matrix) -> State:
        """Learn from the training labels: boolean, documents by labels."""
        return {}

    @abstractmethod
    def choose(self, scores: Array, state: State) -> Array:
        """Boolean, documents by labels."""
