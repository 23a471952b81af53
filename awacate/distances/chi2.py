"""The chi-square distance."""

import attrs
import numpy as np

from awacate.components.component import State
from awacate.matrices import Array, Matrix, by_term, product, with_values

from .base import Distance, presence, shares


@attrs.frozen
class ChiSquareDistance(Distance, name="chi2"):
    """The sum of (f1 - f2)² / f2 over the text's terms, f1 in the profile and f2 in the text."""

    def fit(self, profiles: Matrix, sizes: Array) -> State:
        return {"shares": by_term(shares(profiles, sizes))}

    def measure(self, counts: Matrix, state: State) -> Array:
        # Expanded to f1² / f2 - 2 f1 + f2, each part is a sparse product.
        f1, f2 = state["shares"], shares(counts)
        squares = product(with_values(f2, 1 / f2.data), with_values(f1, f1.data**2))
        return np.asarray(squares - 2 * product(presence(f2), f1) + f2.sum(axis=1)[:, None])
