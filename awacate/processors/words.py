"""The bag of words."""

from collections.abc import Sequence

import attrs

from awacate.components.component import State
from awacate.text import Batch
from awacate.text.keys import Keys

from .base import Block, WordProcessor


@attrs.frozen
class Words(WordProcessor, name="words"):
    """Each word is a term. In scripts without spaces, so is each pair of characters."""

    @property
    def uses_language(self) -> bool:
        return self.overrides(Words, "terms")

    def terms(self, word: str, language: str) -> Sequence[str]:
        return [word]

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        if self.overrides(Words, "terms"):
            return super().process(batch, state)
        folding = self.folding(batch.language)
        return [self.word_block(batch, folding, Keys.one_each(batch.word_keys(folding)))]
