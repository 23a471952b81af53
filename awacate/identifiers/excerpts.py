"""Which parts of a text its language is told from."""

import re
from collections.abc import Sequence
from heapq import nlargest
from string import ascii_letters, digits
from typing import Any

from awacate.matrices import Array
from awacate.text.tokenised import join_spans

# As in the tokeniser, a script without spaces ends an address.
_REST = r"[!#-;=?-~\u00c0-\u06ff]*"
_ADDRESS_ENDS = {
    "/": re.compile(r"/(?:(?<=:/)/|(?<=\w\.[a-z]{2}/)|(?<=\w\.[a-z]{3}/))" + _REST),
    "@": re.compile(r"@[A-Za-z0-9_]" + _REST),
    "www.": re.compile(r"www\." + _REST),
    "WWW.": re.compile(r"WWW\." + _REST),
}
"""URLs, e-mail addresses and handles, from a mark on: that is far faster than trying each word."""
_BEFORE_MARK = ascii_letters + digits + "_.+-:"
_MOST_STRETCHES = 8


class Excerpts(Sequence[str]):
    """Each is put together when it is asked for: most are known by their tokens alone."""

    def __init__(self, texts: Sequence[str], spans: Array) -> None:
        self._texts, self._spans = texts, spans

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        return join_spans(self._texts[index], self._spans[index].tolist())


def excerpt_spans(text: str, size: int) -> list[int]:
    """The start and end of each stretch, about `size` characters in all, with no address in them.

    A long text is read in four places, so that no header, table or quote decides.
    """
    ends = [pattern for mark, pattern in _ADDRESS_ENDS.items() if mark in text]
    stretches, total = [(0, len(text))], len(text)
    if ends:
        stretches = _between(text, ends)
        total = sum([last - first for first, last in stretches])
    if total <= size:
        return [at for stretch in stretches for at in stretch]
    length, step, spans = size // 4, total // 4, list[int]()
    place = 0  # Of the next span, from the start of this stretch.
    for first, last in stretches:
        while (at := first + place) < last and len(spans) < 8:
            # Cutting at spaces keeps half words out.
            start = text.find(" ", at, at + length) if place else at
            start = start if at <= start < last else at
            end = text.find(" ", start + length, start + 2 * length)
            end = start + length if end < 0 else end
            spans += start, end if end < last else last
            place += step
        place -= last - first
    return spans


def _between(text: str, ends: list[re.Pattern[str]]) -> list[tuple[int, int]]:
    """The longest stretches between addresses, in order."""
    stretches, start = [], 0
    for mark, end in sorted([found.span() for pattern in ends for found in pattern.finditer(text)]):
        if mark > start:
            stretches.append((start, start + len(text[start:mark].rstrip(_BEFORE_MARK))))
        start = max(start, end)
    stretches.append((start, len(text)))
    if len(stretches) > _MOST_STRETCHES:
        return sorted(nlargest(_MOST_STRETCHES, stretches, key=lambda own: own[1] - own[0]))
    return stretches
