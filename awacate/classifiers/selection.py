"""Chooses among candidates, such as the shares of a blend, by their held-out Brier scores."""

from collections.abc import Sequence

import numpy as np

from awacate.decisions.logistic import fit_logistic, fit_temperature
from awacate.matrices import Array, Matrix, Shortlist
from awacate.matrices.activations import sigmoid, softmax

FEWEST_HELD_OUT = 20
"""Held-out documents, below which nothing is learnt from them."""
_RIVALS = 10
"""With many labels, only each document's likeliest ones and its true ones are scored."""


def best_of(scores: Sequence[Shortlist], y: Matrix, multi_label: bool) -> int:
    """The first scores that, once calibrated, predict `y` within a standard error of the best."""
    if len(scores) == 1 or y.shape[0] < FEWEST_HELD_OUT:
        return 0
    scores = Shortlist.aligned(scores)
    candidates = [own.values for own in scores]
    truth = scores[0].with_values(np.maximum.reduce(candidates)).among(y)
    if multi_label:
        mean, rank = sum(candidates), min(_RIVALS, truth.shape[1])
        counted = truth | (mean >= np.partition(mean, -rank, axis=1)[:, [-rank]])
        counted &= np.isfinite(mean)
        found = (_sigmoids(own, truth, counted) for own in candidates)
    else:
        found = (softmax(fit_temperature(own, truth)[0] * own) for own in candidates)
    losses = np.array([((probabilities - truth) ** 2).sum(axis=1) for probabilities in found])
    behind = losses - losses[losses.mean(axis=1).argmin()]
    return int((behind.mean(axis=1) <= behind.std(axis=1) / np.sqrt(len(truth)) + 1e-9).argmax())


def _sigmoids(scores: Array, truth: Array, counted: Array) -> Array:
    features = np.column_stack([np.ones(counted.sum()), np.arcsinh(scores[counted])])
    weights = fit_logistic(features, truth[counted], np.zeros(2), np.full(2, 0.1))
    probabilities = np.zeros(scores.shape)
    probabilities[counted] = sigmoid(features @ weights)
    return probabilities
