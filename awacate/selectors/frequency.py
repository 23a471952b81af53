"""Selectors that look at no label."""

from typing import Literal

import attrs
import numpy as np

from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows

from .base import Contingency, FeatureSelector, RuleSelector


@attrs.frozen
class DocumentFrequency(FeatureSelector, name="document-frequency"):
    """Keeps the terms that are in the most documents."""

    def score(self, table: Contingency) -> Array:
        return table.with_term


@attrs.frozen
class TermFrequency(FeatureSelector, name="term-frequency"):
    """Keeps the terms that occur most often."""

    def score(self, table: Contingency) -> Array:
        return table.occurrences


@attrs.frozen
class MinFrequency(RuleSelector, name="min-frequency"):
    """Drops the rare terms."""

    minimum: int = option(2, "The least frequency to keep.", minimum=1)
    of: Literal["occurrences", "documents"] = option("occurrences", "What is counted.")

    def select(self, counts: Rows, labels: Matrix) -> Array:
        return np.flatnonzero(counts.totals(presence=self.of == "documents") >= self.minimum)
