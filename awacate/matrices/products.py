"""Sparse times sparse into a dense result, by walking each term's postings."""

import numpy as np
from scipy.sparse import csr_array

from awacate.runtime.kernel import kernel

from .blocks import Array, Matrix, arrays_of

_PRODUCT, _DIFFERENCE, _SHARED, _OVERLAP = range(4)


def by_term(X: Matrix) -> Matrix:
    """The transpose, in the form that the functions here take second."""
    return csr_array(X.T.tocsr().astype(np.float32, copy=False))


def product(X: Matrix, postings: Matrix) -> Array:
    """`X @ postings`, summed in double precision."""
    return _over_shared_terms(X, postings, _PRODUCT)


def differences(X: Matrix, postings: Matrix) -> tuple[Array, Array]:
    """For each pair: the sum of |a - b| over the terms that both have, and their number."""
    return _over_shared_terms(X, postings, _DIFFERENCE), _over_shared_terms(X, postings, _SHARED)


def overlap(X: Matrix, postings: Matrix) -> Array:
    """For each pair, by how much the Manhattan distance falls short of |a| + |b|."""
    return _over_shared_terms(X, postings, _OVERLAP)


def row_sums(X: Matrix, power: int) -> Array:
    """Each row's sum of absolute values to the `power`, in double precision."""
    values = np.abs(X.data).astype(float) ** power
    return np.asarray(csr_array((values, X.indices, X.indptr), shape=X.shape) @ np.ones(X.shape[1]))


def to_unit_length(X: Matrix) -> Matrix:
    """Each row, in place. An empty one stays so."""
    X.data /= np.repeat(np.sqrt(row_sums(X, 2)).clip(1e-6), np.diff(X.indptr))
    return X


def _over_shared_terms(X: Matrix, postings: Matrix, operation: int) -> Array:
    if X.shape[1] != postings.shape[0]:
        raise ValueError(f"cannot multiply the shapes {X.shape} and {postings.shape}")
    sums = np.zeros((X.shape[0], postings.shape[1]))
    _accumulate(*arrays_of(X), *arrays_of(postings), operation, sums)
    return sums


@kernel
def _accumulate(
    offsets: Array,
    terms: Array,
    values: Array,
    posting_offsets: Array,
    postings: Array,
    held: Array,
    operation: int,
    sums: Array,
) -> None:
    for row in range(len(sums)):
        own = sums[row]
        for at in range(offsets[row], offsets[row + 1]):
            a = np.float64(values[at])
            for n in range(posting_offsets[terms[at]], posting_offsets[terms[at] + 1]):
                b = held[n]
                if operation == _PRODUCT:
                    own[postings[n]] += a * b
                elif operation == _DIFFERENCE:
                    own[postings[n]] += abs(a - b)
                elif operation == _SHARED:
                    own[postings[n]] += 1
                else:
                    own[postings[n]] += abs(a) + abs(b) - abs(a - b)
