"""Raw counts."""

import attrs

from awacate.components.component import State
from awacate.matrices import Matrix

from .base import Weighting


@attrs.frozen
class Counts(Weighting, name="counts"):
    """How often each term occurs."""

    def weigh(self, counts: Matrix, state: State) -> Matrix:
        return counts
