"""Small logistic fits. A pull towards a prior keeps them sound on a handful of documents."""

import numpy as np

from awacate.matrices import Array
from awacate.matrices.activations import sigmoid, softmax

_STEPS = 50


def fit_logistic(features: Array, outcomes: Array, prior: Array, pull: Array) -> Array:
    """The w that minimises the log loss plus `pull / 2 * (w - prior)²`, by Newton's method."""

    def loss(w: Array) -> float:
        logits = features @ w
        return float(
            (np.logaddexp(0, logits) - outcomes * logits).sum() + pull @ (w - prior) ** 2 / 2
        )

    w = prior.astype(float)
    for _ in range(_STEPS):
        probabilities = sigmoid(features @ w)
        curvature = (features.T * (probabilities * (1 - probabilities))) @ features + np.diag(pull)
        step = np.linalg.solve(
            curvature, features.T @ (probabilities - outcomes) + pull * (w - prior)
        )
        before = loss(w)
        while loss(w - step) > before and np.abs(step).max() > 1e-9:
            step /= 2
        w -= step
        if np.abs(step).max() < 1e-6:
            break
    return w


def fit_temperature(scores: Array, truth: Array) -> tuple[float, float]:
    """The factor whose softmax best predicts the boolean `truth`, and its mean log loss."""
    own = scores.max(axis=1, where=truth, initial=-np.inf)
    usable = np.isfinite(own)
    gaps = (scores[usable] - own[usable, None]).astype(np.float32)
    finite = np.where(np.isfinite(gaps), gaps, 0)
    unit = float(np.abs(finite).mean()) if finite.any() else 1.0
    # The loss is convex, so halve the range by its slope. The bounds hold it where all are right.
    low, high = np.log(0.01 / unit), np.log(30 / unit)
    for _ in range(14):
        factor = float(np.exp((low + high) / 2))
        probabilities = softmax(factor * gaps)
        low, high = (
            (low, np.log(factor)) if (probabilities * finite).sum() > 0 else (np.log(factor), high)
        )
    right = probabilities[truth[usable]]
    return factor, float(-np.log(np.maximum(right, 1e-12)).sum() / max(len(right), 1))
