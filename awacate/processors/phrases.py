"""Runs of words."""

from collections.abc import Sequence
from typing import ClassVar

import attrs

from awacate.components.component import State
from awacate.components.options import option
from awacate.text import Batch, Terms
from awacate.text.keys import run_keys

from .base import Block, WordProcessor


@attrs.frozen
class Phrases(WordProcessor, name="phrases"):
    """Each run of consecutive words is a term."""

    calls_terms: ClassVar[bool] = False

    sizes: tuple[int, int] = option(
        (2, 2), "The fewest and the most words in a phrase.", minimum=1, maximum=8, ascending=True
    )
    min_documents: int = option(2, "Learn only phrases found in this many documents.", minimum=1)

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        word_keys = batch.word_keys(self.folding(batch.language))
        runs = run_keys(word_keys, batch.tokens, *self.sizes, joined_only=False)
        return [Terms("phrases", of_tokens=runs, min_documents=self.min_documents)]
