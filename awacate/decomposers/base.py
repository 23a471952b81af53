"""The interface of decomposers."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import Component, State
from awacate.components.state import Fitted, saved_as
from awacate.errors import ConfigError, PluginError
from awacate.learners.base import Learner, Meaning
from awacate.learners.problems import Problems, one_to_all_code
from awacate.matrices import Array, Matrix, Rows, Shortlist, row_slices
from awacate.matrices.checks import checked

MOST_FLAT_LABELS = 20_000
"""Where every label is scored. A code has labels times problems."""
_MOST_MARGINS = 1 << 21


@saved_as("fitted problems")
@attrs.frozen(eq=False)
class FittedProblems(Fitted[Learner]):
    """A learner, with what its `fit_problems` has learnt."""

    def _prepare(self) -> Any:
        return self.component.prepare_problems(self.learnt)


@attrs.frozen
class Decomposer(Component, kind="decomposer"):
    """Splits a task into two-class problems, and joins their answers.

    Define `code` and `decode`. Labels are numbered from the commonest, never by their names.
    """

    gives_shortlist: ClassVar[bool] = False
    """Whether `score` returns only each document's likeliest labels, as a `Shortlist`."""

    @abstractmethod
    def code(self, labels: int, rng: Generator) -> Array:
        """Labels by problems: +1 and -1 for the two sides, 0 for a label that takes no part."""

    @abstractmethod
    def decode(self, margins: Array, code: Array) -> Array:
        """Documents by labels, higher is better, from documents by problems."""

    @property
    def decodes_to_margins(self) -> bool:
        """Whether a decoded score above zero already says that a label applies."""
        return False

    def gives(self, learner: Learner, multi_label: bool) -> Meaning:
        """What `score` returns."""
        return "margin"

    def for_labels(self, count: int, learner: Learner) -> "Decomposer":
        """The decomposer to use on a corpus with so many labels."""
        if count > MOST_FLAT_LABELS and not self.gives_shortlist:
            raise ConfigError(
                f"{self.component_title} takes at most {MOST_FLAT_LABELS:,} labels, and this "
                f"corpus has {count:,}. Set decomposer.use=tree."
            )
        return self

    def contributions_to(
        self, labels: Array, learner: Learner, row: Matrix, state: State, *, relative: bool
    ) -> Array | None:
        """`contributions`, to some labels. If `relative`, less their mean over all the labels."""
        if (parts := self.contributions(learner, row, state)) is None:
            return None
        return (parts - parts.mean(axis=1, keepdims=True) if relative else parts)[:, labels]

    def contributions(self, learner: Learner, row: Matrix, state: State) -> Array | None:
        """What each entry of a row, and last the bias, adds to each label. `None` if not linear."""
        return None

    def nearest_rows(self, learner: Learner, X: Matrix, state: State) -> tuple[Array, Array] | None:
        """The learner's own, if it keeps the training rows once for all problems."""
        known = self.inherits(Decomposer, "fit") and learner.has_single_pass
        return (
            learner.nearest_rows(X, state["learner"].state) if known and state["learner"] else None
        )

    def fit(
        self, learner: Learner, rows: Rows, labels: Matrix, multi_label: bool, rng: Generator
    ) -> State:
        """Learn `labels`, which is boolean, documents by labels. Every label has a document."""
        count = labels.shape[1]
        code = np.asarray(self.code(count, rng)) if count > 1 else one_to_all_code(1)
        if code.ndim != 2 or len(code) != count or not np.isin(code, (-1, 0, 1)).all():
            raise PluginError(
                f"code() of {self.component_title} must return +1, -1 and 0, in a row for each of "
                f"the {count} labels."
            )
        code, own = code.astype(np.int8), code.shape[1]
        if multi_label and not self.decodes_to_margins:
            code = np.hstack([code, one_to_all_code(count)])
        constants = _constant_answers(rows, Problems(labels, code))
        learnt = np.isnan(constants)
        problems = Problems(labels, code[:, learnt])
        fitted = None
        if len(problems):
            fitted = FittedProblems(learner, learner.fit_problems(rows, problems, rng))
        return {"code": code[:, :own], "constants": constants, "learner": fitted}

    def fit_hierarchy(
        self,
        learner: Learner,
        rows: Rows,
        labels: Matrix,
        multi_label: bool,
        rng: Generator,
        paths: Sequence[Sequence[int]],
    ) -> State:
        """`fit`, told each label's ancestors from the top down."""
        return self.fit(learner, rows, labels, multi_label, rng)

    def score(self, learner: Learner, X: Matrix, state: State) -> Array | Shortlist:
        """Documents by labels. With many labels to a document, those above zero apply."""
        spans = row_slices(X.shape[0], len(state["constants"]), _MOST_MARGINS)
        if len(spans) > 1:
            return np.vstack([self._decoded(learner, X[span], state) for span in spans])
        return self._decoded(learner, X, state)

    def _decoded(self, learner: Learner, X: Matrix, state: State) -> Array:
        learnt, code = np.isnan(state["constants"]), state["code"]
        margins = np.tile(state["constants"], (X.shape[0], 1))
        if state["learner"] is not None:
            found = learner.score_problems(X, state["learner"].state)
            margins[:, learnt] = checked(learner, "score", found, (X.shape[0], int(learnt.sum())))
        own = code.shape[1]
        scores = self.decode(margins[:, :own], code) if len(code) > 1 else margins[:, :1]
        scores = checked(self, "decode", scores, (X.shape[0], len(code)))
        return scores if own == len(learnt) else _cut(scores, (margins[:, own:] > 0).sum(axis=1))


def _constant_answers(rows: Rows, problems: Problems) -> Array:
    """The margin of each problem that has documents on one side at most; NaN for the others."""
    answers = np.empty(len(problems))
    for span in rows.spans(len(problems)):
        signs = problems.signs(span)
        highest, lowest = signs.max(axis=0), signs.min(axis=0)
        answers[span] = np.where(highest - lowest == 2, np.nan, np.sign(highest + lowest))
    return answers


def _cut(scores: Array, wanted: Array) -> Array:
    """Shift each row so that its best `wanted` scores are above zero.

    A code only ranks labels. How many apply is asked of one more problem for each label, as in
    calibrated label ranking (Fürnkranz and others, 2008).
    """
    ranked = -np.sort(-scores, axis=1)
    padded = np.column_stack([ranked[:, 0] + 1, ranked, ranked[:, -1] - 1])
    documents = np.arange(len(scores))
    cuts = (padded[documents, wanted] + padded[documents, wanted + 1]) / 2
    return np.asarray(scores - cuts[:, None])
