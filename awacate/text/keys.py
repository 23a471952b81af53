"""Terms are known by 64-bit hashes, their keys, so that no term is ever built as a string.

Model files hold these keys: a change to the hash is a change to the model format. Among ten
million terms, the chance that any two share a key is about one in 200,000.
"""

from collections.abc import Sequence
from itertools import chain

import attrs
import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

from .strings import BORDER, Strings
from .tokens import Tokens

NO_KEY = np.uint64(0)
WEAK = np.uint64(1)
"""The lowest bit marks an n-gram so short that random letters match it, so it is no evidence."""
_STRONG_LENGTH = 4
_SEED = np.uint64(0xCBF29CE484222325)


@attrs.frozen(eq=False)
class Keys:
    """Keys for each word, token or document: number n has `keys[offsets[n]:offsets[n + 1]]`."""

    offsets: Array
    keys: Array
    spans: Array | None = None
    """How many tokens each term covers. One, if this is `None`."""

    @classmethod
    def one_each(cls, keys: Array) -> "Keys":
        return cls(*_one_each(keys))

    @classmethod
    def of_lists(cls, terms: Sequence[Sequence[str]]) -> "Keys":
        if str in set(map(type, terms)):
            raise TypeError("it gave a bare string")
        offsets = np.cumsum([0, *map(len, terms)], dtype=np.uint32)
        return cls(offsets, string_keys(Strings.of(list(chain.from_iterable(terms)))))


def string_keys(strings: Strings) -> Array:
    """Each string's key; `NO_KEY` for an empty one."""
    return _string_keys(strings.characters, strings.starts, strings.ends)


def ngram_keys(words: Strings, shortest: int, longest: int) -> Keys:
    """The n-grams of each word, padded with a blank at both ends. A shorter word stays whole."""
    stops = words.ends + (words.ends > words.starts)
    starts = np.where(words.ends > words.starts, words.starts - 1, stops)
    return Keys(*_ngram_keys(words.characters, starts, stops, stops, shortest, longest, True))


def running_ngram_keys(words: Strings, tokens: Tokens, shortest: int, longest: int) -> Keys:
    """The n-grams of each text's words, a blank between them, by the token where they start."""
    starts, ends = words.starts[tokens.numbers], words.ends[tokens.numbers]
    no_blank = tokens.joined | (starts == ends)
    text = Strings(words.characters, starts, ends).packed(no_blank)
    lengths = np.diff(tokens.offsets)
    limits = np.repeat(text.ends[tokens.offsets[1:][lengths > 0] - 1] + 1, lengths[lengths > 0])
    starts = text.starts - ~no_blank
    return Keys(*_ngram_keys(text.characters, starts, text.ends, limits, shortest, longest, False))


def run_keys(
    word_keys: Array, tokens: Tokens, shortest: int, longest: int, *, joined_only: bool
) -> Keys:
    """The runs of consecutive words that start at each token."""
    follows = tokens.joined if joined_only else np.ones(len(tokens.numbers), np.bool_)
    return Keys(*_run_keys(word_keys[tokens.numbers], tokens.offsets, follows, shortest, longest))


@kernel
def _mix(state: np.uint64, value: np.uint64) -> np.uint64:
    state = (state ^ value) * np.uint64(0x9E3779B97F4A7C15)
    return state ^ (state >> np.uint64(32))


@kernel
def _one_each(keys: Array) -> tuple[Array, Array]:
    offsets, present = np.zeros(len(keys) + 1, np.uint32), np.empty(len(keys), np.uint64)
    for n in range(len(keys)):
        present[offsets[n]] = keys[n]
        offsets[n + 1] = offsets[n] + (keys[n] != NO_KEY)
    return offsets, present[: offsets[-1]]


@kernel
def _string_keys(characters: Array, starts: Array, ends: Array) -> Array:
    keys = np.zeros(len(starts), np.uint64)
    for n in range(len(starts)):
        state = _SEED
        for at in range(starts[n], ends[n]):
            state = _mix(state, np.uint64(characters[at]))
        if ends[n] > starts[n]:
            keys[n] = state & ~WEAK
    return keys


@kernel
def _ngram_keys(
    characters: Array,
    starts: Array,
    stops: Array,
    limits: Array,
    shortest: int,
    longest: int,
    are_words: bool,
) -> tuple[Array, Array]:
    """Unit n has the n-grams that start in `starts[n]:stops[n]` and end by `limits[n]`."""
    offsets = np.zeros(len(starts) + 1, np.uint32)
    keys = np.empty(len(characters) * (longest - shortest + 1) + len(starts) * 2, np.uint64)
    count = np.uint64(0)
    for n in range(len(starts)):
        for start in range(starts[n], stops[n]):
            state, room = _SEED, int(np.int64(limits[n]) - np.int64(start))
            for length in range(1, min(longest, room) + 1):
                character = characters[np.uint64(np.int64(start) + length - 1)]
                state = _mix(state, np.uint64(character))
                whole = are_words and start == starts[n] and length == room
                if (length >= shortest or whole) and (length > 1 or character != BORDER):
                    weak = length < min(_STRONG_LENGTH, longest) and not whole
                    keys[count] = state & ~WEAK | np.uint64(weak)
                    count += np.uint64(1)
        offsets[n + 1] = count
    return offsets, keys[:count]


@kernel
def _run_keys(
    token_keys: Array, text_offsets: Array, follows: Array, shortest: int, longest: int
) -> tuple[Array, Array, Array]:
    offsets = np.zeros(len(token_keys) + 1, np.uint32)
    keys = np.empty(len(token_keys) * (longest - shortest + 1), np.uint64)
    spans = np.empty(len(keys), np.uint8)
    count = 0
    for text in range(len(text_offsets) - 1):
        stop = int(np.int64(text_offsets[text + 1]))
        for start in range(np.int64(text_offsets[text]), stop):
            if not (follows[start] or (start + 1 < stop and follows[start + 1])):
                offsets[start + 1] = count  # A word between spaces is in no run of clusters.
                continue
            state = _SEED
            for at in range(start, min(start + longest, stop)):
                if token_keys[at] == NO_KEY or (at > start and not follows[at]):
                    break
                state = _mix(state, token_keys[at])
                if at - start + 1 >= shortest:
                    keys[count], spans[count] = state & ~WEAK, at - start + 1
                    count += 1
            offsets[start + 1] = count
    return offsets, keys[:count], spans[:count]
