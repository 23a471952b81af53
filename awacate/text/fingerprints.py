"""A number that the copies of a text share, whatever their spacing and most of their case."""

from collections.abc import Sequence

import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel
from awacate.runtime.threads import in_parallel

from .batch import batch_slices, lengths_of
from .strings import Strings

_SPACE = ord(" ")
# Latin, Greek, Cyrillic and Armenian. Model files hold fingerprints, so this must not change.
_FOLDED = np.array(
    [_SPACE if c.isspace() else ord(c.lower()[0]) for c in map(chr, range(0x590))], np.uint32
)


def fingerprints(texts: Sequence[str]) -> Array:
    def of_batch(span: slice) -> Array:
        strings = Strings.of(texts[span])
        return _fingerprints(strings.characters, strings.starts, strings.ends, _FOLDED)

    return np.concatenate(
        [np.empty(0, np.uint64), *in_parallel(of_batch, list(batch_slices(lengths_of(texts))))]
    )


@kernel
def _fingerprints(characters: Array, starts: Array, ends: Array, folded: Array) -> Array:
    found = np.empty(len(starts), np.uint64)
    for text in range(len(starts)):
        state, gap = np.uint64(0), np.uint64(1 << 32)
        for at in range(starts[text], ends[text]):
            point = characters[at]
            point = folded[point] if point < len(folded) else point
            # A character is hashed with whether any space came before it.
            mixed = (state ^ np.uint64(point) ^ gap) * np.uint64(0x9E3779B97F4A7C15)
            state = state if point == _SPACE else mixed ^ (mixed >> np.uint64(32))
            gap = np.uint64(point == _SPACE) << np.uint64(32)
        found[text] = state
    return found
