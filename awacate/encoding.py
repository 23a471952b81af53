"""Bytes into text. UTF-8 is tried first, so only other encodings pay for importing chardet."""

import codecs

EVIDENCE = 200_000
"""How many bytes chardet needs to see."""
_FEW_ACCENTS = 8
_ASCII = bytes(range(128))


def decode(data: bytes) -> str:
    """The text of a whole file, whatever its encoding. Nothing is refused."""
    if not may_be_wide(data) and (text := as_utf8(data)) is not None:
        return text
    return data.decode(detect(data) or "utf-8", "replace").removeprefix("\ufeff")


def as_utf8(data: bytes) -> str | None:
    """The text, if the bytes are valid UTF-8."""
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        return None


def may_be_wide(data: bytes) -> bool:
    """Could this be UTF-16 or UTF-32? With no byte-order mark, they can pass for UTF-8."""
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data[:1000]


def detect(data: bytes) -> str | None:
    """The encoding of bytes that are not plainly UTF-8, or `None` if they are not text."""
    import chardet

    # chardet looks only at the start, and the first accent may come long after it.
    if len(data) > EVIDENCE and not may_be_wide(data):
        data = b"".join(telling_lines(data))
    # One or two accents fit some rare old encoding by chance: `niño` would become `niņo`.
    scant = len(data.translate(None, _ASCII)) < _FEW_ACCENTS
    era = chardet.EncodingEra.MODERN_WEB if scant else chardet.EncodingEra.ALL
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    return found["encoding"]


def telling_lines(data: bytes) -> list[bytes]:
    """The first lines that say something about the encoding: ASCII says nothing."""
    found, size = [], 0
    for line in () if data.isascii() else data.splitlines(keepends=True):
        if size < EVIDENCE and not line.isascii():
            found.append(line)
            size += len(line)
    return found


def usable(declared: str | None) -> str | None:
    """The encoding that a file declares, if it can be right for narrow bytes that are not UTF-8."""
    try:
        name = codecs.lookup(declared or "utf-8").name
        b"".decode(name)  # Some codecs, such as base64, are not for text.
    except LookupError:
        return None
    return None if name.startswith(("utf", "ascii")) else name
