"""Notices held-out documents that are no fair sample, such as corrections that nothing marks."""

from collections.abc import Sequence

import numpy as np

from awacate.matrices import Array

_UNFAIR_ACCURACY = 0.35
"""Of the usual one. Documents chosen for being wrong are mostly wrong again."""
_EVIDENCE = 12.0
"""The log-likelihood ratio from which a run is plainly no chance."""


def unfair_run(is_right: Array, kinds: Sequence[Array]) -> slice | None:
    """The run of documents that are right far less often than others of their kinds, if any.

    `kinds` number the documents' labels and languages, so that a corpus that is sorted by a hard
    label or language is not taken for one that ends in corrections.
    """
    mean = (is_right.sum() + 1) / (len(is_right) + 2)
    usual = np.full(len(is_right), mean)
    for kind in kinds:
        usual *= ((np.bincount(kind, is_right) + mean) / (np.bincount(kind) + 1))[kind] / mean
    usual = usual.clip(0.01, 0.9)
    if_wrong = np.log((1 - _UNFAIR_ACCURACY * usual) / (1 - usual))
    totals = np.append(0, np.cumsum(np.where(is_right, np.log(_UNFAIR_ACCURACY), if_wrong)))
    gains = totals - np.minimum.accumulate(totals)
    stop = int(gains.argmax())
    return slice(int(totals[: stop + 1].argmin()), stop) if gains[stop] >= _EVIDENCE else None
