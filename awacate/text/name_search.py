"""Finds which of very many names each text has, also inflected or inside a compound."""

import re
from collections.abc import Sequence

import attrs
import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

from .batch import Batch
from .folding import Folding
from .table import KeyTable

SAME, INFLECTED, HEAD, INSIDE, SCATTERED = KINDS = range(5)
"""How a name is found, the best first. For `market`: `market`, `markets`, `supermarket` and
`marketplace`. Last, the words of a longer name are all there, but apart."""
_FOLDING = Folding(fold_accents=True)
_QUALIFIER = re.compile(r"\s[(<][^()<>]*[)>]")
_LONGEST_ENDING, _SHORTEST_STEM, _SHORTEST_PART, _LONGEST_WORD = 3, 4, 5, 40


@attrs.frozen(eq=False)
class Matches:
    """An entry for each pair of a text and a label, in the order of the texts."""

    texts: Array
    labels: Array
    kinds: Array
    firsts: Array
    """The number of words before its first occurrence of the best kind."""
    counts: Array
    lengths: Array
    """Of the name, in letters."""

    def __getitem__(self, entries: Array | slice) -> "Matches":
        return Matches(*(own[entries] for own in attrs.astuple(self, recurse=False)))


class NameSearch:
    def __init__(self, names: Sequence[str], labels: Array) -> None:
        """`labels` has each name's. A label may have several."""
        batch = Batch([_QUALIFIER.sub("", name) for name in names])
        words, tokens, self._stems = batch.strings(_FOLDING), batch.tokens, KeyTable()
        owners, keys, kinds = _parts(words.characters, words.starts, words.ends)
        stems = np.zeros(tokens.word_count, np.uint64)
        stems[owners[kinds == SAME]] = keys[kinds == SAME]
        numbers = self._stems.add(stems).astype(np.int64)[tokens.numbers]
        offsets = tokens.offsets.astype(np.int64)
        name_of = np.repeat(np.arange(len(names)), np.diff(offsets))
        letters = (words.ends.astype(np.int64) - words.starts)[tokens.numbers]
        # A name is looked for only where its rarest word is.
        order = np.lexsort((-letters, np.bincount(numbers)[numbers], name_of))
        anchors = order[np.unique(name_of[order], return_index=True)[1]]
        anchors = anchors[np.argsort(numbers[anchors], kind="stable")]
        anchored = numbers[anchors].searchsorted(np.arange(self._stems.size + 1))
        lengths = np.bincount(name_of, letters, len(names)).astype(np.int64)
        self._names = offsets, numbers, name_of, labels.astype(np.int64), lengths, anchored, anchors
        self._label_count = int(labels.max(initial=0)) + 1

    def find(self, batch: Batch) -> Matches:
        words, tokens = batch.strings(_FOLDING), batch.tokens
        owners, keys, kinds = _parts(words.characters, words.starts, words.ends)
        known = np.flatnonzero((stems := self._stems.find(keys)) >= 0)
        starts = owners[known].searchsorted(np.arange(tokens.word_count + 1))
        text = tokens.offsets.astype(np.int64), tokens.numbers
        own = starts, stems[known].astype(np.int64), kinds[known]
        return Matches(*_find(*text, *own, *self._names, self._label_count).T)


@kernel
def _parts(characters: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Each word's own stem, and each part of it that could be a name's: word, hash and kind."""
    most = 0
    for word in range(len(starts)):
        length = min(int(np.int64(ends[word]) - np.int64(starts[word])), _LONGEST_WORD)
        most += 1 + length + max(length - _SHORTEST_PART, 0) ** 2 // 2
    owners, keys, kinds = (
        np.empty(most, np.int32),
        np.empty(most, np.uint64),
        np.empty(most, np.int8),
    )
    found = 0
    for word in range(len(starts)):
        length = min(int(np.int64(ends[word]) - np.int64(starts[word])), _LONGEST_WORD)
        stem = length - (length >= 6) - (length >= 9)  # The last letters are the likeliest to vary.
        for start in range(max(length - _SHORTEST_PART + 1, 1)):
            state = np.uint64(0xCBF29CE484222325)
            for end in range(start + 1, length + 1 if start != 1 and start != 2 else 0):
                state ^= np.uint64(characters[np.int64(starts[word]) + end - 1])
                state *= np.uint64(0x9E3779B97F4A7C15)
                state ^= state >> np.uint64(32)
                is_last = length - end <= _LONGEST_ENDING
                if start == 0 and end == stem:
                    kinds[found] = SAME
                elif start == 0 and is_last and end >= _SHORTEST_STEM:
                    kinds[found] = INFLECTED
                elif end - start >= _SHORTEST_PART:
                    kinds[found] = HEAD if is_last else INSIDE
                else:
                    continue
                owners[found], keys[found] = word, state
                found += 1
    return owners[:found], keys[:found], kinds[:found]


@kernel
def _find(
    text_offsets: Array,
    words: Array,
    word_offsets: Array,
    stems: Array,
    kinds: Array,
    name_offsets: Array,
    name_stems: Array,
    name_of: Array,
    label_of: Array,
    lengths: Array,
    anchored: Array,
    anchors: Array,
    label_count: int,
) -> Array:
    """A row for each match, with the columns of `Matches`."""
    found, size = np.empty((256, 6), np.int32), 0
    latest_text, latest_row = np.zeros(len(anchored), np.int32), np.zeros(label_count, np.int32)
    for text in range(len(text_offsets) - 1):
        first, stop, first_row = text_offsets[text], text_offsets[text + 1], size
        for word in words[first:stop]:
            for part in range(word_offsets[word], word_offsets[word + 1]):
                latest_text[stems[part]] = text + 1
        for token in range(first, stop):
            for part in range(word_offsets[words[token]], word_offsets[words[token] + 1]):
                for n in range(anchored[stems[part]], anchored[stems[part] + 1]):
                    name, kind = name_of[anchors[n]], int(np.int64(kinds[part]))
                    for at in range(name_offsets[name], name_offsets[name + 1]):
                        if at == anchors[n]:
                            continue
                        if latest_text[name_stems[at]] != text + 1:
                            kind = -1
                            break
                        its, beside = SCATTERED, token + at - anchors[n]
                        if first <= beside < stop:
                            word = words[beside]
                            for other in range(word_offsets[word], word_offsets[word + 1]):
                                its = (
                                    min(its, kinds[other])
                                    if stems[other] == name_stems[at]
                                    else its
                                )
                        kind = max(kind, its)
                    if kind < 0:
                        continue
                    row = latest_row[label_of[name]] - 1
                    if row < first_row:
                        if size == len(found):
                            found = np.concatenate((found, found))
                        row, size = size, size + 1
                        latest_row[label_of[name]] = size
                        found[row, 0], found[row, 1] = text, label_of[name]
                        found[row, 2], found[row, 4] = SCATTERED + 1, 0
                    if kind < found[row, 2]:
                        found[row, 2], found[row, 3], found[row, 5] = (
                            kind,
                            token - first,
                            lengths[name],
                        )
                    found[row, 4] += 1
    return found[:size]
