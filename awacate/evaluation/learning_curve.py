"""Smaller training sets against the same test documents, to show whether more labels would pay."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from awacate.corpus import Document, label_key
from awacate.matrices import Array
from awacate.system.splitting.evaluator import Split

_SHARES = (1 / 8, 1 / 4, 1 / 2)


def smaller_splits(
    corpus: Sequence[Document], splits: list[Split], groups: Array, rng: Generator
) -> list[Split]:
    """Every split again at each smaller size that has two labels. Each holds those before it."""
    places, smaller = rng.random(groups.max() + 1)[groups], []
    for share in _SHARES:
        own = [
            (train[places[train] <= np.quantile(places[train], share)], test)
            for train, test in splits
        ]
        labels = [
            {label_key(label) for n in train for label in corpus[n].labels or ()}
            for train, _ in own
        ]
        if min(map(len, labels)) > 1:
            smaller += own
    return smaller
