"""The interface of distances."""

from abc import abstractmethod

import attrs
import numpy as np

from awacate.components.component import Component, State
from awacate.matrices import Array, Matrix, with_values


@attrs.frozen
class Distance(Component, kind="distance"):
    """How far a text is from each of some profiles. Terms that training never met are ignored."""

    @abstractmethod
    def fit(self, profiles: Matrix, sizes: Array) -> State:
        """`profiles` is counts, profiles by terms. `sizes` includes any terms dropped as rare."""

    @abstractmethod
    def measure(self, counts: Matrix, state: State) -> Array:
        """Texts by profiles. Lower is nearer."""


def shares(counts: Matrix, sizes: Array | None = None) -> Matrix:
    """Each row over its size, which is its sum unless given."""
    sizes = counts.sum(axis=1) if sizes is None else sizes
    return with_values(counts, counts.data / np.repeat(sizes, np.diff(counts.indptr)))


def presence(counts: Matrix) -> Matrix:
    return with_values(counts, np.ones_like(counts.data))
