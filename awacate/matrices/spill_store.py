"""Keeps arrays for later: in memory while the budget allows, and then on disk."""

import threading
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from awacate.runtime.spill import SpillFile, is_short

from .blocks import Array

_BYTES_BETWEEN_CHECKS = 1 << 21


@attrs.frozen(eq=False)
class InMemory:
    arrays: Sequence[Array]

    def read(self) -> Sequence[Array]:
        return self.arrays


@attrs.frozen(eq=False)
class OnDisk:
    file: SpillFile
    places: list[tuple[int, tuple[int, ...], np.dtype]]
    """Each array's start in the file, its shape and its type."""

    def read(self) -> Sequence[Array]:
        arrays = [np.empty(shape, dtype) for _, shape, dtype in self.places]
        for (start, _, _), array in zip(self.places, arrays, strict=True):
            self.file.read_into(start, array.reshape(-1).data)
        return arrays

    def __reduce__(self) -> tuple[Any, ...]:
        return InMemory, (self.read(),)


Stored = InMemory | OnDisk


class SpillStore:
    def __init__(self) -> None:
        self._file: SpillFile | None = None
        self._lock, self._unchecked = threading.Lock(), 0

    def keep(self, *arrays: Array) -> Stored:
        size = sum(array.nbytes for array in arrays)
        if not self._file:
            self._unchecked += size  # Asking the system takes time, so it is not done for each.
            if self._unchecked < _BYTES_BETWEEN_CHECKS:
                return InMemory(arrays)
            self._unchecked = 0
            if not is_short(size):
                return InMemory(arrays)
        with self._lock:
            self._file = file = self._file or SpillFile()
        return OnDisk(file, [(file.append(a.ravel().data), a.shape, a.dtype) for a in arrays])
