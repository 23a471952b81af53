"""A matrix too large to want in one piece."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from awacate.components.kernel import kernel
from awacate.components.threads import in_parallel

from .blocks import Array, Matrix, arrays_of, matrix, renumbered, row_slices

_MOST_CELLS = 1 << 23


class Rows:
    """Documents by terms, as blocks of rows that can be read any number of times."""

    def __init__(self, blocks: Iterable[Matrix]) -> None:
        self._blocks = list(blocks)
        self._starts = [0, *accumulate(block.shape[0] for block in self._blocks)]
        self.shape: tuple[int, int] = self._starts[-1], self._blocks[0].shape[1]

    @classmethod
    def of(cls, X: Any) -> "Rows":
        return cls([csr_array(X)])

    def __len__(self) -> int:
        """The number of blocks."""
        return len(self._blocks)

    def __getitem__(self, number: int) -> tuple[slice, Matrix]:
        """A block, with the rows of the whole that it holds."""
        block = self._blocks[number]
        return slice(self._starts[number], self._starts[number + 1]), block

    def __iter__(self) -> Iterator[tuple[slice, Matrix]]:
        return (self[number] for number in range(len(self)))

    def map(self, function: Callable[[Matrix], Matrix]) -> "Rows":
        return Rows(in_parallel(function, self._blocks))

    def only_columns(self, kept: Array) -> "Rows":
        numbers = np.full(self.shape[1], -1, np.int32)
        numbers[kept] = np.arange(len(kept))
        return self.map(lambda X: matrix(*renumbered(*arrays_of(X), numbers), len(kept)))

    def drain(self) -> Iterator[Matrix]:
        """Hand the blocks over one by one, so that each is freed once it has been used."""
        while self._blocks:
            yield self._blocks.pop(0)

    def stacked(self, *, canonical: bool = True) -> Matrix:
        """One new matrix. Its rows' terms are sorted, as other libraries expect, if `canonical`."""
        whole = csr_array(vstack(self._blocks, format="csr"), copy=len(self) == 1)
        if canonical:
            whole.sort_indices()
        return whole

    def totals(self, members: Array | None = None, *, presence: bool = False) -> Array:
        """Sum the rows of each group; with `presence`, count the rows that have each term.

        `members` is a boolean array of documents by groups, and the result is groups by terms.
        Without it, all the rows are one group.
        """
        members = np.ones((self.shape[0], 1), bool) if members is None else members
        totals = np.zeros((members.shape[1], self.shape[1]))
        for rows, block in self:
            _add_rows(*arrays_of(block), np.ascontiguousarray(members[rows]), presence, totals)
        return totals

    def spans(self, groups: int) -> list[slice]:
        """Cut `groups` into slices, so that a dense array of a slice by terms or rows is small."""
        return row_slices(groups, max(self.shape), _MOST_CELLS)


@kernel
def _add_rows(
    offsets: Array, columns: Array, values: Array, members: Array, presence: bool, totals: Array
) -> None:
    for group in range(members.shape[1]):
        total = totals[group]
        for row in range(members.shape[0]):
            if members[row, group]:
                for at in range(offsets[row], offsets[row + 1]):
                    total[columns[at]] += 1.0 if presence else values[at]
