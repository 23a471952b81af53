"""The distance that Gadri and Moussaoui (2017) propose."""

import attrs
import numpy as np

from awacate.components.component import State
from awacate.matrices import Array, Matrix, by_term, product

from .base import Distance, presence


@attrs.frozen
class Presence(Distance, name="presence"):
    """1 for each term that the profile has, else the sum of all the frequencies in the corpus."""

    def fit(self, profiles: Matrix, sizes: Array) -> State:
        return {"present": by_term(presence(profiles)), "penalty": float(sizes.sum())}

    def measure(self, counts: Matrix, state: State) -> Array:
        present = product(presence(counts), state["present"])
        return np.asarray(present + state["penalty"] * (np.diff(counts.indptr)[:, None] - present))
