"""How unlike a language a text is: the share of its longer n-grams that the language lacks."""

import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel
from awacate.text.keys import WEAK
from awacate.text.terms import TermCounts

_USUAL_SHARE = 0.98


def novelty_of(counts: TermCounts, columns: Array, met: Array, languages: Array) -> Array:
    """Each text against its own of `languages`. `met` is the vocabulary's terms by languages."""
    telling = (counts.keys & WEAK) == 0
    return _unmet_shares(
        counts.offsets, counts.columns, counts.values, telling, columns, met, languages
    )


def usual_limit(counts: TermCounts) -> float:
    """The novelty that few texts of one language exceed, each measured against all the others."""
    elsewhere = counts.documents() > 1
    columns = np.arange(len(counts.keys), dtype=np.int32)
    own = np.zeros(len(counts.offsets) - 1, np.int64)
    return float(
        np.quantile(novelty_of(counts, columns, elsewhere.reshape(-1, 1), own), _USUAL_SHARE)
    )


@kernel
def _unmet_shares(
    offsets: Array,
    terms: Array,
    values: Array,
    telling: Array,
    columns: Array,
    met: Array,
    languages: Array,
) -> Array:
    shares = np.empty(len(languages))
    for text, language in enumerate(languages):
        unmet = total = 0.0
        for at in range(offsets[text], offsets[text + 1]):
            if telling[terms[at]]:
                column = columns[terms[at]]
                unmet += values[at] * (column < 0 or not met[column, language])
                total += values[at]
        shares[text] = unmet / max(total, 1.0)
    return shares
