"""Bytes into text, for every file that Awacate reads. chardet names the encoding."""

import codecs
import re
from typing import NamedTuple

_WESTERN = ("Windows-1252", "iso8859-15", "MacRoman", "cp850")
_WESTERN_PRIOR = 0.05
"""Added to their scores. chardet has no model of Basque, and would read its `ñ` as Polish `ń`."""
_FEW_ACCENTS = 8
"""With fewer, only the commonest of them gets the prior."""
_LONG_ASCII = re.compile(rb"(?<![\s -~])([\s -~]{40})[\s -~]+([\s -~]{40})")
_MARKUP = re.compile(rb"\s*<")
_DECLARATIONS = 4096
"""How many bytes chardet searches for the charset that HTML or XML declares."""


class Encoding(NamedTuple):
    name: str
    declared: bool = False
    """Whether the bytes are HTML or XML that names this charset."""

    @property
    def extends_ascii(self) -> bool:
        """False for the encodings whose bytes can be valid UTF-8, and mean something else."""
        return not re.match("utf-16|utf-32|iso-?2022", self.name, re.IGNORECASE)


UTF8 = Encoding("utf-8")


def decode(data: bytes) -> str:
    """The text of a whole file, whatever its encoding. Nothing is refused."""
    return data.decode((encoding_of(data) or UTF8).name, "replace").removeprefix("\ufeff")


def encoding_of(data: bytes, *, whole: bool = True) -> Encoding | None:
    """`None` if the bytes are not text. Unless `whole`, they may end inside a character."""
    is_utf8 = True
    try:
        codecs.utf_8_decode(data, "strict", whole)
    except UnicodeDecodeError:
        # chardet scores only the start, and the first accent may come long after it.
        kept = _DECLARATIONS if _MARKUP.match(data) else 0
        data, is_utf8 = data[:kept] + _LONG_ASCII.sub(rb"\1\2", data[kept:]), False
    # Loading chardet takes 70 ms. UTF-16 and UTF-32 have NULs, and ISO-2022 has escapes.
    if is_utf8 and 0 not in data[:1000] and not (0x1B in data and b"\x1b$" in data):
        return UTF8
    import chardet

    accents = len(data) - len(data.decode("ascii", "ignore"))
    favoured = _WESTERN[:1] if accents < _FEW_ACCENTS else _WESTERN
    best = max(
        chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data), prefer_superset=True),
        key=lambda one: one["confidence"] + _WESTERN_PRIOR * (one["encoding"] in favoured),
    )
    if not best["encoding"]:
        return UTF8 if is_utf8 and data.count(0) < 2 else None  # One NUL is a stray.
    found = Encoding(best["encoding"], best["mime_type"] in ("text/html", "text/xml"))
    return UTF8 if is_utf8 and found.extends_ascii else found
