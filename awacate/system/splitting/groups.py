"""The documents that no split may part: copies, sharers of a passage, and a declared `group`."""

import heapq
from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components import hooks
from awacate.corpus import Document, label_key
from awacate.matrices import Array

from .copies import Copies, join, pairs_with_equal

_LARGEST_SHARE, _SMALLEST_CAP = 0.02, 10
"""Of the corpus, in one group. Chains of shared passages would otherwise tie most of it."""
_NEARLY_ALL = 0.9


@attrs.frozen(eq=False)
class Groups:
    """`sizes`, `strata` and `times` have an entry for each group that can be tested."""

    of_document: Array
    """Each document's group. Those from `len(self)` on are only ever trained on."""
    can_be_tested: Array
    """Whether each document is a fair sample: a person labelled it, and not as a correction."""
    sizes: Array
    """Its number of such documents."""
    strata: Array
    """A number for the rarest label in it, which is the one that a split could most distort."""
    times: Array
    """Its earliest date in seconds, or NaN."""

    @classmethod
    def of(
        cls, documents: Sequence[Document], copies: Copies | None = None, fair: Array | None = None
    ) -> "Groups":
        copies = copies or Copies.of(documents)
        fair = np.array([not d.labelled_by for d in documents], bool) if fair is None else fair
        labels = np.array(_rarest_labels(documents), int)
        roots = join(copies.originals, _declared_pairs(documents, labels))
        roots = join(roots, copies.passages, max(_SMALLEST_CAP, int(_LARGEST_SHARE * len(roots))))
        is_tested = np.isin(roots, roots[fair])
        _, groups = np.unique(roots + len(roots) * ~is_tested, return_inverse=True)
        sizes = np.bincount(groups[fair])
        times, strata = np.full(len(sizes), np.nan), np.zeros(len(sizes), np.intp)
        np.fmin.at(times, groups[fair], timestamps(documents)[fair])
        np.maximum.at(strata, groups[fair], labels[fair])
        return cls(groups, fair, sizes, strata, times)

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
        order = np.lexsort((rng.random(len(self)), -self.sizes, self.strata))  # Large ones first.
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


def timestamps(documents: Sequence[Document]) -> Array:
    return np.array([d.date.timestamp() if d.date else np.nan for d in documents])


def _declared_pairs(documents: Sequence[Document], labels: Array) -> Array:
    """Those of one `group`. None, if that column is plainly something else, such as the desk."""
    rows = np.flatnonzero([document.group is not None for document in documents])
    names: dict[str | None, int] = {}
    groups = np.array(
        [names.setdefault(documents[n].group, len(names)) for n in rows.tolist()], int
    )
    if len(rows):
        cells = groups * (labels.max() + 1) + labels[rows]
        _, cell, sizes = np.unique(cells, return_inverse=True, return_counts=True)
        holds_label = sizes[cell] >= np.maximum(_NEARLY_ALL * np.bincount(labels)[labels[rows]], 2)
        is_constant = np.bincount(groups).max() >= _NEARLY_ALL * len(documents)
        if is_constant or holds_label.sum() > len(documents) / 2:
            first = documents[rows[0]]
            name = next(
                (n for n in reversed([*first.fields]) if first.fields[n] == first.group), ""
            )
            name = "group" if not name or "group" in map(str.lower, first.fields) else name
            why = "is nearly always the same" if is_constant else "holds whole labels"
            hooks.notice(
                f"Splits pass over the column {name!r}: it {why}, so none could keep to it."
            )
            return np.empty((0, 2), int)
    return np.asarray(rows[pairs_with_equal(groups)])


def _rarest_labels(documents: Sequence[Document]) -> list[int]:
    """Each document's rarest label, numbered from the commonest as 1. No label is 0."""
    spellings = Counter(label for document in documents for label in document.labels or ())
    sizes = Counter[str]()
    for spelling, count in spellings.items():
        sizes[label_key(spelling)] += count
    ranks = {key: rank for rank, (key, _) in enumerate(sizes.most_common(), 1)}
    rank_of = {spelling: ranks[label_key(spelling)] for spelling in spellings}
    return [max(map(rank_of.__getitem__, d.labels or ()), default=0) for d in documents]
