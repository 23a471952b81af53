"""The opening of a text, where a headline and a first sentence say what it is about."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import attrs
import numpy as np

from awacate.components.component import State
from awacate.components.options import option
from awacate.components.state import prepare
from awacate.text import Batch, Terms

from .base import Block, DocumentProcessor
from .words import Words


@attrs.frozen
class Lead(DocumentProcessor, name="lead"):
    """Another processor's blocks, for only the first words of each text."""

    calls_terms: ClassVar[bool] = False

    words: int = option(
        16, "How many words. Two clusters of a script without spaces are one.", minimum=1
    )
    of: DocumentProcessor = option(Words(), "The processor.")

    @property
    def uses_language(self) -> bool:
        return self.of.uses_language

    def fit(self, batches: Iterable[Batch]) -> State:
        return self.of.fit(batches)

    def prepare(self, state: State) -> Any:
        return prepare(self.of, state)

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        openings = self._openings(batch)
        return [
            attrs.evolve(block, name=f"lead {block.name}", tokens=block.tokens or openings.tokens)
            if isinstance(block, Terms)
            else attrs.evolve(block, name=f"lead {block.name}")
            for block in self.of.blocks(openings, state)
        ]

    def _openings(self, batch: Batch) -> Batch:
        tokens = batch.tokens
        halves = np.zeros(len(tokens.joined) + 1, np.int64)
        np.add.accumulate(2 - tokens.joined, out=halves[1:])
        wanted = halves[tokens.offsets[:-1]] + 2 * self.words
        stops = np.minimum(halves.searchsorted(wanted), tokens.offsets[1:])
        has_words, lengths = stops > tokens.offsets[:-1], np.zeros(len(stops), np.int64)
        lengths[has_words] = tokens.ends[stops[has_words] - 1]
        return batch.openings(lengths)
