"""Keeps arrays for later: in memory while the budget allows, and then on disk."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from awacate.runtime.spill import SpillFile, is_short

from .blocks import Array

_SMALL = 1 << 16


class SpillStore:
    def __init__(self) -> None:
        self._file: SpillFile | None = None

    def keep(self, *arrays: Array) -> Callable[[], Sequence[Array]]:
        """Returns the function that gives the arrays back."""
        size = sum(array.nbytes for array in arrays)
        if not self._file and (size < _SMALL or not is_short(size)):
            return lambda: arrays
        self._file = file = self._file or SpillFile()
        places = [(file.append(np.ascontiguousarray(a).data), len(a), a.dtype) for a in arrays]
        return partial(_read, file, places)


def _read(file: SpillFile, places: list[tuple[int, int, np.dtype]]) -> list[Array]:
    arrays = [np.empty(length, dtype) for _, length, dtype in places]
    for (start, _, _), array in zip(places, arrays, strict=True):
        file.read_into(start, array.data)
    return arrays
