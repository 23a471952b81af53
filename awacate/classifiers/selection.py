"""Chooses among candidates, such as the shares of a blend, by their log loss when held out."""

from collections.abc import Sequence

import numpy as np

from awacate.decisions.logistic import fit_logistic, fit_temperature, log_loss
from awacate.matrices import Array, Matrix

FEWEST_HELD_OUT = 20
"""Held-out documents, below which nothing is learnt from them."""
_RIVALS = 10
"""With many labels, only each document's likeliest ones and its true ones are scored."""


def best_of(candidates: Sequence[Array], y: Matrix, multi_label: bool) -> int:
    """Which scores predict `y` best once calibrated. The first, if there is too little to go by."""
    if len(candidates) == 1 or y.shape[0] < FEWEST_HELD_OUT:
        return 0
    if not multi_label:
        return int(np.argmin([fit_temperature(scores, y.indices)[1] for scores in candidates]))
    truth, mean, rank = y.toarray(), sum(candidates), min(_RIVALS, y.shape[1])
    counted = truth | (mean >= np.partition(mean, -rank, axis=1)[:, [-rank]])
    counted &= np.isfinite(mean)
    return int(np.argmin([_binary_loss(scores[counted], truth[counted]) for scores in candidates]))


def _binary_loss(scores: Array, truth: Array) -> float:
    features = np.column_stack([np.ones(len(scores)), np.arcsinh(scores)])
    return log_loss(features @ fit_logistic(features, truth, np.zeros(2), np.full(2, 0.1)), truth)
