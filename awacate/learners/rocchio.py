"""Rocchio's profiles (Joachims, 1997)."""

from collections.abc import Iterator
from typing import ClassVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows, row_sums, with_values

from .base import Meaning
from .linear import BlockwiseLearner, Weights, side_totals
from .problems import Problems


@attrs.frozen
class Rocchio(BlockwiseLearner, name="rocchio"):
    """The cosine with each class's profile: its own mean less that of the rest, cut at zero."""

    gives: ClassVar[Meaning] = "similarity"

    beta: float = option(16.0, "The weight of the class's own documents.", above=0)
    gamma: float = option(4.0, "The weight of the other documents.", minimum=0, search=(0, 16))
    threshold: float = option(
        0.8,
        "With many labels and the decomposer auto: give those above this share of the best score.",
        minimum=0,
        maximum=1,
        only_with={"labels": "multi"},
    )

    def inputs(self, X: Matrix) -> Matrix:
        lengths = np.repeat(np.sqrt(row_sums(X, 2)), np.diff(X.indptr))
        return with_values(X, (X.data / np.where(lengths, lengths, 1)).astype(np.float32))

    def training_inputs(self, X: Matrix) -> Matrix:
        return X

    def cutoffs(self, scores: Array) -> Array:
        return np.asarray(self.threshold * scores.max(axis=1))

    def _class_weights(self, rows: Rows, classes: Problems, rng: Generator) -> Iterator[Weights]:
        for own, rest, size, rest_size in side_totals(rows, classes):
            yield self._profiles(own, rest, size, rest_size).T, np.zeros(len(own))

    def _problem_weights(self, rows: Rows, problems: Problems, rng: Generator) -> Iterator[Weights]:
        for positive, negative, positives, negatives in side_totals(rows, problems):
            pro = self._profiles(positive, negative, positives, negatives)
            contra = self._profiles(negative, positive, negatives, positives)
            yield (pro - contra).T, np.zeros(len(pro))

    def _profiles(self, own: Array, rest: Array, size: Array, rest_size: Array) -> Array:
        pull, push = self.beta / size, self.gamma / np.maximum(rest_size, 1)
        profiles = np.maximum(pull * own - push * rest, 0)
        lengths = np.linalg.norm(profiles, axis=1, keepdims=True)
        return np.asarray(profiles / np.where(lengths, lengths, 1))
