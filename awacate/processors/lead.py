"""The opening of a text, where a headline and a first sentence say what it is about."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import attrs

from awacate.components.component import State, shortcut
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

    @shortcut("process")
    def blocks(self, batch: Batch, state: State) -> Sequence[Block]:
        return self.process(batch, state)  # They have been checked already.

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        openings = batch.openings(self.words)
        return [
            attrs.evolve(block, name=f"lead {block.name}", tokens=block.tokens or openings.tokens)
            if isinstance(block, Terms)
            else attrs.evolve(block, name=f"lead {block.name}")
            for block in self.of.blocks(openings, state)
        ]
