"""Folds most words by a table of their characters, without the GIL. `Folding` does the rest.

The table is made by `Folding` itself, a character at a time, so the two cannot disagree.
"""

import unicodedata
from functools import lru_cache

import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

from .folding import Folding
from .strings import BORDER, Strings

_UNSEEN, _DROPPED, _DEPENDS = 0, 1, 2
"""Control characters, which no word has. `_DEPENDS` is for one that its neighbours may change."""
_TABLE_SIZE = 0x10000


def fold(words: Strings, folding: Folding) -> Strings:
    table = _table(folding)
    characters, starts, ends, hard, unseen = _fold(
        words.characters, words.starts, words.ends, table
    )
    if len(unseen):
        for point in np.unique(unseen).tolist():
            table[point] = _entry(chr(point), folding)
        return fold(words, folding)
    if len(hard):
        some = words.take(hard).packed()
        folded = Strings.from_lines(folding(some.text()))
        starts[hard], ends[hard] = folded.starts + len(characters), folded.ends + len(characters)
        characters = np.concatenate([characters, folded.characters])
    characters.flags.writeable = False  # Kernels compile for one type.
    return Strings(characters, starts, ends)


@lru_cache(maxsize=64)
def _table(folding: Folding) -> Array:
    return np.zeros(_TABLE_SIZE, np.uint32)


def _entry(character: str, folding: Folding) -> int:
    folded = folding(character)
    is_part = any(
        unicodedata.category(c)[0] == "M" or "\u1100" <= c <= "\u11ff" for c in character + folded
    )
    return _DEPENDS if is_part or len(folded) > 1 else ord(folded) if folded else _DROPPED


@kernel
def _fold(characters: Array, starts: Array, ends: Array, table: Array) -> tuple[Array, ...]:
    folded = np.empty(len(characters) + len(starts) + 1, np.uint32)  # Words may have had no gap.
    unseen = np.empty(len(characters), np.uint32)
    new_starts, new_ends = np.empty(len(starts), np.uint32), np.empty(len(starts), np.uint32)
    hard = np.empty(len(starts), np.uint32)
    to, hard_count, unseen_count = np.uint64(0), 0, 0
    for n in range(len(starts)):
        folded[to] = BORDER
        to += np.uint64(1)
        new_starts[n], is_hard = to, False
        for at in range(starts[n], ends[n]):
            entry = table[characters[at]] if characters[at] < _TABLE_SIZE else np.uint32(_DEPENDS)
            if entry > _DEPENDS:
                folded[to] = entry
                to += np.uint64(1)
            elif entry == _UNSEEN:
                unseen[unseen_count] = characters[at]
                unseen_count += 1
            else:
                is_hard |= entry == _DEPENDS
        new_ends[n], hard[hard_count] = to, n
        hard_count += is_hard
    folded[to] = BORDER
    return (
        folded[: np.int64(to) + 1],
        new_starts,
        new_ends,
        hard[:hard_count],
        unseen[:unseen_count],
    )
