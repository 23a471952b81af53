"""Counts, and mere presence."""

import attrs
import numpy as np

from awacate.components.component import State
from awacate.matrices import Matrix, with_values

from .base import Weighting


@attrs.frozen
class Counts(Weighting, name="counts"):
    """How often each term occurs."""

    def weigh(self, counts: Matrix, state: State) -> Matrix:
        return counts


@attrs.frozen
class Binary(Weighting, name="binary"):
    """1 for each term that occurs."""

    def weigh(self, counts: Matrix, state: State) -> Matrix:
        return with_values(counts, np.sign(counts.data))
