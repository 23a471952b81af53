"""Many strings in one array, where kernels can read them."""

from collections.abc import Sequence

import attrs
import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

BORDER = ord("\n")


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@attrs.frozen(eq=False)
class Strings:
    """String n is `characters[starts[n]:ends[n]]`. A line break stands before and after each."""

    characters: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        lengths = np.fromiter(map(len, strings), np.uint32, len(strings))
        return cls(code_points("\n".join(["", *strings, ""])), *_bounds(lengths))

    @classmethod
    def from_lines(cls, lines: str) -> "Strings":
        """The inverse of `text`, for strings with no line break in them."""
        characters = code_points(lines)
        borders = (characters == BORDER).nonzero()[0].astype(np.uint32)
        return cls(characters, borders[:-1] + 1, borders[1:])

    def text(self) -> str:
        return str(self.characters.data, "utf-32-le", "surrogatepass")

    def take(self, numbers: Array) -> "Strings":
        return Strings(self.characters, self.starts[numbers], self.ends[numbers])

    def packed(self, joined: Array | None = None) -> "Strings":
        """A copy with one line break between strings, or none before those that are `joined`."""
        joined = np.zeros(len(self.starts), np.bool_) if joined is None else joined
        characters, starts, ends = _pack(self.characters, self.starts, self.ends, joined)
        characters.flags.writeable = False  # As in `code_points`: kernels compile for one type.
        return Strings(characters, starts, ends)


@kernel
def _bounds(lengths: Array) -> tuple[Array, Array]:
    starts, ends, end = np.empty_like(lengths), np.empty_like(lengths), 0
    for n in range(len(lengths)):
        starts[n] = end + 1
        ends[n] = end = end + 1 + lengths[n]
    return starts, ends


@kernel
def _pack(characters: Array, starts: Array, ends: Array, joined: Array) -> tuple[Array, ...]:
    size = np.int64(1)
    for n in range(len(starts)):
        size += np.int64(ends[n] - starts[n]) + (not joined[n])
    packed = np.empty(size, np.uint32)
    new_starts, new_ends = np.empty(len(starts), np.uint32), np.empty(len(starts), np.uint32)
    to = np.uint64(0)
    for n in range(len(starts)):
        packed[to] = BORDER
        to += np.uint64(not joined[n])
        new_starts[n] = to
        for at in range(starts[n], ends[n]):
            packed[to] = characters[at]
            to += np.uint64(1)
        new_ends[n] = to
    packed[to] = BORDER
    return packed, new_starts, new_ends
