"""The interface of learners."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components import hooks
from awacate.components.component import Component, State
from awacate.matrices import Array, Matrix, Rows
from awacate.matrices.checks import checked
from awacate.runtime.executor import spread

from .problems import Problems

Meaning = Literal["similarity", "margin", "probability", "log-probability"]
_TINY = 1e-12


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

    def margin(self, scores: Array) -> Array:
        """From the two columns of a two-class problem, how far class 1 leads. Zero is a tie."""
        if self.gives == "margin":
            return np.asarray((scores[:, 1] - scores[:, 0]) / 2)
        if self.gives == "probability":
            scores = np.log(np.maximum(scores, _TINY))
        return np.asarray(scores[:, 1] - scores[:, 0])

    def variants(self) -> Sequence["Learner"]:
        """Learners that can all score with this one's state. The first is the safe choice.

        Given several, training picks the one that does best on held-out documents.
        """
        return [self]

    def contributions(self, row: Matrix, state: State) -> Array | None:
        """A row's entries by classes: what each adds to the score. `None` if that is no sum."""
        return None

    def fit_rows(self, rows: Rows, y: Array, rng: Generator) -> State:
        """`fit`, from blocks of rows."""
        return self.fit(rows.stacked(), y, rng)

    def cutoffs(self, scores: Array) -> Array:
        """For each document, the score above which a label applies, where it may have many.

        If a learner defines this, `auto` uses it and `fit_labels` in place of one-to-all.
        """
        raise NotImplementedError

    def fit_labels(self, rows: Rows, labels: Matrix, rng: Generator) -> State:
        """`fit` for documents with many labels. Here, each assignment counts as a document."""
        documents, y = labels.nonzero()
        return self.fit(rows.stacked()[documents], y.astype(np.int64), rng)

    def fit_problems(self, rows: Rows, problems: Problems, rng: Generator) -> State:
        """Learn every two-class problem of a decomposer. Each has documents on both sides."""
        X, states = rows.stacked(), []

        def fit(task: tuple[int, Generator]) -> State:
            signs = problems.signs(slice(task[0], task[0] + 1))[:, 0]
            part = X if signs.all() else X[np.flatnonzero(signs)]
            return self.fit(part, (signs[signs != 0] > 0).astype(np.int64), task[1])

        with hooks.stage("Learning", len(problems)) as advance:
            for state in spread(fit, enumerate(rng.spawn(len(problems)))):
                states.append(state)
                advance(1)
        return {"each": states}

    def score_problems(self, X: Matrix, state: State) -> Array:
        """Documents by problems: the margins of what `fit_problems` learnt."""
        shape = X.shape[0], 2
        each = (checked(self, "score", self.score(X, one), shape) for one in state["each"])
        return np.column_stack([self.margin(scores) for scores in each])
