"""A copy of a pipe, which any number of readers can go through, each at its own place."""

import io
import os
import tempfile
import weakref
from collections.abc import Callable, Iterable
from typing import IO, Any

_MOST_IN_MEMORY = 1 << 24


def spooled(chunks: Iterable[bytes]) -> Callable[[], IO[bytes]]:
    """Returns the function that opens the copy."""
    copy = _Copy(chunks)
    return lambda: io.BufferedReader(_View(copy))


class _Copy:
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.file = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self.file.close)
        self.size = sum(map(self.file.write, chunks))


class _View(io.RawIOBase):
    def __init__(self, copy: _Copy) -> None:
        self._copy, self._at = copy, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self._copy.size)[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        self._copy.file.seek(self._at)
        size = self._copy.file.readinto(buffer)
        self._at += size
        return size
