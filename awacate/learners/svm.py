"""The linear support vector machine."""

from collections.abc import Iterator

import attrs
import numpy as np
from numpy.random import Generator, default_rng

from awacate.components import hooks
from awacate.components.options import option
from awacate.matrices import Array, Rows, arrays_of
from awacate.matrices.simd import SIMD_WIDTH, aligned_zeros, descend
from awacate.runtime.executor import spread
from awacate.runtime.threads import in_parallel, stop_if_abandoned

from .linear import BlockwiseLearner, Weights
from .problems import Problems


@attrs.frozen
class SVM(BlockwiseLearner, name="svm"):
    """A linear SVM with squared hinge loss, each class against the rest.

    It is solved by dual coordinate descent (Hsieh and others, 2008), eight problems at a time.
    """

    c: float = option(
        1.0,
        "The cost of a mistake. Lower values give a smoother model.",
        above=0,
        search=(0.03, 30),
    )
    balance: float = option(
        0.0,
        "Raise the cost for a problem's smaller side by the ratio of the sides to this power.",
        minimum=0,
        maximum=1,
        search=(0, 1),
    )
    tolerance: float = option(
        0.1, "Stop when the dual gradient's root mean square is below this.", above=0
    )
    max_epochs: int = option(200, "Stop after this many passes in any case.", minimum=1)

    def _class_weights(self, rows: Rows, classes: Problems, rng: Generator) -> Iterator[Weights]:
        return self._problem_weights(rows, classes, rng)

    def _problem_weights(self, rows: Rows, problems: Problems, rng: Generator) -> Iterator[Weights]:
        seed = int(rng.integers(1 << 62))

        def solve(start: int) -> Weights:
            return self._solve(
                rows, problems.signs(slice(start, start + SIMD_WIDTH)), default_rng(seed)
            )

        with hooks.stage("Learning", len(problems)) as advance:
            for weights, bias in spread(solve, range(0, len(problems), SIMD_WIDTH), in_parallel):
                advance(len(bias))
                yield weights, bias

    def _solve(self, rows: Rows, some_signs: Array, rng: Generator) -> Weights:
        documents, used = some_signs.shape
        signs = np.zeros((documents, SIMD_WIDTH), np.int8)
        signs[:, :used] = some_signs
        sides = np.maximum([(signs < 0).sum(axis=0), (signs > 0).sum(axis=0)], 1)
        ridges = 1 / (2 * self.c * (sides.max(axis=0) / sides) ** self.balance)
        weights, bias = aligned_zeros(rows.shape[1]), np.zeros(SIMD_WIDTH)
        duals, squares = np.zeros((documents, SIMD_WIDTH)), np.full(documents, -1.0)
        taking_part = np.asarray(signs.any(axis=1))
        active, slack = taking_part.copy(), np.inf
        for _ in range(self.max_epochs):
            is_full, errors = slack == np.inf, np.zeros((2, SIMD_WIDTH))
            for number in rng.permutation(len(rows)):
                stop_if_abandoned()
                span, block = rows[number]
                order = rng.permutation(np.flatnonzero(active[span]))
                own = signs[span], duals[span], squares[span], active[span]
                descend(*arrays_of(block), order, *own, ridges, slack, weights, bias, errors)
            error = np.sqrt((errors[0] / np.maximum(errors[1], 1)).max())
            if error >= self.tolerance:
                slack = float(error)
            elif is_full:
                break
            else:  # Converged on the active set: check the other documents too.
                active, slack = taking_part.copy(), np.inf
        return weights[:, :used], bias[:used]
