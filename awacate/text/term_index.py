"""Keeps a training corpus's counts, with the terms of all its batches numbered together.

Each fold then learns its vocabulary, and finds its columns, without hashing every batch again.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby

import attrs
import numpy as np

from awacate.matrices import Array, Matrix
from awacate.matrices.blocks import renumbered
from awacate.matrices.spill_store import SpillStore, Stored
from awacate.runtime.kernel import kernel

from .table import KeyTable
from .terms import TermCounts, document_frequencies
from .vocabulary import Tally, Vocabulary, commonest

_SEGMENT_TERMS = 2_000_000


class TermIndex:
    """Numbers terms in segments of a bounded size, so that any corpus fits in memory."""

    def __init__(self) -> None:
        self._table, self._segments = KeyTable(), list[Stored]()
        self._recent: list[tuple[Vocabulary, int, Array]] = []

    def add(self, counts: TermCounts, store: SpillStore) -> "IndexedCounts":
        if self._table.size and self._table.size + len(counts.keys) > _SEGMENT_TERMS:
            self.close(store)
        own = counts.offsets, counts.columns, counts.values, self._table.add(counts.keys)
        return IndexedCounts(self, len(self._segments), store.keep(*own))

    def close(self, store: SpillStore) -> None:
        """End the segment in hand. Nothing in it can be read before that."""
        self._segments.append(store.keep(self._table.keys.copy()))
        self._table = KeyTable()

    def vocabulary(
        self, parts: Sequence[tuple["IndexedCounts", Array]], most_terms: int, min_documents: int
    ) -> Vocabulary:
        """The commonest terms of some rows of some batches, which must be in order."""
        tally = Tally(most_terms, min_documents)
        for segment, own in groupby(parts, lambda part: part[0].segment):
            (keys,) = self._segments[segment].read()
            documents = _documents(own, len(keys))
            if parts[0][0].segment == parts[-1][0].segment:
                return Vocabulary(keys[commonest(documents, min_documents, most_terms)])
            tally.add(keys, documents)
        return tally.vocabulary()

    def columns(self, vocabulary: Vocabulary, segment: int) -> Array:
        """The column of each of a segment's terms, or -1."""
        for known, its_segment, columns in self._recent:
            if known is vocabulary and its_segment == segment:
                return columns
        columns = vocabulary.columns(self._segments[segment].read()[0])
        self._recent = [*self._recent[-1:], (vocabulary, segment, columns)]
        return columns


@attrs.frozen(eq=False)
class IndexedCounts:
    """One batch's `TermCounts`, with each term's number in a segment in place of its key."""

    index: TermIndex
    segment: int
    stored: Stored

    def matrix(self, vocabulary: Vocabulary, rows: Array) -> Matrix:
        """As `Vocabulary.matrix`."""
        offsets, columns, values, numbers = self.stored.read()
        known = _gather(self.index.columns(vocabulary, self.segment), numbers)
        return renumbered(offsets, columns, values.astype(np.float32), known, len(vocabulary), rows)


def _documents(parts: Iterable[tuple[IndexedCounts, Array]], terms: int) -> Array:
    documents = np.zeros(terms, np.uint32)
    for counts, rows in parts:
        offsets, columns, _, numbers = counts.stored.read()
        _scatter_add(documents, numbers, document_frequencies(offsets, columns, rows, len(numbers)))
    return documents


# numpy takes several times as long over these two, as it first widens the indices.
@kernel
def _scatter_add(totals: Array, places: Array, values: Array) -> None:
    for n in range(len(places)):
        totals[places[n]] += values[n]


@kernel
def _gather(values: Array, places: Array) -> Array:
    found = np.empty(len(places), values.dtype)
    for n in range(len(places)):
        found[n] = values[places[n]]
    return found
