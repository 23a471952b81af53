"""Naive Bayes (McCallum and Nigam, 1998; Rennie and others, 2003)."""

from collections.abc import Iterator
from typing import ClassVar, Literal

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import shortcut
from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows, with_values

from .base import Meaning
from .linear import BlockwiseLearner, Weights, side_totals
from .problems import Problems


@attrs.frozen
class NaiveBayes(BlockwiseLearner, name="naive-bayes"):
    """Takes a document's terms to be independent of each other, given its class."""

    takes: ClassVar[Literal["weights", "counts"]] = "counts"
    gives: ClassVar[Meaning] = "log-probability"

    model: Literal["multinomial", "bernoulli", "complement"] = option(
        "multinomial",
        "Count terms, note their presence, or count them in the other classes.",
        search=["multinomial", "complement"],
    )
    alpha: float = option(1.0, "What is added to every count.", above=0, search=(0.001, 3))

    def inputs(self, X: Matrix) -> Matrix:
        return with_values(X, np.sign(X.data)) if self.model == "bernoulli" else X

    @shortcut("score", "inputs", "score_link", "prepare")
    def has_plain_weights(self) -> bool:
        return self.model != "bernoulli"

    def _class_weights(self, rows: Rows, classes: Problems, rng: Generator) -> Iterator[Weights]:
        for own, rest, size, rest_size in side_totals(rows, classes):
            weights, bias = self._log_likelihood(own, rest, size, rest_size)
            yield weights.T, bias

    def _problem_weights(self, rows: Rows, problems: Problems, rng: Generator) -> Iterator[Weights]:
        for positive, negative, positives, negatives in side_totals(rows, problems):
            pro = self._log_likelihood(positive, negative, positives, negatives)
            contra = self._log_likelihood(negative, positive, negatives, positives)
            yield (pro[0] - contra[0]).T, pro[1] - contra[1]

    def _log_likelihood(self, own: Array, rest: Array, size: Array, rest_size: Array) -> Weights:
        """Classes by terms, and the biases, from the term counts in and out of each class."""
        own, rest = np.maximum(own, 0), np.maximum(rest, 0)  # A dense block may go below zero.
        prior = np.log(size / (size + rest_size))[:, 0]
        if self.model == "bernoulli":
            probability = (np.minimum(own, size) + self.alpha) / (size + 2 * self.alpha)
            absent = np.log1p(-probability)
            return np.log(probability) - absent, prior + absent.sum(axis=1)
        if self.model == "multinomial":
            smoothed = own + self.alpha
            return np.log(smoothed / smoothed.sum(axis=1, keepdims=True)), prior
        # Dividing by a term's count in all classes moves every class alike, and leaves one weight
        # for all the terms that a class lacks, which can be stored once.
        smoothed = rest + self.alpha
        shares = smoothed / (smoothed + own) / smoothed.sum(axis=1, keepdims=True)
        return -np.log(shares), np.zeros_like(prior)
