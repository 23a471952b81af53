"""Which terms a model knows, and the column of each."""

import numpy as np

from awacate.matrices import Array, Matrix
from awacate.matrices.blocks import renumbered
from awacate.runtime.kernel import kernel

from .keys import WEAK
from .table import KeyTable, empty_slots, insert, look_up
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
        own = counts.offsets, counts.columns, counts.values
        return renumbered(*own, self.columns(counts.keys), len(self), rows)

    def has_evidence(self, counts: Matrix) -> Array:
        """Whether each row of a `matrix` has a term that is more than a short fragment."""
        return _has_strong_term(counts.indptr, counts.indices, self.keys)


class Tally:
    """Counts the documents that each term is in, batch after batch, in bounded memory."""

    def __init__(self, most_terms: int, min_documents: int = 1) -> None:
        self._most_terms, self._min_documents = most_terms, min_documents
        self._table, self._documents = KeyTable(), np.zeros(0, np.uint32)

    def add(self, keys: Array, documents: Array) -> None:
        """Count `documents[n]` more documents for each of the distinct `keys`."""
        if self._table.size > 6 * self._most_terms:
            # More terms are kept than will be wanted, as one may become common in later batches.
            kept = commonest(self._documents, 1, 3 * self._most_terms)
            known, self._table = self._table.keys[kept], KeyTable()
            self._table.add(known)
            self._documents = self._documents[kept]
        numbers = self._table.add(keys[documents > 0])
        self._documents = np.pad(self._documents, (0, self._table.size - len(self._documents)))
        self._documents[numbers] += documents[documents > 0].astype(np.uint32)

    def vocabulary(self) -> Vocabulary:
        kept = commonest(self._documents, self._min_documents, self._most_terms)
        return Vocabulary(self._table.keys[kept])

    def documents(self, vocabulary: Vocabulary) -> Array:
        """How many documents each term of this tally's vocabulary is in."""
        return np.asarray(self._documents[self._table.find(vocabulary.keys)])


def commonest(documents: Array, min_documents: int, most: int) -> Array:
    """The terms in most documents, commonest first, so that busy weights share cache lines."""
    common = np.flatnonzero(documents >= max(min_documents, 1))
    # numpy sorts 16-bit numbers by radix, in linear time.
    rarity = ~np.minimum(documents[common], 0xFFFF).astype(np.uint16)
    return common[np.argsort(rarity, kind="stable")[:most]]


@kernel
def _has_strong_term(offsets: Array, columns: Array, keys: Array) -> Array:
    found = np.zeros(len(offsets) - 1, np.bool_)
    for row in range(len(found)):
        for at in range(offsets[row], offsets[row + 1]):
            if not keys[columns[at]] & WEAK:
                found[row] = True
                break
    return found
