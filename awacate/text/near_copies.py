"""Finds the pairs of texts whose sketches overlap, in time that grows with the number of texts."""

import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

from .sketches import SKETCH_SIZE, Sketches
from .table import number_distinct

_OF_THE_SHORTER, _OF_THE_LONGER = 0.7, 0.25
"""The shares of their short shingles that near-copies have in common, at least."""
_FEWEST_SHARED = 3
_BOILERPLATE_SHARE, _FEWEST_FOR_BOILERPLATE = 0.02, 30
"""A short shingle in more of the texts than this is boilerplate, and does not count."""
_MOST_TEXTS_OF_A_PASSAGE, _FEWEST_OF_A_PASSAGE = 10, 2
_WINDOW = 30
"""A text is compared with only the latest so many that have each of its hashes."""
_MOST_PAIRS = 4
"""For each text. Chains of pairs tie the rest."""


def near_copies(sketches: Sketches, *, first_query: int = 0) -> Array:
    """Pairs of a text and an earlier one. With `first_query`, those from it on are compared only
    with those before it."""
    most = max(_FEWEST_FOR_BOILERPLATE, int(_BOILERPLATE_SHARE * len(sketches)))
    return _overlaps(sketches, most, first_query, by_share=True)[:, :2]


def shared_passages(sketches: Sketches) -> Array:
    """Pairs of a text and an earlier one, those that share most first."""
    found = _overlaps(sketches, _MOST_TEXTS_OF_A_PASSAGE, 0, by_share=False)
    return found[np.argsort(-found[:, 2], kind="stable"), :2]


def _overlaps(sketches: Sketches, most_texts: int, first_query: int, *, by_share: bool) -> Array:
    numbers, _ = number_distinct(sketches.hashes * np.uint64(0x9E3779B97F4A7C15))
    counts = (np.bincount(numbers) <= most_texts)[numbers]
    return _pairs(sketches.offsets, sketches.hashes, numbers, counts, first_query, by_share)


@kernel
def _pairs(
    offsets: Array, hashes: Array, numbers: Array, counts: Array, first_query: int, by_share: bool
) -> Array:
    """A row for each pair: the two texts, and how many hashes they share."""
    texts = len(offsets) - 1
    # For each hash, a linked list of its entries, the latest first.
    latest, previous = np.full(len(hashes), -1, np.int32), np.empty(len(hashes), np.int32)
    text_of, shared = np.empty(len(hashes), np.int32), np.zeros(texts, np.int32)
    met, pairs, size = np.empty(texts, np.int32), np.empty((_MOST_PAIRS * texts, 3), np.int32), 0
    for text in range(texts):
        others, most = 0, size + _MOST_PAIRS
        for entry in range(offsets[text], offsets[text + 1]):
            if not counts[entry]:
                continue
            earlier = latest[numbers[entry]]
            if not 0 < first_query <= text:
                text_of[entry], previous[entry], latest[numbers[entry]] = text, earlier, entry
            for _ in range(_WINDOW if text >= first_query else 0):
                if earlier < 0:
                    break
                other, earlier = text_of[earlier], previous[earlier]
                if not shared[other]:
                    met[others] = other
                    others += 1
                shared[other] += 1
        for other in met[:others]:
            common, shared[other] = shared[other], 0
            if size == most or common < (_FEWEST_SHARED if by_share else _FEWEST_OF_A_PASSAGE):
                continue
            if by_share:
                # Full sketches are cut off, so the two are compared below the lower cut.
                cut, ours, theirs = np.int64(1 << 32), 0, 0
                for end, start in (
                    (offsets[text + 1], offsets[text]),
                    (offsets[other + 1], offsets[other]),
                ):
                    cut = min(cut, np.int64(hashes[end - 1])) if end - start == SKETCH_SIZE else cut
                for entry in range(offsets[text], offsets[text + 1]):
                    ours += counts[entry] and hashes[entry] <= cut
                for entry in range(offsets[other], offsets[other + 1]):
                    theirs += counts[entry] and hashes[entry] <= cut
                if common < max(
                    _OF_THE_SHORTER * min(ours, theirs), _OF_THE_LONGER * max(ours, theirs)
                ):
                    continue
            pairs[size, 0], pairs[size, 1], pairs[size, 2] = text, other, common
            size += 1
    return pairs[:size].copy()
