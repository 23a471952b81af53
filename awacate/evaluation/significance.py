"""Whether two systems can be told apart on the same test documents."""

from collections.abc import Sequence

import numpy as np

from awacate.matrices import Array, row_slices

from .measures import Outcome

TEST_NAME = "paired permutation test on micro F1"
LEVEL = 0.05
_SHUFFLES = 2000


def p_value(first: Sequence[Outcome], second: Sequence[Outcome], groups: Array) -> float:
    """How often swapping the two systems' answers at random gives as large a gap (Yeh, 2000).

    `groups` numbers each outcome's group. A group is swapped whole, so that translations, copies
    and a document that is tested in several splits count as one piece of evidence.
    """
    ours, theirs = _counts(first, groups), _counts(second, groups)
    changes = (theirs - ours)[(ours != theirs).any(axis=1)]

    def gaps(moved: Array) -> Array:
        return np.asarray(abs(_f1(ours.sum(axis=0) + moved) - _f1(theirs.sum(axis=0) - moved)))

    observed, rng, as_large = gaps(np.zeros((1, 2)))[0], np.random.default_rng(0), 0
    for span in row_slices(_SHUFFLES, len(changes)):
        swapped = rng.integers(2, size=(span.stop - span.start, len(changes)))
        as_large += int((gaps(swapped @ changes) >= observed - 1e-12).sum())
    return (as_large + 1) / (_SHUFFLES + 1)


def interval(
    first: Sequence[Outcome], second: Sequence[Outcome], groups: Array, level: float = 1 - LEVEL
) -> tuple[float, float]:
    """For the first one's micro F1 less the second's, by a paired bootstrap over the groups."""
    both = np.hstack([_counts(first, groups), _counts(second, groups)])
    # Groups with equal counts are drawn as one kind, which takes no longer for more documents.
    kinds, sizes = np.unique(both[np.unique(groups)], axis=0, return_counts=True)
    totals = (
        np.random.default_rng(0).multinomial(sizes.sum(), sizes / sizes.sum(), _SHUFFLES) @ kinds
    )
    gaps = _f1(totals[:, :2]) - _f1(totals[:, 2:])
    low, high = np.quantile(gaps, [(1 - level) / 2, (1 + level) / 2]).tolist()
    return low, high


def holm(p_values: Sequence[float]) -> list[float]:
    """Each corrected for the number of tests (Holm, 1979)."""
    order = np.argsort(p_values, kind="stable")
    steps = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    return list(np.maximum.accumulate(steps).clip(max=1)[order.argsort()].tolist())


def _counts(outcomes: Sequence[Outcome], groups: Array) -> Array:
    """For each group, the numerator and the denominator of micro F1."""
    hits = [2 * len(set(outcome.truth) & set(outcome.labels)) for outcome in outcomes]
    sizes = [len(outcome.truth) + len(outcome.labels) for outcome in outcomes]
    return np.column_stack([np.bincount(groups, hits), np.bincount(groups, sizes)])


def _f1(counts: Array) -> Array:
    return np.asarray(counts[:, 0] / np.maximum(counts[:, 1], 1))
