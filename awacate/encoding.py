"""Bytes into text, for every file that Awacate reads. chardet names the encoding."""

import re
from typing import NamedTuple

SAMPLE_BYTES = 200_000
_IN_USE = """
    utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le ascii
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp850 cp866 koi8-r koi8-u
    iso8859-1 iso8859-2 iso8859-5 iso8859-6 iso8859-7 iso8859-8 iso8859-9 iso8859-15 tis-620
    mac-roman mac-cyrillic big5hkscs gb18030 cp932 shift_jis_2004 euc_jis_2004 iso2022_jp_2
    cp949 euc_kr iso2022_kr
"""
"""Every other candidate makes a wrong guess likelier."""
_TIE = 0.02
"""Within this, Windows-1252 wins. chardet knows no Basque, and takes its `ñ` for Polish `ń`."""
_ACCENT = re.compile(rb"[\x80-\xff]")
_DECLARATION = re.compile(rb"""(charset|encoding)\s*=\s*["']?(?!utf)\w""", re.IGNORECASE)
_DECLARATIONS = 4096
"""The bytes of HTML or XML in which it looks for a charset."""


class Encoding(NamedTuple):
    name: str
    is_guessed: bool = False


def decode(data: bytes) -> str:
    """The text of a whole file, whatever its encoding. Nothing is refused."""
    found = encoding_of(data)
    return data.decode(found.name if found else "utf-8", "replace").removeprefix("\ufeff")


def is_ascii(data: bytes) -> bool:
    """Whether the bytes mean the same in any encoding. UTF-16 has NULs, and ISO-2022 escapes."""
    return data.isascii() and data.count(0, 0, 1000) < 2 and (27 not in data or b"\33$" not in data)


def encoding_of(data: bytes) -> Encoding | None:
    """`None` if the bytes are not text."""
    if is_ascii(data):
        return Encoding("utf-8")
    import chardet

    # It scores only the start, and the first accent may come long after.
    kept = _DECLARATIONS if data[:_DECLARATIONS].lstrip().startswith(b"<") else 0
    start = (accent.start() - 40) // 4 * 4 if (accent := _ACCENT.search(data)) else 0
    sample = data[:kept] + data[max(kept, start) :]
    candidates = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=min(len(sample), SAMPLE_BYTES),
        include_encodings=None if _DECLARATION.search(data, 0, kept) else _IN_USE.split(),
        prefer_superset=not data.isascii(),
    )
    best = max(candidates, key=lambda c: c["confidence"] + _TIE * (c["encoding"] == "Windows-1252"))
    if not (name := best["encoding"]):
        return None
    is_known = data.isascii() or name.lower().startswith("utf") or best["mime_type"] != "text/plain"
    return Encoding(name.replace("ascii", "utf-8"), not is_known)
