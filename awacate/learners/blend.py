"""Several learners' scores, added."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress, repeat
from typing import Any, ClassVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.components.state import prepare
from awacate.matrices import Array, Matrix, Rows
from awacate.matrices.checks import checked
from awacate.runtime.threads import side_by_side

from .base import Learner, Meaning, any_term_order
from .linear import Weights, linear_contributions, linear_scores, linear_weights
from .naive_bayes import NaiveBayes
from .problems import Problems
from .shares import candidate_shares, centred, check_shares, scales_of, weighted_sum
from .svm import SVM

_LEAST_FIRST_SHARE = 0.4
"""Each candidate costs a scoring of the held-out documents, so the unlikely ones are left out."""
_SAMPLE_ROWS = 300


@attrs.frozen
class _Task:
    """How to use a member's state: that for classes, or that for a decomposer's problems."""

    prepare: Callable[[Learner, State], Any]
    score: Callable[[Learner, Matrix, Any], Array]
    contributions: Callable[[Learner, Matrix, Any], Array | None]


def _margins(member: Learner, X: Matrix, state: State) -> Array:
    found = member.score_problems(X, state)
    return checked(member, "score_problems", found, (X.shape[0], np.shape(found)[-1]))


_CLASSES = _Task(
    prepare,
    lambda member, X, state: centred(member.score_rows(X, state)),
    lambda member, row, state: member.contributions(row, state),
)
_PROBLEMS = _Task(
    lambda member, state: member.prepare_problems(state),
    _margins,
    lambda member, row, state: member.problem_contributions(row, state),
)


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
        check_shares("a blend", len(self.members), self.shares)

    def variants(self) -> Sequence[Learner]:
        if self.shares:
            return [self]
        tried = candidate_shares(len(self.members))
        return [attrs.evolve(self, shares=own) for own in tried if own[0] >= _LEAST_FIRST_SHARE]

    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        return self._fit(X, lambda one, own: one.fit(X, y, own), rng, _CLASSES)

    @shortcut("fit")
    def fit_rows(self, rows: Rows, y: Array, rng: Generator) -> State:
        return self._fit(rows[0][1], lambda one, own: one.fit_rows(rows, y, own), rng, _CLASSES)

    @shortcut("fit", "score", "two_class_margin")
    def fit_problems(self, rows: Rows, problems: Problems, rng: Generator) -> State:
        return self._fit(
            rows[0][1], lambda one, own: one.fit_problems(rows, problems, own), rng, _PROBLEMS
        )

    def prepare(self, state: State) -> Any:
        return self._prepare(state, _CLASSES)

    @shortcut("fit", "score", "two_class_margin")
    def prepare_problems(self, state: State) -> Any:
        return self._prepare(state, _PROBLEMS)

    @any_term_order
    def score(self, X: Matrix, state: State) -> Array:
        return self._score(X, state, _CLASSES)

    @shortcut("fit", "score", "two_class_margin")
    def score_problems(self, X: Matrix, state: State) -> Array:
        return self._score(X, state, _PROBLEMS)

    @shortcut("score")
    def contributions(self, row: Matrix, state: State) -> Array | None:
        return self._contributions(row, state, _CLASSES)

    @shortcut("fit", "score", "two_class_margin", "contributions")
    def problem_contributions(self, row: Matrix, state: State) -> Array | None:
        return self._contributions(row, state, _PROBLEMS)

    @shortcut("fit", "score", "two_class_margin", "fit_problems", "score_problems", "prepare")
    def has_problem_weights(self) -> bool:
        members = compress(self.members, self.shares or repeat(1))
        return all(member.has_problem_weights() for member in members)

    def problem_weights(self, state: State) -> Weights:
        if _is_merged(state):
            return linear_weights(state)
        parts = [(a, b, one.problem_weights(own)) for one, a, b, own in self._members(state)]
        weights, bias = (weighted_sum((a, b, own[n]) for a, b, own in parts) for n in (0, 1))
        return weights, bias

    def _fit(
        self,
        sample: Matrix,
        fit: Callable[[Learner, Generator], State],
        rng: Generator,
        task: _Task,
    ) -> State:
        shares = self.shares or (1.0,) * len(self.members)
        rngs, numbers = [rng, *rng.spawn(len(shares) - 1)], np.flatnonzero(shares).tolist()
        fits = [partial(fit, self.members[number], rngs[number]) for number in numbers]
        used = dict(zip(numbers, side_by_side(*fits), strict=True))
        states = list(map(used.get, range(len(shares))))
        scales = np.ones(len(states))
        if len(used) > 1:
            sample, members = sample[:_SAMPLE_ROWS], [self.members[number] for number in used]
            ready = map(task.prepare, members, used.values())
            scales[[*used]] = scales_of([*map(task.score, members, [sample] * len(used), ready)])
        if self.shares and all(
            self.members[number].has_plain_weights()
            and (task is _CLASSES or self.members[number].has_single_pass)
            and (len(used) == 1 or isinstance(state["weights"], np.ndarray))
            for number, state in used.items()
        ):
            parts = [(state, np.float32(shares[n] * scales[n])) for n, state in used.items()]
            return _merge(parts, centre=task is _CLASSES)
        return {"members": states, "scales": scales}

    def _prepare(self, state: State, task: _Task) -> State:
        if _is_merged(state):
            return state
        members = zip(self.members, state["members"], strict=True)
        ready = [None if own is None else task.prepare(member, own) for member, own in members]
        return state | {"members": ready}

    def _score(self, X: Matrix, state: State, task: _Task) -> Array:
        if _is_merged(state):
            return linear_scores(X, state)
        return weighted_sum(
            (share, scale, task.score(member, X, own))
            for member, share, scale, own in self._members(state)
        )

    def _contributions(self, row: Matrix, state: State, task: _Task) -> Array | None:
        if _is_merged(state):
            return linear_contributions(row, state)
        parts = []
        for member, share, scale, own in self._members(state):
            found = task.contributions(member, row, own) if member.has_plain_weights() else None
            if found is None:
                return None
            parts.append((share, scale, centred(found) if task is _CLASSES else found))
        return weighted_sum(parts)

    def _members(self, state: State) -> Iterator[tuple[Learner, float, float, State]]:
        """Each that has a share, with that, its scale and its state."""
        shares = self.shares or (1 / len(self.members),) * len(self.members)
        members = zip(self.members, shares, state["scales"], state["members"], strict=True)
        return compress(members, shares)


def _merge(parts: list[tuple[State, np.float32]], *, centre: bool) -> State:
    """Add linear members' weights, each times its factor, so that one product scores them all."""
    merged, first_factor = parts[0]
    for key in ("weights", "bias") if len(parts) > 1 else ():
        merged[key] *= first_factor
        for own, factor in parts[1:]:
            own[key] *= factor
            merged[key] += own[key]
        if centre:
            merged[key] -= merged[key].mean(axis=-1, keepdims=True)
    return merged


def _is_merged(state: State) -> bool:
    return "members" not in state
