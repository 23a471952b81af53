"""Learners whose score is a weighted sum of the features."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar, Literal, TypeAlias

import attrs
import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows, by_term, dense, product, row_slices
from awacate.matrices.activations import softmax
from awacate.matrices.checks import checked
from awacate.matrices.simd import times_dense
from awacate.runtime.memory import budget
from awacate.runtime.spill import is_short

from .base import Learner, Meaning, any_term_order
from .problems import Problems, memberships

Weights: TypeAlias = tuple[Array, Array]
"""Weights, terms by classes, and a bias for each class."""
_SKIPPED_BY_SINGLE_PASS = "fit", "weights", "score", "score_link", "two_class_margin"


@attrs.frozen
class LinearLearner(Learner):
    """A learner that defines only `weights`. Scoring, storage and explanations follow from them."""

    score_link: ClassVar[Literal["identity", "softmax", "sigmoid"]] = "identity"
    """What turns the weighted sums into scores. Sigmoids are then scaled to sum to 1."""

    max_weights: int = option(
        24_000_000,
        "Beyond this many weights (terms times classes), keep only each class's strongest.",
        minimum=1,
    )

    @abstractmethod
    def weights(self, X: Matrix, y: Array, rng: Generator) -> Weights:
        """The weights, terms by classes, and each class's bias."""

    def inputs(self, X: Matrix) -> Matrix:
        """What the weights are applied to, if not the rows as they come."""
        return X

    def training_inputs(self, X: Matrix) -> Matrix:
        """What they are learnt from."""
        return self.inputs(X)

    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        weights, bias = self.weights(self.training_inputs(X), y, rng)
        classes = int(y.max()) + 1
        weights = checked(self, "weights", weights, (X.shape[1], classes))
        bias = checked(self, "weights", bias, (classes,))
        return self._weights_state([(weights, bias)], X.shape[1], classes)

    @any_term_order
    def score(self, X: Matrix, state: State) -> Array:
        sums = linear_scores(self.inputs(X), state)
        if self.score_link == "sigmoid":
            sums = -np.logaddexp(0, -sums)
        return sums if self.score_link == "identity" else softmax(sums)

    def contributions(self, row: Matrix, state: State) -> Array | None:
        # A `score` of its own may do anything, unless it declares its link.
        if self.score_link == "identity" and not self.inherits(LinearLearner, "score"):
            return None
        return linear_contributions(self.inputs(row), state)

    @shortcut("score", "inputs", "score_link", "prepare")
    def has_plain_weights(self) -> bool:
        return True

    @shortcut("fit", "fit_problems", "score_problems", "two_class_margin")
    def has_problem_weights(self) -> bool:
        return self.has_plain_weights() and self.gives != "probability"

    def problem_weights(self, state: State) -> Weights:
        if self.has_single_pass:
            return linear_weights(state)
        weights, biases = zip(*map(linear_weights, state["each"]), strict=True)
        leads = np.column_stack(list(map(self.two_class_margin, weights)))
        return leads, self.two_class_margin(np.array(biases))

    def _weights_state(
        self, parts: Iterable[Weights], terms: int, classes: int, working: int = 0
    ) -> State:
        """Join weights that come a few classes at a time, and take `working` bytes to make."""
        budget().require(
            4 * min(terms * classes, self.max_weights) + 50 * terms + working,
            f"storing the weights of {self.component_title}",
        )
        if terms * classes > self.max_weights:
            # A stored entry takes twice the room, and is slower to apply.
            return _strongest(parts, terms, max(1, self.max_weights // (4 * classes)))
        weights, bias, start = np.empty((terms, classes), np.float32), np.empty(classes), 0
        for some_weights, some_bias in parts:
            span = slice(start, start + len(some_bias))
            weights[:, span], bias[span], start = some_weights, some_bias, span.stop
        return {"weights": weights, "bias": bias}


@attrs.frozen
class BlockwiseLearner(LinearLearner):
    """A linear learner that reads blocks of rows and solves many problems in one pass."""

    gives: ClassVar[Meaning] = "margin"

    @abstractmethod
    def _class_weights(self, rows: Rows, classes: Problems, rng: Generator) -> Iterator[Weights]:
        """The weights of the classes, a few at a time. Problem c is class c against the rest."""

    @abstractmethod
    def _problem_weights(self, rows: Rows, problems: Problems, rng: Generator) -> Iterator[Weights]:
        """The weights that give each problem's margin, a few at a time."""

    def weights(self, X: Matrix, y: Array, rng: Generator) -> Weights:
        parts = self._class_weights(Rows.of(X), Problems.each_against_the_rest(memberships(y)), rng)
        weights, biases = zip(*parts, strict=True)
        return np.hstack(weights), np.concatenate(biases)

    @shortcut("fit", "weights")
    def fit_rows(self, rows: Rows, y: Array, rng: Generator) -> State:
        return self.fit_labels(rows, memberships(y), rng)

    @shortcut("fit", "weights")
    def fit_labels(self, rows: Rows, labels: Matrix, rng: Generator) -> State:
        classes = Problems.each_against_the_rest(labels)
        parts = self._class_weights(rows.map(self.training_inputs), classes, rng)
        return self._weights_state(parts, rows.shape[1], len(classes), rows.bytes_to_read)

    @shortcut(*_SKIPPED_BY_SINGLE_PASS)
    def fit_problems(self, rows: Rows, problems: Problems, rng: Generator) -> State:
        parts = self._problem_weights(rows.map(self.training_inputs), problems, rng)
        return self._weights_state(parts, rows.shape[1], len(problems), rows.bytes_to_read)

    @shortcut(*_SKIPPED_BY_SINGLE_PASS, "fit_problems", "score_problems")
    def has_problem_weights(self) -> bool:
        return self.has_plain_weights()

    @shortcut(*_SKIPPED_BY_SINGLE_PASS)
    def score_problems(self, X: Matrix, state: State) -> Array:
        return self.score(X, state)


def linear_scores(X: Matrix, state: State) -> Array:
    if "usual" in state:
        scores = product(X, state["weights"]) + np.outer(X.sum(axis=1), state["usual"])
    else:
        scores = times_dense(X, state["weights"])
    return np.asarray(scores + state["bias"])


def linear_weights(state: State) -> Weights:
    weights = dense(state["weights"])
    return weights + state["usual"] if "usual" in state else weights, state["bias"]


def linear_contributions(row: Matrix, state: State) -> Array:
    weights = dense(state["weights"][row.indices]) + state.get("usual", 0.0)
    return np.vstack([weights * row.data[:, None].astype(float), state["bias"]])


def _strongest(parts: Iterable[Weights], terms: int, most: int) -> State:
    """Store each class as its median weight (`usual`), and the `most` largest departures."""
    rows, values, usual, biases = [], [], [], []
    for weights, bias in parts:
        biases.append(bias)
        for column in np.ascontiguousarray(weights.T):
            usual.append(np.median(column[:: max(1, terms // 1024)]))
            kept = np.flatnonzero(column != usual[-1]).astype(np.int32)
            departures = (column[kept] - usual[-1]).astype(np.float32)
            if len(kept) > most:
                largest = np.argpartition(np.abs(departures), -most)[-most:]
                kept, departures = kept[largest], departures[largest]
            rows.append(kept)
            values.append(departures)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    by_class = csr_array(
        (np.concatenate(values), np.concatenate(rows), offsets), (len(rows), terms)
    )
    return {"weights": by_term(by_class), "usual": np.array(usual), "bias": np.concatenate(biases)}


def side_totals(rows: Rows, problems: Problems) -> Iterator[tuple[Array, Array, Array, Array]]:
    """For a few problems at a time: the sum of each side's rows, then each side's size.

    The positive side comes first. Sums are problems by terms, and sizes problems by one.
    """
    everything = None
    for span in rows.spans(len(problems), smaller=is_short(0)):
        signs = problems.signs(span)
        positive, negative = rows.totals(signs > 0), None if signs.all() else rows.totals(signs < 0)
        if everything is None:
            is_partition = ((signs > 0).sum(axis=1) == 1).all()
            everything = positive.sum(axis=0, keepdims=True) if is_partition else rows.totals()
        sizes = (signs > 0).sum(0)[:, None], (signs < 0).sum(0)[:, None]
        # What is made of them takes several copies, so they are handed over in smaller parts.
        for part in row_slices(len(positive), rows.shape[1]):
            rest = everything - positive[part] if negative is None else negative[part]
            yield (
                positive[part].astype(np.float32),
                rest.astype(np.float32),
                sizes[0][part],
                sizes[1][part],
            )
