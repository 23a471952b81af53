"""Groups labels whose documents have the same terms."""

from functools import partial

import numpy as np
from numpy.random import Generator

from awacate.matrices import Array, Matrix, arrays_of, matrix, to_unit_length
from awacate.matrices.strongest import strongest
from awacate.runtime.kernel import kernel
from awacate.runtime.threads import in_parallel

_BUCKETS = 1 << 16
"""Terms are hashed into these, so that centroids are small."""
_TERMS_OF_A_DOCUMENT, _TERMS_OF_A_LABEL = 64, 200
_ROUNDS, _SETTLED = 10, 0.03
"""It stops after so many rounds, or when no more than this share of the labels have moved."""
_LABELS_OF_A_TASK = 2000


def label_vectors(X: Matrix, labels: Matrix) -> Matrix:
    """For each label, the strongest terms of the sum of its documents, at unit length."""
    offsets, columns, values = arrays_of(strongest(X, _TERMS_OF_A_DOCUMENT))
    documents = matrix(offsets, columns % np.uint32(_BUCKETS), values, _BUCKETS)
    sums = strongest(labels.T.astype(np.float32).tocsr() @ documents, _TERMS_OF_A_LABEL)
    return to_unit_length(sums)


def clusters(vectors: Matrix, count: int, rng: Generator) -> Array:
    """Each row's number among at most `count` clusters, by spherical k-means."""
    size = vectors.shape[0]
    used, columns = np.unique(vectors.indices, return_inverse=True)
    arrays = vectors.indptr.astype(np.uint32), columns.astype(np.uint32), vectors.data
    parts = np.array_split(np.arange(size), size // _LABELS_OF_A_TASK + 1)
    found = np.full(size, -1)
    found[rng.choice(size, count, replace=False)] = np.arange(count)
    spread = rng.integers(count, size=size)
    for _ in range(_ROUNDS):
        nearest = partial(_nearest, *arrays, _centroids(*arrays, found, count, len(used)))
        before, found = found, np.concatenate(list(in_parallel(nearest, parts)))
        found = np.where(found >= 0, found, spread)
        if np.mean(before != found) <= _SETTLED:
            break
    # Labels that always come together cannot be told apart, and must still be parted.
    return found if np.bincount(found).max() < 0.9 * size else np.arange(size) % count


@kernel
def _centroids(
    offsets: Array, columns: Array, values: Array, cluster_of: Array, count: int, width: int
) -> Array:
    sums, squares = np.zeros((width, count), np.float32), np.full(count, 1e-12, np.float32)
    for row in range(len(cluster_of)):
        if cluster_of[row] >= 0:
            for at in range(offsets[row], offsets[row + 1]):
                sums[columns[at], cluster_of[row]] += values[at]
    for term in range(width):
        for cluster in range(count):
            squares[cluster] += sums[term, cluster] ** 2
    scales = 1 / np.sqrt(squares)
    for term in range(width):
        for cluster in range(count):
            sums[term, cluster] *= scales[cluster]
    return sums


@kernel
def _nearest(offsets: Array, columns: Array, values: Array, centroids: Array, rows: Array) -> Array:
    """It is -1 for a row that has no term of any."""
    found, sums = np.empty(len(rows), np.int64), np.empty(centroids.shape[1], np.float32)
    for n, row in enumerate(rows):
        sums[:] = 0
        for at in range(offsets[row], offsets[row + 1]):
            value, own = values[at], centroids[columns[at]]
            for cluster in range(len(sums)):
                sums[cluster] += value * own[cluster]
        found[n] = sums.argmax() if sums.any() else -1
    return found
