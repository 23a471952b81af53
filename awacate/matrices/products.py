"""Sparse times sparse into a dense result, by walking each term's list of holders."""

import numpy as np
from scipy.sparse import csr_array

from awacate.components.kernel import kernel

from .blocks import Array, Matrix, arrays_of

_PRODUCT, _DIFFERENCE, _SHARED, _OVERLAP = range(4)


def by_term(X: Matrix) -> Matrix:
    """The transpose, in the form that the functions here take second."""
    return csr_array(X.T.tocsr().astype(np.float32, copy=False))


def product(X: Matrix, holders: Matrix) -> Array:
    """`X @ holders`, summed in double precision."""
    return _over_shared_terms(X, holders, _PRODUCT)


def differences(X: Matrix, holders: Matrix) -> tuple[Array, Array]:
    """For each pair: the sum of |a - b| over the terms that both have, and their number."""
    return _over_shared_terms(X, holders, _DIFFERENCE), _over_shared_terms(X, holders, _SHARED)


def overlap(X: Matrix, holders: Matrix) -> Array:
    """For each pair, by how much the Manhattan distance falls short of |a| + |b|."""
    return _over_shared_terms(X, holders, _OVERLAP)


def row_sums(X: Matrix, power: int) -> Array:
    """Each row's sum of absolute values to the `power`, in double precision."""
    values = np.abs(X.data).astype(float) ** power
    return np.asarray(csr_array((values, X.indices, X.indptr), shape=X.shape) @ np.ones(X.shape[1]))


def _over_shared_terms(X: Matrix, holders: Matrix, operation: int) -> Array:
    if X.shape[1] != holders.shape[0]:
        raise ValueError(f"cannot multiply the shapes {X.shape} and {holders.shape}")
    sums = np.zeros((X.shape[0], holders.shape[1]))
    _accumulate(*arrays_of(X), *arrays_of(holders), operation, sums)
    return sums


@kernel
def _accumulate(
    offsets: Array,
    terms: Array,
    values: Array,
    holder_offsets: Array,
    holders: Array,
    held: Array,
    operation: int,
    sums: Array,
) -> None:
    for row in range(len(sums)):
        own = sums[row]
        for at in range(offsets[row], offsets[row + 1]):
            a = np.float64(values[at])
            for n in range(holder_offsets[terms[at]], holder_offsets[terms[at] + 1]):
                b = held[n]
                if operation == _PRODUCT:
                    own[holders[n]] += a * b
                elif operation == _DIFFERENCE:
                    own[holders[n]] += abs(a - b)
                elif operation == _SHARED:
                    own[holders[n]] += 1
                else:
                    own[holders[n]] += abs(a) + abs(b) - abs(a - b)
