"""Which terms a model knows, and the column of each."""

import numpy as np

from awacate.matrices import Array, Matrix
from awacate.matrices.blocks import renumbered
from awacate.runtime.kernel import kernel

from .keys import WEAK
from .table import empty_slots, insert, look_up
from .terms import TermCounts


class Vocabulary:
    """Column j is the term `keys[j]`."""

    def __init__(self, keys: Array) -> None:
        self.keys = np.require(keys, np.uint64, ["C", "W"])
        self._slots = empty_slots(len(keys))
        _, new = insert(self.keys, self._slots, np.empty_like(self.keys), 0)
        if len(new) != len(keys):
            raise ValueError("a vocabulary holds the same term twice")

    def __len__(self) -> int:
        return len(self.keys)

    def columns(self, keys: Array) -> Array:
        """Each key's column, or -1."""
        return look_up(keys, self._slots, self.keys)

    def matrix(self, counts: TermCounts, rows: Array | None = None) -> Matrix:
        """The counts of the known terms, in their columns, for the texts `rows` or for all."""
        values, columns = counts.values.astype(np.float32, copy=False), self.columns(counts.keys)
        return renumbered(counts.offsets, counts.columns, values, columns, len(self), rows)

    def has_evidence(self, counts: Matrix) -> Array:
        """Whether each row of a `matrix` has a term that is more than a short fragment."""
        return _has_strong_term(counts.indptr, counts.indices, self.keys)


class Tally:
    """Counts the documents that each term is in, batch after batch, in bounded memory."""

    def __init__(self, most_terms: int, min_documents: int = 1) -> None:
        self._most_terms, self._min_documents = most_terms, min_documents
        self._restart(np.empty(0, np.uint64), np.empty(0, np.uint32), room=0)

    def add(self, keys: Array, documents: Array) -> None:
        """Count `documents[n]` more documents for each of the distinct `keys`."""
        if not documents.all():
            keys, documents = keys[documents > 0], documents[documents > 0]
        if self._size + len(keys) > len(self._keys):
            # More terms are kept than will be wanted, as one may become common in later batches.
            crowded = self._size > 6 * self._most_terms
            kept = self._commonest(1, 3 * self._most_terms) if crowded else slice(self._size)
            self._restart(self._keys[kept], self._documents[kept], room=len(keys))
        places, new = insert(keys, self._slots, self._keys, self._size)
        self._documents[places] += documents.astype(np.uint32, copy=False)
        self._size += len(new)

    def vocabulary(self) -> Vocabulary:
        """The commonest terms, commonest first, so that the busiest weights share cache lines."""
        return Vocabulary(self._keys[self._commonest(self._min_documents, self._most_terms)])

    def documents(self, vocabulary: Vocabulary) -> Array:
        """How many documents each term of this tally's vocabulary is in."""
        return np.asarray(self._documents[look_up(vocabulary.keys, self._slots, self._keys)])

    def _commonest(self, min_documents: int, most: int) -> Array:
        common = np.flatnonzero(self._documents[: self._size] >= min_documents)
        # numpy sorts 16-bit numbers by radix, in linear time.
        rarity = ~np.minimum(self._documents[common], 0xFFFF).astype(np.uint16)
        return common[np.argsort(rarity, kind="stable")[:most]]

    def _restart(self, keys: Array, documents: Array, room: int) -> None:
        capacity = (1 << (3 * (len(keys) + room) // 2).bit_length()) - 1
        self._size = len(keys)
        self._slots = empty_slots(capacity)
        self._keys, self._documents = np.empty(capacity, np.uint64), np.zeros(capacity, np.uint32)
        self._documents[: len(keys)] = documents
        insert(keys, self._slots, self._keys, 0)


@kernel
def _has_strong_term(offsets: Array, columns: Array, keys: Array) -> Array:
    found = np.zeros(len(offsets) - 1, np.bool_)
    for row in range(len(found)):
        for at in range(offsets[row], offsets[row + 1]):
            if not keys[columns[at]] & WEAK:
                found[row] = True
                break
    return found
