"""Trains each node's children against each other, on that node's documents alone."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import attrs
import numpy as np
from numpy.random import Generator, default_rng
from scipy.sparse import csr_array

from awacate.components import hooks
from awacate.components.component import State
from awacate.components.state import saved_as
from awacate.decomposers.base import FittedProblems
from awacate.learners.base import Learner
from awacate.learners.problems import Problems
from awacate.matrices import Array, Matrix, Rows, arrays_of, matrix
from awacate.matrices.checks import checked
from awacate.matrices.simd import SIMD_WIDTH
from awacate.runtime.executor import spread
from awacate.runtime.kernel import kernel
from awacate.runtime.threads import in_parallel

from .shape import Shape
from .weights import Pruned, Weights

_MOST_WEIGHTS = 1 << 19
"""In hand at once, before they are pruned."""
_CERTAIN = 1.0
"""The margin of a child that has all its parent's documents."""


@attrs.frozen(eq=False)
class _Task:
    """Some of the children of one node."""

    parent: int
    children: Array
    documents: Array
    members: Matrix
    """Boolean, those documents by these children."""


@saved_as("tree learners")
@attrs.frozen(eq=False)
class NodeLearners:
    """What a learner that is not linear has learnt."""

    by_parent: dict[int, tuple[Array, FittedProblems]]
    """With the children that it scores."""

    def margins(self, X: Matrix, children: Array, beams: Array) -> Array:
        """Of the children of each row's `beams`, one after another."""
        sizes = np.where(beams >= 0, np.diff(children)[beams], 0)
        starts = sizes.cumsum(axis=1) - sizes
        margins = np.full((len(beams), sizes.sum(axis=1).max()), _CERTAIN, np.float32)
        for node in self.by_parent.keys() & set(beams.ravel().tolist()):
            (own, fitted), (rows, places) = self.by_parent[node], (beams == node).nonzero()
            found = fitted.component.score_problems(X[rows], fitted.state)
            found = checked(fitted.component, "score", found, (len(rows), len(own)))
            margins[rows[:, None], starts[rows, places, None] + own - children[node]] = found
        return margins


def fit_nodes(
    learner: Learner,
    X: Matrix,
    labels: Matrix,
    shape: Shape,
    under: list[Array],
    least_weight: float,
    rng: Generator,
) -> Weights | NodeLearners:
    """`under` has each node's labels."""
    is_linear, trainer = learner.has_problem_weights(), _Trainer(learner, X, rng.integers(1 << 62))
    # Tasks of a size come together, so that no thread waits long for another.
    tasks = sorted(_tasks(shape, under, labels, is_linear), key=lambda t: -np.prod(t.members.shape))
    fit: Any = partial(trainer.weights, least_weight) if is_linear else trainer.state
    found = []
    with hooks.stage("Learning", len(tasks)) as advance:
        for learnt in spread(fit, tasks, in_parallel):
            found.append(learnt)
            advance(1)
    if is_linear:
        found = list(chain.from_iterable(found))
        return Weights.joined(found, X.shape[1], np.full(len(shape.labels), _CERTAIN))
    pairs = zip(tasks, found, strict=True)
    return NodeLearners({t.parent: (t.children, FittedProblems(learner, own)) for t, own in pairs})


def _tasks(shape: Shape, under: list[Array], labels: Matrix, in_parts: bool) -> Iterator[_Task]:
    """The root has every document, so it is shared out `in_parts`."""
    by_label = csr_array(labels.T)
    for node in shape.inner_nodes.tolist():
        run = shape.children_of(node)
        groups = under[run]
        own = by_label[np.concatenate(groups)]
        child_of_label = np.repeat(np.arange(len(groups)), list(map(len, groups)))
        documents = np.unique(own.indices) if node else np.arange(labels.shape[0])
        cells = documents.searchsorted(own.indices), np.repeat(child_of_label, np.diff(own.indptr))
        members = csr_array((np.ones(own.nnz, bool), cells), (len(documents), len(groups)))
        open_ones = np.flatnonzero(members.sum(axis=0) < len(documents))
        step = SIMD_WIDTH if in_parts and not node else len(groups)
        for start in range(0, len(open_ones), step):
            some = open_ones[start : start + step]
            yield _Task(node, run.start + some, documents, members[:, some])


@attrs.frozen(eq=False)
class _Trainer:
    learner: Learner
    X: Matrix
    seed: Any

    def state(self, task: _Task) -> State:
        return self._fit(Rows.of(self.X[task.documents]), task.members, task.children[0])

    def weights(self, least: float, task: _Task) -> list[Pruned]:
        X, terms = self._with_own_terms(task.documents)
        rows, found = Rows.of(X), []
        step = max(1, _MOST_WEIGHTS // X.shape[1] // SIMD_WIDTH) * SIMD_WIDTH
        for start in range(0, len(task.children), step):
            some = slice(start, start + step)
            state = self._fit(rows, task.members[:, some], task.children[start])
            weights, biases = self.learner.problem_weights(state)
            found.append(
                Pruned.of(task.children[some], weights[: len(terms)], biases, terms, least)
            )
        return found

    def _fit(self, rows: Rows, members: Matrix, first: int) -> State:
        with hooks.quietly():
            problems = Problems.each_against_the_rest(members)
            return self.learner.fit_problems(rows, problems, default_rng([self.seed, first]))

    def _with_own_terms(self, documents: Array) -> tuple[Matrix, Array]:
        """Without the terms that they lack, the weights fit in the processor's cache."""
        if len(documents) == self.X.shape[0]:
            return self.X, np.arange(self.X.shape[1], dtype=np.uint32)
        offsets, columns, values, terms = _gather(*arrays_of(self.X), documents, self.X.shape[1])
        return matrix(offsets, columns, values, max(len(terms), 1)), terms


@kernel
def _gather(
    offsets: Array, columns: Array, values: Array, rows: Array, width: int
) -> tuple[Array, Array, Array, Array]:
    """Some rows, with their terms numbered in order of appearance, and those terms."""
    ends = np.zeros(len(rows) + 1, np.uint32)
    for n, row in enumerate(rows):
        ends[n + 1] = ends[n] + offsets[row + 1] - offsets[row]
    new_columns, new_values = np.empty(ends[-1], np.uint32), np.empty(ends[-1], np.float32)
    numbers, terms, used, to = np.zeros(width, np.uint32), np.empty(width, np.uint32), 0, 0
    for row in rows:
        for at in range(offsets[row], offsets[row + 1]):
            if not numbers[columns[at]]:
                terms[used] = columns[at]
                used += 1
                numbers[columns[at]] = used
            new_columns[to], new_values[to] = numbers[columns[at]] - 1, values[at]
            to += 1
    return ends, new_columns, new_values, terms[:used]
