"""From scores to probabilities. scipy.special has these too, but is slow to import."""

import numpy as np

from .blocks import Array


def sigmoid(values: Array) -> Array:
    return np.asarray((1 + np.tanh(values / 2)) / 2)


def softmax(scores: Array) -> Array:
    """Of each row. Minus infinity gets 0, also in a row of nothing else."""
    best = scores.max(axis=1, keepdims=True)
    powers = np.exp(scores - np.where(np.isfinite(best), best, 0), dtype=float)
    return np.asarray(powers / np.maximum(powers.sum(axis=1, keepdims=True), 1))
