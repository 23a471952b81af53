"""Splits texts into words, in any script, before their language is known.

A word is a run of letters and digits, with their marks. Apostrophes end a word, so that
`l'économie` and `Türkiye'nin` give their nouns. In scripts without spaces each written cluster
is a word, and is `joined` to the one before it. An emoji or a currency sign is a word. A URL is
none. Case is kept.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

from .strings import Strings, code_points
from .table import number_distinct
from .tokens import Tokens

# Kinds of character. `_split` tests ranges of them, so their order matters.
_LETTER, _DIGIT, _KATAKANA, _CLUSTER, _LEADING, _SYMBOL, _MARK, _BINDER, _GAP, _UNSEEN = range(10)

_WITHOUT_SPACES = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "BOPOMOFO", "YI ", "THAI ", "LAO ", "KHMER ", "MYANMAR "),
    *("TAI THAM", "NEW TAI LUE", "JAVANESE", "BALINESE"),
)
_EXCEPTIONS = {
    **dict.fromkeys("เแโใไເແໂໃໄ", _LEADING),  # Vowels written before their consonant,
    **dict.fromkeys("ะาำๅະາຳ", _MARK),  # and after it.
    **dict.fromkeys("\u17d2\u1039", _BINDER),  # Khmer and Burmese: the next letter is stacked.
    **dict.fromkeys("\u0640\uff9e\uff9f", _MARK),  # The tatweel; half-width voicing marks.
    **dict.fromkeys("\u02bb\u02bc\u200b\ufffc\ufffd", _GAP),  # Letter apostrophes; placeholders.
}
# Unicode's stream-safe limit. Normalising a longer pile of marks takes quadratic time.
_MOST_MARKS = 30

_kinds = np.full(0x110000, _UNSEEN, np.uint8)
"""Each character's kind, looked up when it is first met."""


def tokenise(texts: Sequence[str]) -> Tokens:
    joined = Strings.of(texts)
    if len(unseen := _unseen(joined.characters, _kinds)):
        for point in np.unique(unseen).tolist():
            _kinds[point] = _kind(chr(point))
    offsets, hashes, starts, ends, joins, lettered, has_letters = _split(
        joined.characters, joined.starts, joined.ends, _kinds
    )
    numbers, firsts = number_distinct(hashes)
    word_starts, word_ends = _in_all_texts(firsts, offsets, starts, ends, joined.starts)
    words = Strings(joined.characters, word_starts, word_ends)
    return Tokens(offsets, numbers, starts, ends, joins, has_letters, words, lettered.take(firsts))


def _kind(character: str) -> int:
    if character in _EXCEPTIONS:
        return _EXCEPTIONS[character]
    category = unicodedata.category(character)
    if category[0] == "M" or category == "Cf":
        return _MARK
    if category in ("So", "Sc"):
        return _SYMBOL
    if category[0] not in "LN":
        return _GAP
    name = unicodedata.name(character, "")
    if category != "Nd" and name.startswith(_WITHOUT_SPACES):
        return _CLUSTER
    if category[0] == "N":
        return _DIGIT
    return _KATAKANA if "KATAKANA" in name else _LETTER


_kinds[:128] = [_kind(chr(point)) for point in range(128)]
_SCHEME_END, _WWW = code_points("://"), code_points("www.")
_COLON, _DOT, _QUOTE, _LESS, _MORE = map(ord, ':."<>')


@kernel
def _unseen(characters: Array, kinds: Array) -> Array:
    found, count = np.empty(len(characters), np.uint32), 0
    for character in characters:
        if kinds[character] == _UNSEEN:
            found[count] = character
            count += 1
    return found[:count]


@kernel
def _in_all_texts(
    tokens: Array, offsets: Array, starts: Array, ends: Array, text_starts: Array
) -> tuple[Array, Array]:
    """Where some tokens, which must ascend, start and end among the characters of all the texts."""
    all_starts, all_ends = np.empty(len(tokens), np.uint32), np.empty(len(tokens), np.uint32)
    text = 0
    for n, token in enumerate(tokens):
        while offsets[text + 1] <= token:
            text += 1
        all_starts[n] = text_starts[text] + starts[token]
        all_ends[n] = text_starts[text] + ends[token]
    return all_starts, all_ends


@kernel
def _starts_with(characters: Array, at: np.int64, lower_case: Array) -> bool:
    for n in range(len(lower_case)):  # The line break after each text stops this in time.
        if characters[at + n] | 32 != lower_case[n] or characters[at + n] < 32:
            return False
    return True


@kernel
def _split(
    characters: Array, text_starts: Array, text_ends: Array, kinds: Array
) -> tuple[Array, ...]:
    offsets = np.zeros(len(text_starts) + 1, np.uint32)
    has_letters = np.zeros(len(text_starts), np.bool_)
    hashes = np.empty(len(characters), np.uint64)
    starts = np.empty(len(characters), np.uint32)
    ends = np.empty(len(characters), np.uint32)
    joined = np.empty(len(characters), np.bool_)
    lettered = np.empty(len(characters), np.bool_)
    count, one = 0, np.uint64(1)
    for text in range(len(text_starts)):
        at, stop = np.uint64(text_starts[text]), np.uint64(text_ends[text])
        cluster_end = np.uint64(0)
        while at < stop:
            first = kinds[characters[at]]
            if first >= _MARK:
                at += one
                continue
            start, kind, marks, letters = at, first, 0, False
            value = np.uint64(0xCBF29CE484222325)
            while True:
                value = (value ^ np.uint64(characters[at])) * np.uint64(0x9E3779B97F4A7C15)
                value ^= value >> np.uint64(32)
                letters |= kind == _LETTER
                at += one
                before, kind = kind, kinds[characters[at]]
                if kind <= _DIGIT and first <= _DIGIT:
                    marks = 0
                elif kind in (_MARK, _BINDER) and marks < _MOST_MARKS:
                    marks += 1
                elif (kind == first == _KATAKANA) or (
                    kind == _CLUSTER and first != _SYMBOL and before in (_LEADING, _BINDER)
                ):
                    marks = 0
                else:
                    break
            if (
                characters[at] == _COLON and _starts_with(characters, np.int64(at), _SCHEME_END)
            ) or (characters[at] == _DOT and _starts_with(characters, np.int64(start), _WWW)):
                while characters[at] not in (_QUOTE, _LESS, _MORE) and (
                    32 < characters[at] < 127 or kinds[characters[at]] in (_LETTER, _MARK)
                ):
                    at += one
                continue
            without_spaces = _KATAKANA <= first <= _LEADING
            hashes[count] = value
            starts[count] = start - text_starts[text]
            ends[count] = at - text_starts[text]
            joined[count] = without_spaces and start == cluster_end
            lettered[count] = letters or without_spaces
            has_letters[text] |= lettered[count]
            count += 1
            if without_spaces:
                cluster_end = at
        offsets[text + 1] = count
    return (
        offsets,
        hashes[:count],
        starts[:count],
        ends[:count],
        joined[:count],
        lettered,
        has_letters,
    )
