"""Information gain."""

import attrs
import numpy as np

from awacate.matrices import Array

from .base import Contingency, FeatureSelector


@attrs.frozen
class InformationGain(FeatureSelector, name="information-gain"):
    """The bits that a term's presence tells of a label (Sebastiani, 2002)."""

    def score(self, table: Contingency) -> Array:
        n, term, label, both = table.documents, table.with_term, table.with_label, table.with_both
        # Every count is a whole number up to n, so x log x can be looked up.
        counts = np.arange(n + 1)
        known = counts * np.log2(np.maximum(counts, 1))

        def total(*cells: Array) -> Array:
            return np.asarray(sum(known[cell.astype(np.intp)] for cell in cells))

        joint = total(both, term - both, label - both, n - term - label + both)
        return np.asarray((joint - total(term, n - term) - total(label, n - label) + known[n]) / n)
