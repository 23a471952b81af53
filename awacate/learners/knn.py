"""Exact k nearest neighbours."""

from collections.abc import Iterator
from typing import ClassVar, Literal

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows, by_term, overlap, product, row_slices, row_sums

from .base import Learner, Meaning, any_term_order
from .problems import Problems

_ROUNDING = 1e-12


@attrs.frozen
class KNN(Learner, name="knn"):
    """The k nearest training documents vote. The score is a class's share of the votes."""

    gives: ClassVar[Meaning] = "probability"

    k: int = option(40, "How many neighbours vote.", minimum=1, search=(1, 100))
    metric: Literal["euclidean", "cosine", "dot", "manhattan", "dice", "jaccard"] = option(
        "euclidean",
        "The distance s. It is 1 less the similarity for cosine, dice and jaccard, and "
        "1 / (1 + the product) for dot.",
        search=["euclidean", "cosine", "dice"],
    )
    vote: Literal["1", "1/s", "1-s"] = option(
        "1-s",
        "A neighbour's weight. For 1-s, euclidean and manhattan are first divided by the sum of "
        "the two lengths. For 1/s, neighbours at distance 0 take all the votes.",
        search=["1", "1/s", "1-s"],
    )

    @any_term_order
    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        return self._index(X) | {"y": y}

    @any_term_order
    def score(self, X: Matrix, state: State) -> Array:
        y = state["y"]
        scores = np.zeros((X.shape[0], y.max() + 1))
        for span, distances, lengths in self._distances(X, state):
            nearest, votes = self._votes(distances, lengths, state["lengths"])
            np.add.at(scores, (np.arange(span.start, span.stop)[:, None], y[nearest]), votes)
        return scores

    def nearest_rows(self, X: Matrix, state: State) -> tuple[Array, Array]:
        numbers, found = [], []
        for _, distances, _ in self._distances(X, state):
            numbers.append(np.argsort(distances, axis=1, kind="stable")[:, : self.k])
            found.append(np.take_along_axis(distances, numbers[-1], axis=1))
        return np.vstack(numbers), np.vstack(found)

    @shortcut("fit", "score")
    def fit_problems(self, rows: Rows, problems: Problems, rng: Generator) -> State:
        # The documents are kept once, and their distances serve every problem.
        return self._index(rows.stacked(canonical=False)) | {"signs": problems.signs(slice(None))}

    @shortcut("fit", "score")
    def score_problems(self, X: Matrix, state: State) -> Array:
        signs = state["signs"]
        takers = [None if column.all() else np.flatnonzero(column) for column in signs.T]
        margins = np.empty((X.shape[0], len(takers)))
        for span, distances, lengths in self._distances(X, state):
            among_all = self._votes(distances, lengths, state["lengths"])
            for problem, taking_part in enumerate(takers):
                (nearest, votes), sides = among_all, signs[:, problem]
                if taking_part is not None:
                    own = distances[:, taking_part], lengths, state["lengths"][taking_part]
                    (nearest, votes), sides = self._votes(*own), sides[taking_part]
                shares = [(votes * (sides[nearest] == side)).sum(axis=1) for side in (-1, 1)]
                margins[span, problem] = self.two_class_margin(np.column_stack(shares))
        return margins

    def _index(self, X: Matrix) -> State:
        return {"documents": by_term(X), "lengths": self._lengths(X)}

    def _lengths(self, X: Matrix) -> Array:
        return row_sums(X, 1) if self.metric == "manhattan" else np.sqrt(row_sums(X, 2))

    def _distances(self, X: Matrix, state: State) -> Iterator[tuple[slice, Array, Array]]:
        """A few rows at a time: their distances to every training row, and their lengths."""
        X = X.astype(np.float32, copy=False)
        lengths, b = self._lengths(X)[:, None], state["lengths"]
        for span in row_slices(X.shape[0], len(b)):
            a = lengths[span]
            shared = (overlap if self.metric == "manhattan" else product)(
                X[span], state["documents"]
            )
            if self.metric == "manhattan":
                distances = _without_rounding(a + b - shared, a)
            elif self.metric == "euclidean":
                distances = np.sqrt(_without_rounding(a**2 + b**2 - 2 * shared, a**2))
            elif self.metric == "dot":  # Beyond 1 for a negative product, to keep the order.
                distances = 1 / (1 + np.maximum(shared, 0)) - np.minimum(shared, 0)
            else:
                whole = a * b if self.metric == "cosine" else (a**2 + b**2) / 2
                whole = 2 * whole - shared if self.metric == "jaccard" else whole
                distances = _without_rounding(1 - shared / np.where(whole, whole, 1), 1)
            distances[:, b == 0] = np.inf  # Or a document with no terms would be near them all.
            yield span, distances, a

    def _votes(self, distances: Array, lengths: Array, their_lengths: Array) -> tuple[Array, Array]:
        """Each row's nearest columns, and their shares of its votes."""
        k = min(self.k, distances.shape[1])
        nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
        s = np.take_along_axis(distances, nearest, axis=1)
        if self.vote == "1/s":
            votes = np.where(s.all(axis=1, keepdims=True), 1 / np.where(s, s, 1), s == 0)
        elif self.vote == "1-s":
            if self.metric in ("euclidean", "manhattan"):
                s = s / np.maximum(lengths + their_lengths[nearest], _ROUNDING)
            votes = np.maximum(1 - s, 0)
        else:
            votes = np.ones_like(s)
        votes = votes + ~votes.any(axis=1, keepdims=True)
        return nearest, votes / votes.sum(axis=1, keepdims=True)


def _without_rounding(distances: Array, scale: Array | float) -> Array:
    """A copy of a document must be at exactly 0, and nothing below it."""
    distances[distances <= _ROUNDING * scale] = 0
    return distances
