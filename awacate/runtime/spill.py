"""Where data goes when memory is short: a temporary file that has no name.

The system removes such a file when the process ends, however it ends.
"""

import tempfile
import threading
import weakref
from typing import Any

from awacate.errors import AwacateError

from .memory import MB, budget, resident_bytes

_WORKING_SPACE = 450 * MB
"""Kept free for weights and for the batches in hand."""


def is_short(more: int) -> bool:
    """Whether `more` bytes should be spilled rather than kept."""
    ceiling = budget().ceiling
    return resident_bytes() + more > min(ceiling - _WORKING_SPACE, ceiling * 2 // 3)


class SpillFile:
    """Any thread may append to it, and read back."""

    def __init__(self) -> None:
        self._folder = budget().folder or tempfile.gettempdir()
        self._file = tempfile.TemporaryFile(dir=self._folder, prefix="awacate-")  # noqa: SIM115
        self._size, self._lock = 0, threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, data: Any) -> int:
        """Returns where the data starts."""
        with self._lock:
            try:
                start = self._file.seek(self._size)
                self._size += self._file.write(data)
                self._file.flush()
            except OSError as error:
                raise AwacateError(
                    f"cannot spill to {self._folder}: {error.strerror}. Give `temp_dir=` a folder "
                    "with more room, or raise `using_memory()`."
                ) from error
            return start

    def read_into(self, start: int, buffer: Any) -> None:
        with self._lock:
            self._file.seek(start)
            self._file.readinto(buffer)
