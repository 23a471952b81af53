"""Measures of each document's k best labels. Documents with no true label are left out."""

from collections.abc import Collection, Iterable
from itertools import islice

import attrs
import numpy as np

from awacate.errors import ConfigError
from awacate.matrices import Array

SCORES_KEPT = 20
"""Of each document, so that thousands of labels never make a dense table."""


@attrs.frozen(eq=False)
class Rankings:
    hits: Array
    """Documents by ranks."""
    true: Array
    """Each document's number of true labels."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[Iterable[str], Collection[str]]]) -> "Rankings":
        """From each document's labels, the best first, and its true ones."""
        known = [pair for pair in pairs if pair[1]]
        hits = np.zeros((len(known), SCORES_KEPT), bool)
        for row, (ranked, truth) in enumerate(known):
            for rank, label in enumerate(islice(ranked, SCORES_KEPT)):
                if label in truth:
                    hits[row, rank] = True
        return cls(hits, np.array([len(truth) for _, truth in known], int))

    def first(self, k: int) -> Array:
        if not 1 <= k <= SCORES_KEPT:
            raise ConfigError(f"k must be from 1 to {SCORES_KEPT}, not {k}.")
        return self.hits[:, :k]


def precision(rankings: Rankings, k: int) -> float:
    return _mean(rankings.first(k).sum(axis=1) / k)


def recall(rankings: Rankings, k: int) -> float:
    return _mean(rankings.first(k).sum(axis=1) / rankings.true)


def ndcg(rankings: Rankings, k: int) -> float:
    hits, gains = rankings.first(k), 1 / np.log2(np.arange(k) + 2)
    return _mean(hits @ gains / gains.cumsum()[np.minimum(rankings.true, k) - 1])


def _mean(values: Array) -> float:
    return float(values.mean()) if len(values) else 0.0
