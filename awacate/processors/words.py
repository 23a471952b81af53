"""The bag of words."""

from collections.abc import Sequence

import attrs

from awacate.components.component import State, shortcut
from awacate.text import Batch
from awacate.text.keys import Keys

from .base import Block, WordProcessor


@attrs.frozen
class Words(WordProcessor, name="words"):
    """Each word is a term. In scripts without spaces, so is each pair of characters."""

    def terms(self, word: str, language: str) -> Sequence[str]:
        return [word]

    @shortcut("terms")
    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        folding = self.folding(batch.language)
        return [self.word_block(batch, folding, Keys.one_each(batch.word_keys(folding)))]
