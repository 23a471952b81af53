"""Reads through gzip, bzip2 and xz, which are known by their first bytes."""

import io
import re
from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from typing import IO, Any

from awacate.corpus.limits import FREE_EXPANSION, MOST_EXPANSION, check_expansion
from awacate.errors import CorpusError

SUFFIXES = {".gz": "", ".bz2": "", ".xz": "", ".tgz": ".tar", ".tbz2": ".tar", ".txz": ".tar"}
"""Each with the ending that it stands for once unpacked."""
MAGIC = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d(?:1AY&SY|\x17rE8P))|(?P<lzma>\xfd7zXZ\0)")
_CHUNK = 1 << 18


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest, self.taken = chunks, memoryview(b""), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        self.taken += size
        return size


def as_file(chunks: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(chunks))


def unpacked(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """The chunks, decompressed if they need it."""
    start = next(chunks, b"")
    if not (found := MAGIC.match(start)):
        return chain([start] if start else [], chunks)
    # Try the start first, to refuse a decompression bomb before any of it is parsed.
    opening = [start]
    while sum(map(len, opening)) <= FREE_EXPANSION // MOST_EXPANSION and (
        more := next(chunks, b"")
    ):
        opening.append(more)
    for _ in _decompressed(iter(opening), str(found.lastgroup), name, is_whole=False):
        pass
    return _decompressed(chain(opening, chunks), str(found.lastgroup), name, is_whole=True)


def _decompressed(
    chunks: Iterator[bytes], module: str, name: str, *, is_whole: bool
) -> Iterator[bytes]:
    import lzma
    import zlib

    packed, size = _Chunks(chunks), 0
    try:
        with import_module(module).open(io.BufferedReader(packed)) as file:
            while chunk := file.read(_CHUNK):
                size += len(chunk)
                check_expansion(name, packed.taken, size)
                yield chunk
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if is_whole:
            raise CorpusError(f"{name} is damaged or cut short ({error}). Copy it again.") from None
