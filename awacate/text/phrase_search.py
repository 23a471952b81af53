"""Finds given words and phrases in texts, whatever their case and accents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from .batch import Batch
from .folding import Folding

FOLDING = Folding(fold_accents=True)


class PhraseSearch:
    """A word that ends in * matches every word that starts so."""

    def __init__(self, phrases: Sequence[str]) -> None:
        batch = Batch(phrases)
        words, tokens = batch.words(FOLDING), batch.tokens
        self.phrases = [
            [
                (words[tokens.numbers[token]], phrase.startswith("*", tokens.ends[token]))
                for token in range(tokens.offsets[number], tokens.offsets[number + 1])
            ]
            for number, phrase in enumerate(phrases)
        ]
        self._by_first_word: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for number, phrase in enumerate(self.phrases):
            if phrase:
                self._by_first_word[phrase[0]].append(number)
        self._prefix_lengths = {len(word) for word, is_prefix in self._by_first_word if is_prefix}

    def find(self, batch: Batch) -> set[tuple[int, int]]:
        """The number of each text with that of each phrase that it has."""
        return {(text, phrase) for text, phrase, _ in self._matches(batch)}

    def places(self, text: str) -> dict[int, list[tuple[int, int]]]:
        """For each phrase that the text has, the characters at which it starts and ends."""
        batch, found = Batch([text]), defaultdict(list)
        for _, phrase, first in self._matches(batch):
            last = first + len(self.phrases[phrase]) - 1
            found[phrase].append((int(batch.tokens.starts[first]), int(batch.tokens.ends[last])))
        return found

    def _matches(self, batch: Batch) -> Iterator[tuple[int, int, int]]:
        """Each one's text, phrase and first token."""
        words, tokens = batch.words(FOLDING), batch.tokens
        candidates = list(map(self._starting_with, words))
        starts = np.flatnonzero(np.array(list(map(bool, candidates)), bool)[tokens.numbers])
        texts = tokens.offsets.searchsorted(starts, side="right") - 1
        numbers, offsets = tokens.numbers.tolist(), tokens.offsets.tolist()
        for start, text in zip(starts.tolist(), texts.tolist(), strict=True):
            for candidate in candidates[numbers[start]]:
                phrase = self.phrases[candidate]
                if start + len(phrase) <= offsets[text + 1] and all(
                    words[numbers[at]].startswith(word) if is_prefix else words[numbers[at]] == word
                    for at, (word, is_prefix) in enumerate(phrase[1:], start + 1)
                ):
                    yield text, candidate, start

    def _starting_with(self, word: str) -> list[int]:
        found = self._by_first_word.get((word, False), [])
        for length in self._prefix_lengths:
            if length <= len(word) and (more := self._by_first_word.get((word[:length], True))):
                found = found + more
        return found
