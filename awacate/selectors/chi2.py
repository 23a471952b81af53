"""The chi-square statistic."""

import attrs
import numpy as np

from awacate.matrices import Array

from .base import Contingency, FeatureSelector


@attrs.frozen
class ChiSquare(FeatureSelector, name="chi2"):
    """How far a term's presence is from being independent of a label (Yang and Pedersen, 1997)."""

    def score(self, table: Contingency) -> Array:
        n, term, label = table.documents, table.with_term, table.with_label
        # With the usual four cells, AD - BC comes to N * A - (A + B)(A + C).
        excess = n * table.with_both - term * label
        spread = term * (n - term) * (label * (n - label))
        return np.asarray(n * excess**2 / np.maximum(spread, 1))
