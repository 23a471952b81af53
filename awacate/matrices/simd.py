"""Sparse rows against dense weights, eight columns at a time as one SIMD vector.

numba does not vectorise a loop this short by itself, so the two passes over a row are spelt out
with its `intrinsic` extension. LLVM fits the vectors to whatever the processor has. The kernels
that use them must stand in this file, for the sake of numba's cache.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from awacate.runtime.kernel import kernel

from .blocks import Array, Matrix, arrays_of

SIMD_WIDTH = 8
_VECTOR = ir.VectorType(ir.FloatType(), SIMD_WIDTH)


def aligned_zeros(terms: int) -> Array:
    """Terms by lanes, placed so that no term's weights straddle two cache lines."""
    spare = np.zeros((terms + 1) * SIMD_WIDTH, np.float32)
    skip = -spare.ctypes.data // spare.itemsize % SIMD_WIDTH
    return spare[skip : skip + terms * SIMD_WIDTH].reshape(terms, SIMD_WIDTH)


def times_dense(X: Matrix, weights: Array) -> Array:
    """`X @ weights`, in single precision."""
    if weights.ndim != 2 or X.shape[1] != len(weights):
        raise ValueError(f"cannot multiply the shapes {X.shape} and {weights.shape}")
    if weights.dtype != np.float32 or not weights.flags.carray or weights.size < 4 * SIMD_WIDTH**2:
        return np.asarray(X @ weights)
    sums = np.empty((X.shape[0], weights.shape[1]), np.float32)
    _times_dense(*arrays_of(X), weights.reshape(-1), len(weights), sums)
    return sums


def _row_pass(reads_weights: bool) -> Any:
    """`lanes = row @ weights` if `reads_weights`, else `weights += outer(row, lanes)`.

    Term j's lanes start at `weights[j * stride]`. Terms from `limit` on are passed over.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        columns, values, weights, lanes = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:4], arguments[:4], strict=True)
        )
        stride, limit = arguments[4:]
        given = builder.bitcast(lanes.data, _VECTOR.as_pointer())
        steps = builder.load(given, align=4)
        total = cgutils.alloca_once_value(builder, _VECTOR([0.0] * SIMD_WIDTH))
        with cgutils.for_range(builder, values.nitems) as loop:
            column = builder.zext(
                builder.load(builder.gep(columns.data, [loop.index])), stride.type
            )
            with builder.if_then(builder.icmp_signed("<", column, limit), likely=True):
                start = builder.gep(weights.data, [builder.mul(column, stride)])
                place = builder.bitcast(start, _VECTOR.as_pointer())
                value = builder.load(builder.gep(values.data, [loop.index]))
                spread = _VECTOR(ir.Undefined)
                for lane in range(SIMD_WIDTH):
                    spread = builder.insert_element(spread, value, ir.IntType(32)(lane))
                weight = builder.load(place, align=4)
                if reads_weights:
                    builder.store(
                        builder.fadd(builder.load(total), builder.fmul(spread, weight)), total
                    )
                else:
                    builder.store(builder.fadd(weight, builder.fmul(spread, steps)), place, align=4)
        if reads_weights:
            builder.store(builder.load(total), given, align=4)

    def typed(
        context: Any, columns: Any, values: Any, weights: Any, lanes: Any, stride: Any, limit: Any
    ) -> Any:
        return types.void(columns, values, weights, lanes, types.int64, types.int64), emit

    return intrinsic(typed)


_multiply, _add = _row_pass(reads_weights=True), _row_pass(reads_weights=False)


@kernel
def _times_dense(
    offsets: Array, columns: Array, values: Array, weights: Array, terms: int, sums: Array
) -> None:
    width, lanes = sums.shape[1], np.zeros(SIMD_WIDTH, np.float32)
    # A vector may run on into the next terms' weights, but not past the last term's.
    limit = terms - SIMD_WIDTH
    for row in range(len(sums)):
        own_columns = columns[offsets[row] : offsets[row + 1]]
        own_values = values[offsets[row] : offsets[row + 1]]
        for first in range(0, width, SIMD_WIDTH):
            _multiply(own_columns, own_values, weights[first:], lanes, width, limit)
            for lane in range(min(SIMD_WIDTH, width - first)):
                sums[row, first + lane] = lanes[lane]
        for n in range(len(own_columns)):
            if own_columns[n] >= limit:
                for column in range(width):
                    sums[row, column] += own_values[n] * weights[own_columns[n] * width + column]


@kernel
def descend(
    offsets: Array,
    columns: Array,
    values: Array,
    order: Array,
    signs: Array,
    duals: Array,
    squares: Array,
    active: Array,
    ridges: Array,
    slack: float,
    weights: Array,
    bias: Array,
    errors: Array,
) -> None:
    """The SVM: take one exact dual step in each lane for each row of `order`.

    A row that clears every margin by more than `slack` leaves the active set. `errors` gathers each
    lane's squared gradients and their number. The bias is a term that every row has once.
    """
    lanes = np.zeros(SIMD_WIDTH, np.float32)
    for row in order:
        own_columns = columns[offsets[row] : offsets[row + 1]]
        own_values = values[offsets[row] : offsets[row + 1]]
        if squares[row] < 0:
            square = 1.0
            for value in own_values:
                square += value * value
            squares[row] = square
        _multiply(own_columns, own_values, weights, lanes, SIMD_WIDTH, len(weights))
        moved, active[row] = False, False
        for lane in range(SIMD_WIDTH):
            sign, dual, step = signs[row, lane], duals[row, lane], 0.0
            if sign:
                ridge = ridges[1 if sign > 0 else 0, lane]
                gradient = sign * (lanes[lane] + bias[lane]) - 1 + ridge * dual
                active[row] |= dual > 0 or gradient < slack
                if dual > 0 or gradient < 0:
                    duals[row, lane] = max(dual - gradient / (squares[row] + ridge), 0.0)
                    step, moved = (duals[row, lane] - dual) * sign, True
                    errors[0, lane] += gradient * gradient
                    errors[1, lane] += 1
            lanes[lane] = step
            bias[lane] += step
        if moved:
            _add(own_columns, own_values, weights, lanes, SIMD_WIDTH, len(weights))
