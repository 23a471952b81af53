"""The documents that no split may part: those that declare one `group`, and copies of a text."""

import heapq
from collections import Counter
from collections.abc import Hashable, Sequence

import attrs
import numpy as np
from numpy.random import Generator

from awacate.corpus import Contents, Document, label_key
from awacate.matrices import Array
from awacate.text.fingerprints import fingerprints


@attrs.frozen(eq=False)
class Groups:
    """Each array but `of_document` has an entry for each group."""

    of_document: Array
    """Each document's group."""
    sizes: Array
    """Its number of documents."""
    strata: Array
    """A number for the rarest label in it, which is the one that a split could most distort."""
    times: Array
    """Its earliest date in seconds, or NaN."""

    @classmethod
    def of(cls, documents: Sequence[Document], prints: Array | None = None) -> "Groups":
        prints = fingerprints(Contents(documents)) if prints is None else prints
        _, groups = np.unique(_roots(documents, prints.tolist()), return_inverse=True)
        sizes = np.bincount(groups)
        times = np.full(len(sizes), np.nan)
        np.fmin.at(times, groups, [d.date.timestamp() if d.date else np.nan for d in documents])
        strata = np.zeros(len(sizes), np.intp)
        np.maximum.at(strata, groups, _rarest_labels(documents))
        return cls(groups, sizes, strata, times)

    def __len__(self) -> int:
        return len(self.sizes)

    def shuffled(self, rng: Generator) -> Array:
        """The groups' numbers by stratum, and at random within each."""
        return np.lexsort((rng.random(len(self)), self.strata))

    def random_share(self, share: float, rng: Generator) -> Array:
        """Mark about `share` of each stratum's documents, but never all of them."""
        order, marked = self.shuffled(rng), np.zeros(len(self), bool)
        owed = 0.0
        left = np.bincount(self.strata).tolist()
        for group, size, stratum in zip(
            order.tolist(), self.sizes[order].tolist(), self.strata[order].tolist(), strict=True
        ):
            owed += share * size
            if owed >= size / 2 and left[stratum] > 1:
                marked[group], owed = True, owed - size
                left[stratum] -= 1
        return marked

    def folds(self, count: int, rng: Generator) -> Array:
        """Each group's fold. Dealing strata to the smallest fold evens out labels and sizes."""
        smallest, folds = [(0, fold) for fold in range(count)], np.empty(len(self), int)
        order = self.shuffled(rng)
        for group, size in zip(order.tolist(), self.sizes[order].tolist(), strict=True):
            filled, folds[group] = smallest[0]
            heapq.heapreplace(smallest, (filled + size, smallest[0][1]))
        return folds

    def newest(self, share: float) -> Array:
        """Mark the newest `share` of the dated documents, or a little more to keep a date whole."""
        dated = ~np.isnan(self.times)
        times = np.sort(np.repeat(self.times[dated], self.sizes[dated]))
        start = times[-max(1, round(share * len(times)))]
        return np.asarray(self.times >= start if start > times[0] else self.times > start)


def _roots(documents: Sequence[Document], prints: list[int]) -> list[int]:
    """For each document, the first that it is tied to, by any chain of groups and copies."""
    parents = list(range(len(documents)))

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = number = parents[parents[number]]
        return number

    first: dict[Hashable, int] = {}
    for number, document in enumerate(documents):
        for key in prints[number], document.group:
            if key is not None and (other := first.setdefault(key, number)) != number:
                earlier, later = sorted((root(other), root(number)))
                parents[later] = earlier
    return [root(number) for number in range(len(documents))]


def _rarest_labels(documents: Sequence[Document]) -> list[int]:
    """Each document's rarest label, numbered from the commonest as 1. No label is 0."""
    spellings = Counter(label for document in documents for label in document.labels or ())
    sizes = Counter[str]()
    for spelling, count in spellings.items():
        sizes[label_key(spelling)] += count
    ranks = {key: rank for rank, (key, _) in enumerate(sizes.most_common(), 1)}
    rank_of = {spelling: ranks[label_key(spelling)] for spelling in spellings}
    return [max(map(rank_of.__getitem__, d.labels or ()), default=0) for d in documents]
