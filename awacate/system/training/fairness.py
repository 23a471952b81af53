"""Notices held-out documents that are no fair sample, such as corrections that nothing marks."""

from collections.abc import Sequence

import numpy as np

from awacate.matrices import Array

_UNFAIR_ACCURACY = 0.55
"""Of the usual one, at most. Documents chosen for being wrong are mostly wrong again."""
_EVIDENCE = 12.0
"""The log-likelihood ratio from which a run is plainly no accident."""
_PRIOR_DOCUMENTS = 3


def unfair_run(is_right: Array, kinds: Sequence[Array]) -> slice | None:
    """The run of documents that are right far less often than others of their kinds, if any.

    `kinds` number the documents' labels and languages, so that a corpus that is sorted by a hard
    label or language is not taken for one that ends in corrections.
    """
    outside = np.ones(len(is_right), bool)
    for _ in range(3):  # The run lowers the usual accuracy, so that is taken again without it.
        usual = _usual_accuracy(is_right, kinds, outside)
        if_wrong = np.log((1 - _UNFAIR_ACCURACY * usual) / (1 - usual))
        totals = np.append(0, np.cumsum(np.where(is_right, np.log(_UNFAIR_ACCURACY), if_wrong)))
        gains = totals - np.minimum.accumulate(totals)
        stop = int(gains.argmax())
        run, outside = slice(int(totals[: stop + 1].argmin()), stop), np.ones(len(is_right), bool)
        outside[run] = False
    is_far_worse = is_right[run].sum() < _UNFAIR_ACCURACY * usual[run].sum()
    return run if is_far_worse and gains[stop] >= _EVIDENCE else None


def _usual_accuracy(is_right: Array, kinds: Sequence[Array], counted: Array) -> Array:
    """For each document, by the `counted` ones of its kinds or, for want of those, by them all."""
    usual = np.full(len(is_right), (is_right[counted].sum() + 1) / (counted.sum() + 2))
    for kind in kinds:
        overall = (np.bincount(kind, is_right) + 1) / (np.bincount(kind, usual) + 1)
        right = np.bincount(kind, is_right * counted) + _PRIOR_DOCUMENTS * overall
        usual *= (right / (np.bincount(kind, usual * counted) + _PRIOR_DOCUMENTS))[kind]
    return usual.clip(0.01, 0.9)
