"""The component. It is after Parabel (Prabhu and others, 2018) and Bonsai (Khandagale, 2020)."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.decomposers.one_to_all import OneToAll
from awacate.learners.base import Learner
from awacate.matrices import Array, Matrix, Rows, Shortlist
from awacate.matrices.strongest import strongest, strongest_rows
from awacate.runtime.memory import budget

from .clustering import label_vectors
from .nodes import fit_nodes
from .search import path_slopes, search
from .shape import Shape
from .weights import Weights


@attrs.frozen
class Tree(OneToAll, name="tree"):
    """A tree of labels, with one-to-all among each node's children, on that node's documents.

    It follows the labels' hierarchy, if there is one, and else groups those that have the same
    terms. Only each document's likeliest labels get a score.
    """

    gives_shortlist: ClassVar[bool] = True

    branches: int = option(256, "The most children of a node that has groups.", minimum=2)
    leaves: int = option(300, "The most children of a node that has labels.", minimum=2)
    beam: int = option(10, "The nodes that are followed at each level.", minimum=1)
    shortlist: int = option(50, "The labels that get a score.", minimum=1)
    terms: int = option(500, "Only so many of a document's terms count: the strongest.", minimum=1)
    least_weight: float = option(0.06, "A linear learner's smaller weights are dropped.", minimum=0)

    def fit(
        self, learner: Learner, rows: Rows, labels: Matrix, multi_label: bool, rng: Generator
    ) -> State:
        return self._fit(learner, rows, labels, rng, [()] * labels.shape[1])

    @shortcut("fit")
    def fit_hierarchy(
        self,
        learner: Learner,
        rows: Rows,
        labels: Matrix,
        multi_label: bool,
        rng: Generator,
        paths: Sequence[Sequence[int]],
    ) -> State:
        return self._fit(learner, rows, labels, rng, paths)

    def score(self, learner: Learner, X: Matrix, state: State) -> Shortlist:
        shape = state["shape"]
        margins = partial(state["nodes"].margins, strongest(X, self.terms), shape.children)
        return search(shape, margins, X.shape[0], self.beam, self.shortlist)

    def contributions(self, learner: Learner, row: Matrix, state: State) -> None:
        return None

    @shortcut("fit", "score")
    def contributions_to(
        self, labels: Array, learner: Learner, row: Matrix, state: State, *, relative: bool
    ) -> Array | None:
        """Each node on a label's path counts by how much its margin moves the label's score."""
        if not isinstance(weights := state["nodes"], Weights):
            return None
        values = row.data * np.isin(row.indices, strongest(row, self.terms).indices)
        parts = np.zeros((row.nnz + 1, len(labels)))
        for column, label in enumerate(labels.tolist()):
            path = state["shape"].path_to(label)
            own = values[:, None] * weights.of_nodes(row.indices, path)
            score, slopes = path_slopes(own.sum(axis=0) + weights.biases[path])
            parts[:-1, column] = own @ slopes
            parts[-1, column] = score - parts[:, column].sum()
        return parts

    def nearest_rows(self, learner: Learner, X: Matrix, state: State) -> None:
        return None

    def _fit(
        self,
        learner: Learner,
        rows: Rows,
        labels: Matrix,
        rng: Generator,
        paths: Sequence[Sequence[int]],
    ) -> State:
        entries = min(rows.entries, self.terms * rows.shape[0])
        budget().require(2 * 8 * entries, "a tree of labels", "set a lower decomposer.terms")
        X = strongest_rows(rows, self.terms)
        shape, under = Shape.grow(label_vectors(X, labels), paths, self.branches, self.leaves, rng)
        nodes = fit_nodes(learner, X, labels, shape, under, self.least_weight, rng)
        return {"shape": shape, "nodes": nodes}
