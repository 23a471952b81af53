"""Random count matrices with labels that can be learnt."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from awacate.matrices import Rows


class Problem:
    def __init__(self, classes, documents=90, terms=40, seed=0):
        rng = np.random.default_rng(seed)
        self.y = rng.permutation(documents) % classes
        rates = rng.gamma(0.4, 1.5, (classes, terms))
        counts = rng.poisson(rates[self.y] + 0.2).astype(np.float32)
        counts[0] = 0
        self.X = csr_array(counts)
        self.labels = csr_array(np.eye(classes, dtype=bool)[self.y])
        self.unit = csr_array(counts / np.maximum(np.linalg.norm(counts, axis=1, keepdims=True), 1))

    def rows(self, X=None):
        """The matrix in three uneven blocks."""
        X = self.X if X is None else X
        return Rows([X[:7], X[7:50], X[50:]])


@pytest.fixture(params=[2, 3, 11], ids="{} classes".format)
def problem(request):
    return Problem(request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
