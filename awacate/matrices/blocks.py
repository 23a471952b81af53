"""One block of rows: CSR with 32-bit indices and values. A row's terms are in no set order."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from awacate.runtime.kernel import kernel

Array: TypeAlias = NDArray[Any]
if TYPE_CHECKING:
    Matrix: TypeAlias = csr_array[Any, Any]
else:
    Matrix = csr_array

# numpy is quicker with these than with the classes, which shows on a single text.
_INT32, _UINT32, _FLOAT32 = map(np.dtype, (np.int32, np.uint32, np.float32))


def matrix(offsets: Array, columns: Array, values: Array, width: int) -> Matrix:
    """Wrap a kernel's output, without a copy."""
    return _wrapped(offsets.view(_INT32), columns.view(_INT32), values, (len(offsets) - 1, width))


def _wrapped(offsets: Array, columns: Array, values: Array, shape: tuple[int, ...]) -> Matrix:
    """Fill in a copy of an empty matrix: scipy's checks cost more than a short text's features."""
    X: Matrix = csr_array.__new__(csr_array)
    vars(X).update(vars(_empty(shape)), indptr=offsets, indices=columns, data=values)
    return X


@lru_cache(maxsize=256)
def _empty(shape: Any) -> Matrix:
    X = csr_array(shape, dtype=np.float32)
    del X.indptr  # It is always replaced, and may be long.
    return X


def arrays_of(X: Matrix) -> tuple[Array, Array, Array]:
    """Row offsets, columns and values for a kernel. Unsigned indices spare numba a sign check."""
    offsets, columns, values = X.indptr, X.indices, X.data
    if not offsets.itemsize == columns.itemsize == 4 or values.dtype != _FLOAT32:
        offsets, columns = offsets.astype(np.int32), columns.astype(np.int32)
        values = values.astype(_FLOAT32, copy=False)
    return offsets.view(_UINT32), columns.view(_UINT32), values


def dense(values: Any) -> Array:
    """An array, from one that may be sparse."""
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values)


def with_values(X: Matrix, values: Array) -> Matrix:
    """The same entries with other values."""
    return _wrapped(X.indptr, X.indices, values, X.shape)


def row_slices(rows: int, width: int, cells: int = 1 << 19) -> list[slice]:
    """Cut `rows` into slices, so that a dense array of a slice by `width` stays small."""
    step = max(1, cells // max(width, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def ranks_in_runs(keys: Array) -> Array:
    """For sorted keys, how many equal ones come before each."""
    return np.asarray(np.arange(len(keys)) - keys.searchsorted(keys))


def join_columns(blocks: Sequence[Matrix], scales: Sequence[float]) -> Matrix:
    """The blocks side by side, each times its scale."""
    if len(blocks) == 1 and scales[0] == 1:
        return blocks[0]
    parts = [arrays_of(block) for block in blocks]
    offsets: Array = sum((part[0] for part in parts[1:]), parts[0][0])
    columns, values = np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], np.float32)
    ends, width = offsets[:-1].copy(), 0
    for block, part, scale in zip(blocks, parts, scales, strict=True):
        _append(*part, width, np.float32(scale), ends, columns, values)
        width += block.shape[1]
    return matrix(offsets, columns, values, width)


def renumbered(
    offsets: Array,
    columns: Array,
    values: Array,
    new_numbers: Array,
    width: int,
    rows: Array | None = None,
) -> Matrix:
    """The `rows`, or all, with column j moved to `new_numbers[j]`, or dropped where that is -1."""
    rows = np.arange(len(offsets) - 1) if rows is None else rows
    return matrix(*_renumbered(offsets, columns, values, new_numbers, rows), width)


@kernel
def _renumbered(
    offsets: Array, columns: Array, values: Array, new_numbers: Array, rows: Array
) -> tuple[Array, Array, Array]:
    most = np.int64(1)
    for row in rows:
        most += np.int64(offsets[row + 1] - offsets[row])
    kept_offsets = np.zeros(len(rows) + 1, np.uint32)
    kept_columns, kept_values = np.empty(most, np.uint32), np.empty(most, np.float32)
    kept = np.uint64(0)
    for n, row in enumerate(rows):
        for at in range(offsets[row], offsets[row + 1]):
            # Always written, and overwritten if dropped: a branch here is often mispredicted.
            number = new_numbers[columns[at]]
            kept_columns[kept] = number
            kept_values[kept] = values[at]
            kept += np.uint64(number >= 0)
        kept_offsets[n + 1] = kept
    return kept_offsets, kept_columns[:kept], kept_values[:kept]


@kernel
def _append(
    offsets: Array,
    columns: Array,
    values: Array,
    shift: int,
    scale: np.float32,
    ends: Array,
    all_columns: Array,
    all_values: Array,
) -> None:
    for row in range(len(ends)):
        start, to = offsets[row], ends[row]
        length = np.uint32(offsets[row + 1] - start)
        for n in range(length):
            all_columns[to + n] = columns[start + n] + shift
            all_values[to + n] = values[start + n] * scale
        ends[row] += length
