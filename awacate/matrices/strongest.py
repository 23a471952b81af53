"""Keeps only the largest entries of each row."""

import numpy as np

from awacate.runtime.kernel import kernel
from awacate.runtime.threads import in_parallel

from .blocks import Array, Matrix, arrays_of, matrix
from .rows import Rows


def strongest(X: Matrix, most: int) -> Matrix:
    """The row keeps its length, so that a long text weighs as much as a short one."""
    return matrix(*_strongest(*arrays_of(X), most), X.shape[1])


def strongest_rows(rows: Rows, most: int) -> Matrix:
    """As one matrix, for work that takes rows from all over it."""
    room = min(rows.entries, most * rows.shape[0])
    offsets = np.zeros(rows.shape[0] + 1, np.uint32)
    columns, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    blocks = in_parallel(lambda n: strongest(rows[n][1], most), range(len(rows)))
    for number, block in enumerate(blocks):
        span = rows.span(number)
        offsets[span.start : span.stop + 1] = offsets[span.start] + block.indptr
        own = slice(offsets[span.start], offsets[span.stop])
        columns[own], values[own] = block.indices, block.data
    return matrix(offsets, columns[: offsets[-1]], values[: offsets[-1]], rows.shape[1])


@kernel
def _strongest(
    offsets: Array, columns: Array, values: Array, most: int
) -> tuple[Array, Array, Array]:
    kept = np.zeros(len(offsets), np.uint32)
    for row in range(len(offsets) - 1):
        kept[row + 1] = kept[row] + min(most, offsets[row + 1] - offsets[row])
    new_columns, new_values = np.empty(kept[-1] + 1, np.uint32), np.empty(kept[-1] + 1, np.float32)
    sizes = values.view(np.int32)  # Without the sign, the bits of floats are in their order.
    for row in range(len(offsets) - 1):
        start, stop, to = offsets[row], offsets[row + 1], np.int64(kept[row])
        own, least = sizes[start:stop], 0
        for bit in range(30, 11, -1) if len(own) > most else range(0):
            tried, above = np.int32(least | 1 << bit), np.int32(0)
            for n in range(len(own)):
                above += np.int32(np.int32(own[n] & 0x7FFFFFFF) >= tried)
            least = int(tried) if above >= most else least
        # Those that tie with the last to be kept are taken in the order of their terms.
        last, ties = least >> 12, columns[start:stop][(own & 0x7FFFFFFF) >> 12 == least >> 12]
        spare = most - np.count_nonzero((own & 0x7FFFFFFF) >> 12 > last)
        highest = np.sort(ties)[spare - 1] if len(ties) > spare else np.uint32(0xFFFFFFFF)
        whole, part = 1e-24, 1e-24
        for at in range(start, stop):
            size = (sizes[at] & 0x7FFFFFFF) >> 12
            is_kept = (size > last) | ((size == last) & (columns[at] <= highest))
            is_kept &= to < kept[row + 1]
            new_columns[to], new_values[to] = columns[at], values[at]
            whole += values[at] * values[at]
            part += is_kept * values[at] * values[at]
            to += is_kept
        new_values[kept[row] : kept[row + 1]] *= np.float32(np.sqrt(whole / part))
    return kept, new_columns[:-1], new_values[:-1]
