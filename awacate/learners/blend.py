"""Several learners' scores, added."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.components.options import option
from awacate.errors import ConfigError
from awacate.matrices import Array, Matrix, Rows
from awacate.matrices.checks import checked

from .base import Learner, Meaning
from .linear import LinearLearner, contributions, linear_scores
from .naive_bayes import NaiveBayes
from .problems import Problems
from .svm import SVM

_TRIED_SHARES = (0.2, 0.4, 0.6)
_SAMPLE_ROWS = 300


@attrs.frozen
class Blend(Learner, name="blend"):
    """A weighted sum of learners' scores, each brought to the spread of the first one's.

    Naive Bayes helps an SVM on some corpora and harms it on others. So unless `shares` are given,
    they are chosen on held-out documents. With many labels to a document, the first gets all.
    """

    gives: ClassVar[Meaning] = "margin"

    members: tuple[Learner, ...] = option(
        (SVM(), NaiveBayes(alpha=0.01)), "The learners. All get weights, not counts."
    )
    shares: tuple[float, ...] = option((), "Each one's share.", minimum=0)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not self.members or (
            self.shares and (len(self.shares) != len(self.members) or not any(self.shares))
        ):
            raise ConfigError("a blend needs members, and no shares or one for each, not all 0.")

    def variants(self) -> Sequence[Learner]:
        if self.shares:
            return [self]
        alone = np.eye(len(self.members))
        mixes = [
            (1 - share) * alone[0] + share * other for other in alone[1:] for share in _TRIED_SHARES
        ]
        return [attrs.evolve(self, shares=tuple(shares)) for shares in [alone[0], *mixes]]

    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        return self._fit(X, lambda member: member.fit(X, y, rng), "score")

    def fit_rows(self, rows: Rows, y: Array, rng: Generator) -> State:
        if self.overrides(Blend, "fit"):
            return super().fit_rows(rows, y, rng)
        return self._fit(rows[0][1], lambda member: member.fit_rows(rows, y, rng), "score")

    def fit_problems(self, rows: Rows, problems: Problems, rng: Generator) -> State:
        if self.overrides(Blend, "fit", "score", "margin"):
            return super().fit_problems(rows, problems, rng)
        return self._fit(
            rows[0][1], lambda member: member.fit_problems(rows, problems, rng), "score_problems"
        )

    def score(self, X: Matrix, state: State) -> Array:
        return self._score(X, state, "score")

    def score_problems(self, X: Matrix, state: State) -> Array:
        return (
            super().score_problems(X, state)
            if "each" in state
            else self._score(X, state, "score_problems")
        )

    def contributions(self, row: Matrix, state: State) -> Array | None:
        return (
            contributions(row, state)
            if "weights" in state and not self.overrides(Blend, "score")
            else None
        )

    def _fit(self, sample: Matrix, fit: Callable[[Learner], State], method: str) -> State:
        shares = self.shares or (1.0,) * len(self.members)
        states = [
            fit(member) if share else None
            for member, share in zip(self.members, shares, strict=True)
        ]
        used = [number for number, state in enumerate(states) if state is not None]
        spreads = np.ones(len(states))
        for number in used if len(used) > 1 else ():
            found = _scores(self.members[number], method, sample[:_SAMPLE_ROWS], states[number])
            spreads[number] = np.sqrt(np.mean(found**2)) or 1
        state: State = {"members": states, "scales": spreads[used[0]] / spreads}
        is_linear = all(_is_plain(self.members[number], states[number]) for number in used)
        return (
            self._merged(state, used, centre=method == "score")
            if self.shares and is_linear
            else state
        )

    def _merged(self, state: State, used: list[int], *, centre: bool) -> State:
        """One table of weights does the work of all."""
        parts = [
            (state["members"][n], np.float32(self.shares[n] * state["scales"][n])) for n in used
        ]
        if len(parts) == 1 or any("usual" in own for own, _ in parts):
            return dict(parts[0][0]) if len(parts) == 1 else state
        merged = parts[0][0]
        for key in "weights", "bias":
            merged[key] *= parts[0][1]
            for own, factor in parts[1:]:
                own[key] *= factor
                merged[key] += own[key]
            if centre:
                merged[key] -= merged[key].mean(axis=-1, keepdims=True)
        return dict(merged)

    def _score(self, X: Matrix, state: State, method: str) -> Array:
        if "weights" in state:
            return linear_scores(X, state)
        shares = self.shares or (1 / len(self.members),) * len(self.members)
        members = zip(self.members, shares, state["scales"], state["members"], strict=True)
        return np.asarray(
            sum(
                share * scale * _scores(member, method, X, own)
                for member, share, scale, own in members
                if share
            )
        )


def _scores(member: Learner, method: str, X: Matrix, state: State | None) -> Array:
    """Class scores are centred, as only their differences mean the same in every learner."""
    found = getattr(member, method)(X, state)
    scores = checked(member, method, found, (X.shape[0], np.shape(found)[-1]))
    return scores - scores.mean(axis=1, keepdims=True) if method == "score" else scores


def _is_plain(member: Learner, state: State | None) -> bool:
    return isinstance(member, LinearLearner) and member.is_plain and "each" not in (state or {})
