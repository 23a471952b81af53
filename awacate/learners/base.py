"""The interface of learners."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, TypeVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components import hooks
from awacate.components.component import Component, State
from awacate.components.state import prepare
from awacate.matrices import Array, Matrix, Rows
from awacate.matrices.checks import checked, require_probabilities
from awacate.runtime.executor import spread

from .problems import Problems

F = TypeVar("F", bound=Callable[..., Any])
Meaning = Literal["similarity", "margin", "probability", "log-probability"]
_TINY = 1e-12


def any_term_order(method: F) -> F:
    """Declare that this `fit` or `score` needs no sorted indices. An override gets them again."""
    vars(method)["any_term_order"] = True
    return method


@attrs.frozen
class Learner(Component, kind="learner"):
    """Learns classes from rows of features.

    Define `fit` and `score`. That is enough for every decomposer, topology, multi-label corpus
    and model file. The other methods are for doing the same work faster, or in less memory.
    """

    takes: ClassVar[Literal["weights", "counts"]] = "weights"
    """The input that the weighting `auto` gives this learner."""
    gives: ClassVar[Meaning] = "similarity"
    """What `score` returns. A log-probability may be off by a constant in each row."""

    @abstractmethod
    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        """Learn from rows `X` of classes `y`, numbered 0 to k - 1: two or more, all present."""

    @abstractmethod
    def score(self, X: Matrix, state: State) -> Array:
        """Documents by classes. Higher is better."""

    def variants(self) -> Sequence["Learner"]:
        """Learners that can all score with this one's state. The first is the safe choice.

        Given several, training picks the one that does best on held-out documents.
        """
        return [self]

    def cutoffs(self, scores: Array) -> Array:
        """For each document, the score above which a label applies, where it may have many.

        If a learner defines this, `auto` uses it and `fit_labels` in place of one-to-all.
        """
        raise NotImplementedError

    # What it can do.

    @property
    def has_cutoffs(self) -> bool:
        return not self.inherits(Learner, "cutoffs")

    @property
    def has_single_pass(self) -> bool:
        """Whether its `fit_problems` is one of its own, and not a `fit` for each problem."""
        return getattr(self.fit_problems, "__func__", None) is not Learner.fit_problems

    @property
    def keeps_rows(self) -> bool:
        return not self.inherits(Learner, "nearest_rows")

    def has_plain_weights(self) -> bool:
        """Whether its scores are the rows times the `weights` of its state, plus its `bias`."""
        return False

    def has_problem_weights(self) -> bool:
        """Whether `problem_weights` is all there is to what `fit_problems` learns."""
        return False

    def problem_weights(self, state: State) -> tuple[Array, Array]:
        """Terms by problems, and a bias for each."""
        raise NotImplementedError

    def contributions(self, row: Matrix, state: State) -> Array | None:
        """What each entry of a row, and last the bias, adds to each class. `None` if not linear."""
        return None

    def nearest_rows(self, X: Matrix, state: State) -> tuple[Array, Array]:
        """If it keeps the training rows: those nearest to each row, and their distances."""
        raise NotImplementedError

    # What decomposers call.

    def fit_rows(self, rows: Rows, y: Array, rng: Generator) -> State:
        """`fit`, from blocks of rows."""
        return self.fit(self._stacked(rows), y, rng)

    def fit_labels(self, rows: Rows, labels: Matrix, rng: Generator) -> State:
        """`fit` for documents with many labels. Here, each assignment counts as a document."""
        documents, y = labels.nonzero()
        return self.fit(self._stacked(rows)[documents], y.astype(np.int64), rng)

    def score_rows(self, X: Matrix, state: State, classes: int | None = None) -> Array:
        """`score`, with its input sorted and its result checked."""
        found = self.score(self._sorted(X), state)
        scores = checked(self, "score", found, (X.shape[0], classes or np.shape(found)[-1]))
        if self.gives == "probability":
            require_probabilities(self, "score", scores)
        return scores

    def fit_problems(self, rows: Rows, problems: Problems, rng: Generator) -> State:
        """Learn every two-class problem of a decomposer. Each has documents on both sides."""
        X, states = self._stacked(rows), []

        def fit(task: tuple[int, Generator]) -> State:
            signs = problems.signs(slice(task[0], task[0] + 1))[:, 0]
            part = X if signs.all() else X[np.flatnonzero(signs)]
            return self.fit(part, (signs[signs != 0] > 0).astype(np.int64), task[1])

        with hooks.stage("Learning", len(problems)) as advance:
            for state in spread(fit, enumerate(rng.spawn(len(problems)))):
                states.append(state)
                advance(1)
        return {"each": states}

    def prepare_problems(self, state: State) -> Any:
        """`prepare`, for what `fit_problems` learnt."""
        if self.has_single_pass:
            return prepare(self, state)
        return {"each": [prepare(self, one) for one in state["each"]]}

    def score_problems(self, X: Matrix, state: State) -> Array:
        """Documents by problems: the margins of what `fit_problems` learnt."""
        X = self._sorted(X)
        each = (self.score_rows(X, one, 2) for one in state["each"])
        return np.column_stack([self.two_class_margin(scores) for scores in each])

    def problem_contributions(self, row: Matrix, state: State) -> Array | None:
        """`contributions`, to each problem's margin."""
        if self.has_single_pass:
            return self.contributions(row, state)
        leads = []
        for one in state["each"]:
            if (parts := self.contributions(row, one)) is None:
                return None
            leads.append(parts[:, 1] - parts[:, 0])
        return np.asarray(np.column_stack(leads) / (2 if self.gives == "margin" else 1))

    def two_class_margin(self, scores: Array) -> Array:
        """From the two columns of a two-class problem, how far class 1 leads. Zero is a tie."""
        if self.gives == "probability":
            scores = np.log(np.maximum(scores, _TINY))
        return np.asarray((scores[:, 1] - scores[:, 0]) / (2 if self.gives == "margin" else 1))

    def _stacked(self, rows: Rows) -> Matrix:
        return rows.stacked(canonical=not hasattr(self.fit, "any_term_order"))

    def _sorted(self, X: Matrix) -> Matrix:
        as_it_is = hasattr(self.score, "any_term_order") or X.has_sorted_indices
        return X if as_it_is else X.sorted_indices()
