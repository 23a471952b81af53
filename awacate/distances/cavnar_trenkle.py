"""The out-of-place measure (Cavnar and Trenkle, 1994)."""

from itertools import pairwise

import attrs
import numpy as np

from awacate.components.component import State
from awacate.components.options import option
from awacate.matrices import Array, Matrix, arrays_of, by_term, differences, matrix

from .base import Distance


@attrs.frozen
class OutOfPlace(Distance, name="cavnar-trenkle"):
    """The sum of the differences in rank. An absent term costs the longest profile's length."""

    size: int | None = option(
        None, "Keep only this many terms of each profile and text.", minimum=1
    )

    def fit(self, profiles: Matrix, sizes: Array) -> State:
        ranks = self._ranks(profiles)
        return {"ranks": by_term(ranks), "penalty": self.size or int(np.diff(ranks.indptr).max())}

    def measure(self, counts: Matrix, state: State) -> Array:
        ranks = self._ranks(counts)
        displaced, shared = differences(ranks, state["ranks"])
        return np.asarray(displaced + state["penalty"] * (np.diff(ranks.indptr)[:, None] - shared))

    def _ranks(self, counts: Matrix) -> Matrix:
        """Each row's commonest terms, with their ranks from 1. The earlier column wins a tie."""
        offsets, columns, values = arrays_of(counts)
        # Positive floats sort as their bits do, so one sort of whole numbers settles both.
        order = (~values.view(np.uint32)).astype(np.uint64) << np.uint64(32) | columns
        for start, stop in pairwise(offsets.tolist()):
            order[start:stop].sort()
        lengths = np.diff(offsets)
        ranks = np.arange(1, len(order) + 1) - np.repeat(offsets[:-1], lengths)
        size = self.size or counts.shape[1]
        kept_offsets = np.cumsum([0, *np.minimum(lengths, size)], dtype=np.uint32)
        kept = ranks <= size
        kept_ranks = ranks[kept].astype(np.float32)
        return matrix(kept_offsets, order[kept].astype(np.uint32), kept_ranks, counts.shape[1])
