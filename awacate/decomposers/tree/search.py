"""Beam search: from the root down, follow only each document's likeliest nodes."""

from collections.abc import Callable

import numpy as np

from awacate.matrices import Array, Shortlist
from awacate.runtime.kernel import kernel

from .shape import Shape

Margins = Callable[[Array], Array]
"""From each document's nodes, with -1 for none, to the margins of their children in a row."""
SLOPE = 5.0
"""From a margin to log-odds."""


def search(shape: Shape, margins: Margins, documents: int, beam: int, top: int) -> Shortlist:
    """A label's probability is the product of those on its path. It is returned as a margin."""
    top = min(top, shape.label_count)
    beams, logs = np.zeros((documents, 1), np.int32), np.zeros((documents, 1))
    labels, best = np.zeros((documents, top), np.int32), np.full((documents, top), -np.inf)
    while beams.size and beams.max() >= 0:
        own = margins(beams)
        beams, logs = _descend(
            beams, logs, own, shape.children, shape.labels, beam, labels, best, SLOPE
        )
    return Shortlist(_as_margin(best), labels, shape.label_count)


def path_slopes(margins: Array) -> tuple[float, Array]:
    """The score of the label whose path has these margins, and its derivative by each."""
    log = -np.logaddexp(0, -SLOPE * margins).sum(keepdims=True)
    doubts = np.exp(-np.logaddexp(0, SLOPE * margins))
    return float(_as_margin(log)[0]), doubts / max(-np.expm1(log[0]), 1e-300)


def _as_margin(logs: Array) -> Array:
    return np.asarray((logs - np.log(-np.expm1(np.minimum(logs, -1e-300)))) / SLOPE)


@kernel
def _insert(numbers: Array, scores: Array, number: int, score: float) -> None:
    """Into a list that is kept from the best down, in the place of its worst."""
    at = len(scores) - 1
    while at > 0 and scores[at - 1] < score:
        numbers[at], scores[at] = numbers[at - 1], scores[at - 1]
        at -= 1
    numbers[at], scores[at] = number, score


@kernel
def _descend(
    beams: Array,
    logs: Array,
    margins: Array,
    children: Array,
    label_of: Array,
    width: int,
    labels: Array,
    best: Array,
    slope: float,
) -> tuple[Array, Array]:
    """Take the leaves among the beams' children into `labels`, and return the next beams."""
    following = np.full((len(beams), width), -1, np.int32)
    following_logs = np.full((len(beams), width), -np.inf)
    for row in range(len(beams)):
        place = 0
        for n, node in enumerate(beams[row]):
            for child in range(children[node], children[node + 1]) if node >= 0 else range(0):
                logit, label = slope * margins[row, place], label_of[child]
                place += 1
                least = best[row, -1] if label >= 0 else following_logs[row, -1]
                if logs[row, n] + min(logit, 0) > least:  # A bound, which spares the logarithm.
                    log = logs[row, n] + min(logit, 0) - np.log1p(np.exp(-abs(logit)))
                    if log > least and label >= 0:
                        _insert(labels[row], best[row], label, log)
                    elif log > least:
                        _insert(following[row], following_logs[row], child, log)
        # A node that is already less likely than every label found can add none.
        following[row][following_logs[row] <= best[row, -1]] = -1
    return following, following_logs
