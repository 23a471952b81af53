"""Samples of the hashes of a text's shingles (runs of words), which its copies mostly share.

Model files hold sketches, so a change here is a change to the model format.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from awacate.components.state import saved_as
from awacate.matrices import Array
from awacate.runtime.kernel import kernel
from awacate.runtime.threads import in_parallel

from .batch import batch_slices
from .folding import Folding
from .tokenised import TokenisedTexts

SKETCH_SIZE = 16
_COPY_WORDS, _PASSAGE_WORDS = 2, 8
_PASSAGE_SAMPLE, _MOST_PASSAGE_HASHES = 4, 256
"""One in so many of a text's long shingles is kept, up to a limit."""
_MIX = np.uint64(0x9E3779B97F4A7C15)


@saved_as("sketches")
@attrs.frozen(eq=False)
class Sketches:
    """Text d has the distinct hashes `hashes[offsets[d]:offsets[d + 1]]`, in ascending order."""

    offsets: Array
    hashes: Array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def joined(cls, parts: Sequence["Sketches"]) -> "Sketches":
        sizes = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        hashes = np.concatenate([np.empty(0, np.uint32), *(part.hashes for part in parts)])
        return cls(np.cumsum(sizes, dtype=np.int64), hashes)


def sketch(texts: TokenisedTexts, *, passages: bool = True) -> tuple[Sketches, Sketches]:
    """For finding near-copies, the lowest hashes of short shingles (Broder, 1997). Then, for
    finding shared `passages`, a sample of long ones."""

    def of_batch(span: slice) -> tuple[Sketches, Sketches]:
        batch = texts.batch(np.arange(span.start, span.stop))
        tokens = batch.tokens
        own = batch.word_keys(Folding()), tokens.numbers, tokens.offsets, tokens.joined
        most = _MOST_PASSAGE_HASHES if passages else 0
        return (
            Sketches(*_lowest_hashes(*own, _COPY_WORDS, 1, SKETCH_SIZE)),
            Sketches(*_lowest_hashes(*own, _PASSAGE_WORDS, _PASSAGE_SAMPLE, most)),
        )

    parts = list(in_parallel(of_batch, list(batch_slices(texts.lengths))))
    return Sketches.joined([own for own, _ in parts]), Sketches.joined([own for _, own in parts])


@kernel
def _lowest_hashes(
    word_keys: Array,
    numbers: Array,
    text_offsets: Array,
    joined: Array,
    words: int,
    sample: int,
    most: int,
) -> tuple[Array, Array]:
    """Of each text's shingles of so many `words`: the `most` lowest, of one hash in `sample`."""
    offsets = np.zeros(len(text_offsets), np.int64)
    hashes, size = np.empty(len(numbers) + 1, np.uint32), 0
    # Hashes of every prefix, from which that of any run follows by one subtraction.
    prefixes, powers = np.zeros(len(numbers) + 1, np.uint64), np.ones(2 * words + 1, np.uint64)
    for n in range(len(numbers) if most else 0):
        prefixes[n + 1] = prefixes[n] * _MIX + word_keys[numbers[n]]
    for n in range(2 * words):
        powers[n + 1] = powers[n] * _MIX
    for text in range(len(text_offsets) - 1 if most else 0):
        first, limit = size, np.uint64(0xFFFFFFFF // sample)
        stop = np.int64(text_offsets[text + 1])
        for start in range(np.int64(text_offsets[text]), stop - words + 1):
            # In a script without spaces, two clusters stand for a word.
            length = 2 * words if joined[start + 1] else words
            if start + length > stop:
                continue
            value = prefixes[start + length] - prefixes[start] * powers[length]
            value = ((value ^ (value >> np.uint64(29))) * _MIX) >> np.uint64(32)
            if value >= limit:
                continue
            at = size
            while at > first and hashes[at - 1] > value:
                at -= 1
            if at == first or hashes[at - 1] != value:
                for later in range(size, at, -1):
                    hashes[later] = hashes[later - 1]
                hashes[at], size = value, min(size + 1, first + most)
                if size == first + most:
                    limit = np.uint64(hashes[size - 1])
        offsets[text + 1] = size
    return offsets, hashes[:size].copy()
