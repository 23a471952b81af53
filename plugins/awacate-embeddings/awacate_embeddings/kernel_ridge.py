"""A learner for dense vectors."""

from typing import ClassVar

import attrs
import numpy as np
from numpy.random import Generator
from scipy.linalg import cho_factor, cho_solve

import awacate
from awacate import Array, Matrix, Rows, State
from awacate.learners.base import Meaning
from awacate.learners.problems import Problems

_WIDEST = 10_000
_ROWS_AT_ONCE = 2000
_JITTER = 1e-6
"""Copies among the landmarks would make the system singular."""


@attrs.frozen
class KernelRidge(awacate.Learner, name="kernel-ridge"):
    """Least squares with an RBF kernel, on vectors that it centres and scales to length 1.

    Beyond `landmarks` documents it is the Nyström approximation, whose time grows as they do.
    """

    gives: ClassVar[Meaning] = "margin"

    gamma: float = awacate.option(1.0, "In exp(-gamma |a - b|²).", above=0, search=(0.1, 3))
    alpha: float = awacate.option(0.3, "The penalty on the weights.", above=0, search=(0.03, 3))
    landmarks: int = awacate.option(2000, "The most documents that it keeps.", minimum=1)

    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        return self._fit(X, np.where(y[:, None] == np.arange(y.max() + 1), 1, -1), rng)

    def fit_problems(self, rows: Rows, problems: Problems, rng: Generator) -> State:
        return self._fit(rows.stacked(), problems.signs(slice(None)), rng)

    def score(self, X: Matrix, state: State) -> Array:
        spans = (
            X[start : start + _ROWS_AT_ONCE] for start in range(0, X.shape[0] or 1, _ROWS_AT_ONCE)
        )
        return np.vstack(
            [self._kernel(own, state) @ state["duals"] + state["bias"] for own in spans]
        )

    def score_problems(self, X: Matrix, state: State) -> Array:
        return self.score(X, state)

    def prepare(self, state: State) -> State:
        return state | {"landmarks": state["landmarks"].astype(float)}

    def _fit(self, X: Matrix, signs: Array, rng: Generator) -> State:
        """`signs` is documents by problems: +1, -1, or 0 for a document that takes no part."""
        if X.shape[1] > _WIDEST:
            raise awacate.ConfigError(
                f"{self.component_title} is for up to {_WIDEST:,} features, such as embeddings, "
                f"and was given {X.shape[1]:,}. For terms, use the learner 'svm' or 'kernel-svm'."
            )
        kept = X[np.sort(rng.permutation(X.shape[0])[: self.landmarks])]
        centre = np.asarray(X.mean(axis=0), float)
        state = {"centre": centre, "landmarks": _directions(kept, centre).astype(np.float32)}
        bias = signs.sum(axis=0) / np.count_nonzero(signs, axis=0)
        penalty = self.alpha * self._kernel(kept, state) + _JITTER * np.eye(kept.shape[0])
        duals, by_rows = np.empty((kept.shape[0], len(bias))), dict[bytes, list[int]]()
        for problem, own in enumerate(signs.T):
            by_rows.setdefault((own != 0).tobytes(), []).append(problem)
        for problems in by_rows.values():  # Those with the same documents share one system.
            rows = np.flatnonzero(signs[:, problems[0]])
            left, right = penalty.copy(), np.zeros((len(penalty), len(problems)))
            for some in np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE)):
                kernel = self._kernel(X[some], state)
                left += kernel.T @ kernel
                right += kernel.T @ (signs[some][:, problems] - bias[problems])
            duals[:, problems] = cho_solve(cho_factor(left), right)
        return state | {"duals": duals, "bias": bias}

    def _kernel(self, X: Matrix, state: State) -> Array:
        cosines = _directions(X, state["centre"]) @ state["landmarks"].T
        return np.asarray(np.exp(2 * self.gamma * (cosines - 1)))


def _directions(X: Matrix, centre: Array) -> Array:
    centred = X.toarray() - centre
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-12))
