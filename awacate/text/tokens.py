"""The words of some texts, and parts of them, which need no second tokenising."""

from collections.abc import Sequence

import attrs
import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

from .strings import Strings


@attrs.frozen(eq=False)
class Tokens:
    """The words of some texts, in order. Text d has the tokens `offsets[d]:offsets[d + 1]`."""

    offsets: Array
    numbers: Array
    """Which of `words` each token is."""
    starts: Array
    ends: Array
    """Where each token starts and ends in its text."""
    joined: Array
    """Whether each token continues the one before it, in a script without spaces."""
    has_letters: Array
    """Whether each text has anything but numbers and signs."""
    words: Strings
    """The distinct words, as they are spelt."""
    word_has_letters: Array

    @property
    def word_count(self) -> int:
        return len(self.words.starts)

    def select(self, texts: Array, spans: Array | None = None) -> "Tokens":
        """The tokens of some texts, or of some `spans` of each, as if joined by spaces.

        `spans` is texts by spans by 2: a start and an end, in characters. An empty one is left out.
        """
        if spans is None:
            spans = np.tile([0, np.iinfo(np.int32).max], (len(texts), 1, 1))
        own = self.offsets, self.numbers, self.starts, self.ends, self.joined
        offsets, numbers, starts, ends, joined, has_letters, kept = _select(
            *own, self.word_has_letters, texts, spans
        )
        lettered = self.word_has_letters[kept]
        return Tokens(
            offsets, numbers, starts, ends, joined, has_letters, self.words.take(kept), lettered
        )

    def opening_spans(self, words: int) -> Array:
        """For `select`: each text's first words. In a script without spaces, two make one."""
        return _opening_spans(self.offsets, self.ends, self.joined, 2 * words)

    def to_arrays(self) -> list[Array]:
        """Compact copies, which do not keep the texts' characters alive."""
        words = self.words.packed()
        own = self.offsets, self.numbers, self.starts, self.ends, self.joined, self.has_letters
        return [*map(np.copy, own), *attrs.astuple(words, recurse=False), self.word_has_letters]

    @classmethod
    def from_arrays(cls, arrays: Sequence[Array]) -> "Tokens":
        offsets, numbers, starts, ends, joined, has_letters, *words, lettered = arrays
        words[0].flags.writeable = False  # Kernels compile for one type.
        return cls(offsets, numbers, starts, ends, joined, has_letters, Strings(*words), lettered)


@kernel
def _opening_spans(offsets: Array, ends: Array, joined: Array, half_words: int) -> Array:
    spans = np.zeros((len(offsets) - 1, 1, 2), np.int64)
    for text in range(len(spans)):
        taken = 0
        for token in range(offsets[text], offsets[text + 1]):
            spans[text, 0, 1] = ends[token]
            taken += 1 if joined[token] else 2
            if taken >= half_words:
                break
    return spans


@kernel
def _select(
    offsets: Array,
    numbers: Array,
    starts: Array,
    ends: Array,
    joined: Array,
    word_has_letters: Array,
    texts: Array,
    spans: Array,
) -> tuple[Array, ...]:
    most = np.int64(0)
    for text in texts:
        most += np.int64(offsets[text + 1] - offsets[text]) * spans.shape[1]
    new_offsets, has_letters = np.zeros(len(texts) + 1, np.uint32), np.zeros(len(texts), np.bool_)
    new_numbers, new_joined = np.empty(most, np.uint32), np.empty(most, np.bool_)
    new_starts, new_ends = np.empty(most, np.uint32), np.empty(most, np.uint32)
    renumbered, kept = np.zeros(len(word_has_letters), np.uint32), np.empty(most, np.uint32)
    count = words = 0
    for n, text in enumerate(texts):
        length = 0
        for span in range(spans.shape[1]):
            start, end = spans[n, span, 0], spans[n, span, 1]
            first, stop = np.int64(offsets[text]), np.int64(offsets[text + 1])
            while first < stop and starts[first] < start:
                first += 1
            for token in range(first, stop):
                if ends[token] > end:
                    break
                word = numbers[token]
                if not renumbered[word]:
                    kept[words] = word
                    words += 1
                    renumbered[word] = words
                new_numbers[count] = renumbered[word] - 1
                new_starts[count] = starts[token] - start + length
                new_ends[count] = ends[token] - start + length
                new_joined[count] = joined[token] and token > first
                has_letters[n] |= word_has_letters[word]
                count += 1
            length += end - start + (end > start)
        new_offsets[n + 1] = count
    return (
        new_offsets,
        new_numbers[:count],
        new_starts[:count],
        new_ends[:count],
        new_joined[:count],
        has_letters,
        kept[:words],
    )
