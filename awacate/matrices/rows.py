"""A matrix too large to want in one piece."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from awacate.runtime.kernel import kernel
from awacate.runtime.memory import budget
from awacate.runtime.threads import in_parallel, jobs

from .blocks import Array, Matrix, arrays_of, matrix, renumbered, row_slices
from .spill_store import SpillStore

_MOST_CELLS = 1 << 22
_FEWEST_FOR_THREADS = 1 << 20


class Rows:
    """Documents by terms, as blocks of rows that can be read any number of times."""

    def __init__(self, blocks: Iterable[Matrix]) -> None:
        self._readers: list[Callable[[], Matrix]] = []
        self._starts, self.entries, store, width = [0], 0, SpillStore(), 0
        for block in blocks:
            width = block.shape[1]
            self._readers.append(partial(_read, store.keep(*arrays_of(block)).read, width))
            self._starts.append(self._starts[-1] + block.shape[0])
            self.entries += len(block.data)
        self.shape: tuple[int, int] = self._starts[-1], width

    @classmethod
    def of(cls, X: Any) -> "Rows":
        return cls([csr_array(X)])

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, ([block for _, block in self],)

    def __len__(self) -> int:
        """The number of blocks."""
        return len(self._readers)

    def __getitem__(self, number: int) -> tuple[slice, Matrix]:
        """A block, with the rows of the whole that it holds."""
        return self.span(number), self._readers[number]()

    def __iter__(self) -> Iterator[tuple[slice, Matrix]]:
        return (self[number] for number in range(len(self)))

    def span(self, number: int) -> slice:
        return slice(self._starts[number], self._starts[number + 1])

    def map(self, function: Callable[[Matrix], Matrix], width: int | None = None) -> "Rows":
        """A view that puts each block through `function` whenever it is read."""
        view = Rows.__new__(Rows)
        view._readers = [partial(_through, function, read) for read in self._readers]
        view._starts, view.entries = self._starts, self.entries
        view.shape = self.shape[0], self.shape[1] if width is None else width
        return view

    def only_columns(self, kept: Array) -> "Rows":
        numbers = np.full(self.shape[1], -1, np.int32)
        numbers[kept] = np.arange(len(kept))
        return self.map(lambda X: renumbered(*arrays_of(X), numbers, len(kept)), len(kept))

    def drain(self) -> Iterator[Matrix]:
        """Hand the blocks over one by one, so that each is freed once it has been used."""
        while self._readers:
            yield self._readers.pop(0)()

    def stacked(self, *, canonical: bool = True) -> Matrix:
        """One new matrix. If `canonical`, its rows' terms are sorted, as other libraries expect."""
        # The blocks, the whole, and at least one working copy of it.
        budget().require(3 * 8 * self.entries, "a learner that takes all its rows at once")
        whole = csr_array(vstack([block for _, block in self], format="csr"), copy=len(self) == 1)
        if canonical:
            whole.sort_indices()
        return whole

    def columns_of(self, rows: Array) -> tuple[Array, Array]:
        """The offsets and the columns of these rows, which must ascend."""
        bounds, lengths, columns = rows.searchsorted(self._starts), [np.zeros(1, np.int64)], []
        for number in np.flatnonzero(np.diff(bounds)).tolist():
            span, block = self[number]
            own = rows[bounds[number] : bounds[number + 1]] - span.start
            lengths.append(block.indptr[own + 1] - block.indptr[own])
            columns.append(_columns_of(*arrays_of(block)[:2], own, lengths[-1].sum()))
        return np.concatenate(lengths).cumsum(), np.concatenate(columns)

    def totals(self, members: Array | None = None, *, presence: bool = False) -> Array:
        """Sum the rows of each group; with `presence`, count the rows that have each term.

        `members` is a boolean array of documents by groups, and the result is groups by terms.
        Without it, all the rows are one group.
        """
        members = np.ones((self.shape[0], 1), bool) if members is None else members
        totals = np.zeros((members.shape[1], self.shape[1]))

        def add(groups: Array) -> None:
            for rows, block in self:
                own = np.ascontiguousarray(members[rows])
                _add_rows(*arrays_of(block), own, groups, presence, totals)

        # Each thread takes whole groups, so that no sum depends on the number of threads.
        threads = min(jobs(), len(totals)) if self.entries > _FEWEST_FOR_THREADS else 1
        list(in_parallel(add, [np.arange(n, len(totals), threads) for n in range(threads)]))
        return totals

    def spans(self, groups: int, *, smaller: bool = False) -> list[slice]:
        """Cut `groups` into slices, so that a dense array of a slice by terms or rows is small."""
        return row_slices(groups, max(self.shape), _MOST_CELLS // 4 if smaller else _MOST_CELLS)

    @property
    def bytes_to_read(self) -> int:
        """What a pass takes: the block in hand and the next, each with a column and a value."""
        return 2 * 8 * self.entries // max(len(self), 1)


def _read(arrays: Callable[[], Sequence[Array]], width: int) -> Matrix:
    offsets, columns, values = arrays()
    return matrix(offsets, columns, values, width)


def _through(function: Callable[[Matrix], Matrix], read: Callable[[], Matrix]) -> Matrix:
    return function(read())


@kernel
def _columns_of(offsets: Array, columns: Array, rows: Array, size: int) -> Array:
    found, to = np.empty(size, np.uint32), np.uint64(0)
    for row in rows:
        for at in range(offsets[row], offsets[row + 1]):
            found[to] = columns[at]
            to += np.uint64(1)
    return found


@kernel
def _add_rows(
    offsets: Array,
    columns: Array,
    values: Array,
    members: Array,
    groups: Array,
    presence: bool,
    totals: Array,
) -> None:
    for group in groups:
        total = totals[group]
        for row in range(members.shape[0]):
            if members[row, group]:
                for at in range(offsets[row], offsets[row + 1]):
                    total[columns[at]] += 1.0 if presence else values[at]
