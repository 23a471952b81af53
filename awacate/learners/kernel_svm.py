"""Support vector machines with RBF and sigmoid kernels."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, ClassVar, Literal

import attrs
import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from awacate.components.component import State
from awacate.components.options import option
from awacate.errors import PluginError, needing
from awacate.matrices import Array, Matrix, by_term, dense, product, row_slices, row_sums

from .base import Learner, Meaning
from .problems import pairwise_code, votes


@attrs.frozen
class KernelSVM(Learner, name="kernel-svm"):
    """LIBSVM, with a vote for each pair of classes. Training needs the extra `libsvm`.

    Its time grows with the square of the number of documents.
    """

    gives: ClassVar[Meaning] = "margin"

    kernel: Literal["rbf", "sigmoid"] = option(
        "rbf", "exp(-gamma |a - b|²), or tanh(gamma a·b + offset)."
    )
    c: float = option(1.0, "The cost of a mistake.", above=0, search=(0.1, 100))
    gamma: float | Literal["scale", "libsvm"] = option(
        "scale", "A number, 1 over the mean squared length, or LIBSVM's 1 over the terms.", above=0
    )
    offset: float = option(
        0.0, "The constant of the sigmoid kernel.", only_with={"kernel": "sigmoid"}
    )
    cache_mb: int = option(
        1000, "Memory for kernel values. If they all fit, training is many times faster.", minimum=1
    )

    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        with needing("libsvm", self.component_title, PluginError):
            from sklearn.svm import SVC  # scikit-learn ships LIBSVM, built for every platform.
        squares = row_sums(X, 2)
        usual = {"scale": 1 / (squares.mean() or 1), "libsvm": 1 / X.shape[1]}
        gamma = float(usual[self.gamma] if isinstance(self.gamma, str) else self.gamma)
        if 8 * len(y) ** 2 <= self.cache_mb * 1e6:
            values = np.empty((len(y), len(y)))
            for span, some in self._kernel(X, by_term(X), squares, gamma):
                values[span] = some
            machine = SVC(C=self.c, kernel="precomputed").fit(values, y)
        else:
            options = {"gamma": gamma, "coef0": self.offset, "cache_size": self.cache_mb}
            machine = SVC(C=self.c, kernel=self.kernel, **options).fit(X.astype(float), y)
        return {
            "vectors": by_term(X[machine.support_]),
            "squares": squares[machine.support_],
            "gamma": gamma,
            "classes": len(machine.classes_),
            "duals": _duals_by_pair(machine),
            "bias": machine.intercept_,
        }

    def score(self, X: Matrix, state: State) -> Array:
        margins = np.empty((X.shape[0], len(state["bias"])))
        for span, values in self._kernel(X, state["vectors"], state["squares"], state["gamma"]):
            margins[span] = values @ state["duals"] + state["bias"]
        if state["classes"] == 2:  # scikit-learn turns a lone pair to favour class 1.
            return np.hstack([-margins, margins])
        return votes(margins, pairwise_code(state["classes"]))

    def _kernel(
        self, X: Matrix, vectors: Matrix, squares: Array, gamma: float
    ) -> Iterator[tuple[slice, Array]]:
        own_squares = row_sums(X, 2)[:, None]
        for span in row_slices(X.shape[0], len(squares)):
            products = product(X[span], vectors)
            if self.kernel == "rbf":
                yield span, np.exp(-gamma * (own_squares[span] + squares - 2 * products))
            else:
                yield span, np.tanh(gamma * products + self.offset)


def _duals_by_pair(machine: Any) -> Matrix:
    """Support vectors by pairs. LIBSVM lists a vector's duals against each class but its own."""
    packed, classes = dense(machine.dual_coef_), len(machine.classes_)
    pairs = np.zeros((classes, classes), int)
    for number, (first, second) in enumerate(combinations(range(classes), 2)):
        pairs[first, second] = pairs[second, first] = number
    rivals, vectors = np.nonzero(packed)
    own = np.repeat(np.arange(classes), machine.n_support_)[vectors]
    places = vectors, pairs[own, rivals + (rivals >= own)]
    return csr_array((packed[rivals, vectors], places), (packed.shape[1], pairs.max() + 1))
