"""One selector after another."""

import attrs
import numpy as np

from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows

from .base import FeatureSelector, RuleSelector


@attrs.frozen
class Chain(RuleSelector, name="chain"):
    """Each step chooses among the terms that the last one kept. `[[selector]]` tables make one."""

    steps: tuple[FeatureSelector, ...] = option((), "The selectors, in order.")

    def select(self, counts: Rows, labels: Matrix) -> Array:
        kept = np.arange(counts.shape[1])
        for number, step in enumerate(self.steps):
            if len(kept):
                kept = kept[step.columns(counts.only_columns(kept) if number else counts, labels)]
        return kept
