"""The interface of feature selectors."""

from functools import cached_property
from typing import Literal

import attrs
import numpy as np

from awacate.components.component import Component
from awacate.components.options import option
from awacate.errors import PluginError
from awacate.matrices import Array, Matrix, Rows
from awacate.matrices.checks import checked


@attrs.frozen(eq=False)
class Contingency:
    """Training documents counted by label and term. Each array broadcasts to labels by terms."""

    _counts: Rows
    _members: Array
    with_term: Array
    """The documents that have the term."""

    @property
    def documents(self) -> int:
        return self._counts.shape[0]

    @cached_property
    def with_label(self) -> Array:
        """The documents that have the label."""
        return np.asarray(self._members.sum(axis=0, dtype=float)[:, None])

    @cached_property
    def with_both(self) -> Array:
        """The documents that have the label and the term."""
        return self._counts.totals(self._members, presence=True)

    @cached_property
    def occurrences(self) -> Array:
        """How often the term occurs in all the documents."""
        return self._counts.totals()


@attrs.frozen
class FeatureSelector(Component, kind="selector"):
    """Chooses which terms of a block to keep.

    Most selectors define only `score`. This class combines the labels, cuts and breaks ties.
    """

    reduction: float = option(
        0.9, "The share of terms to remove.", minimum=0, below=1, search=(0, 0.99)
    )
    count: int | None = option(None, "Keep this many terms, whatever the reduction.", minimum=1)
    combine: Literal["max", "mean"] = option(
        "max", "Rank a term by its best label, or by the mean weighted by the labels' sizes."
    )

    def score(self, table: Contingency) -> Array:
        """Labels by terms, or one row for all labels. Higher is better."""
        raise PluginError(f"{self.component_title} must define score(table) or select.")

    def columns(self, counts: Rows, labels: Matrix) -> Array:
        """What `select` returns, checked and in order."""
        kept = np.asarray(self.select(counts, labels))
        if kept.size and (
            kept.dtype.kind not in "iu" or not 0 <= kept.min() <= kept.max() < counts.shape[1]
        ):
            raise PluginError(
                f"select() of {self.component_title} must return the numbers of columns."
            )
        return np.unique(kept).astype(np.intp)

    def select(self, counts: Rows, labels: Matrix) -> Array:
        """The columns to keep. `labels` is boolean, documents by labels."""
        terms = counts.shape[1]
        with_term = counts.totals(presence=True)
        merit = np.full(terms, -np.inf if self.combine == "max" else 0.0)
        for span in counts.spans(labels.shape[1]):
            table = Contingency(counts, labels[:, span].toarray(), with_term)
            scores = np.atleast_2d(self.score(table))
            rows = 1 if len(scores) == 1 else span.stop - span.start
            scores = checked(self, "score", scores, (rows, terms))
            if self.combine == "max":
                np.maximum(merit, scores.max(axis=0), out=merit)
            else:
                merit += (scores * table.with_label).sum(axis=0)
        keep = self.count or max(1, round(terms * (1 - self.reduction)))
        # Among equals the commoner term wins, and then the earlier column.
        return np.lexsort((-with_term[0], -merit))[:keep]


@attrs.frozen
class RuleSelector(FeatureSelector):
    """A selector that defines `select`, and so has none of the options for cutting a ranking."""

    reduction: float = attrs.field(default=0.0, init=False, repr=False)
    count: int | None = attrs.field(default=None, init=False, repr=False)
    combine: Literal["max", "mean"] = attrs.field(default="max", init=False, repr=False)
