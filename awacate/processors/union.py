"""Several processors side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import ClassVar

import attrs

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.components.state import prepare
from awacate.errors import ConfigError
from awacate.text import Batch

from .base import Block, DocumentProcessor
from .char_ngrams import CharNgrams
from .phrases import Phrases
from .words import Words


@attrs.frozen
class Union(DocumentProcessor, name="union"):
    """The blocks of several processors. Each is selected and weighted by itself."""

    calls_terms: ClassVar[bool] = False

    parts: tuple[DocumentProcessor, ...] = option(
        (Words(), Phrases(), CharNgrams()), "The processors."
    )
    scales: tuple[float, ...] = option(
        (), "A factor for each part. Any that are left out are 1.", above=0
    )

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not self.parts or len(self.scales) > len(self.parts):
            raise ConfigError("a union needs parts, and no more scales than parts.")

    @property
    def uses_language(self) -> bool:
        return any(part.uses_language for part in self.parts)

    def fit(self, batches: Iterable[Batch]) -> State:
        return {"parts": [part.fit(batches) for part in self.parts]}

    def prepare(self, state: State) -> State:
        return state | {"parts": list(map(prepare, self.parts, state["parts"]))}

    @shortcut("process")
    def blocks(self, batch: Batch, state: State) -> Sequence[Block]:
        return self.process(batch, state)  # They have been checked already.

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        blocks: list[Block] = []
        times = Counter[str]()
        for number, part in enumerate(self.parts):
            scale = self.scales[number] if number < len(self.scales) else 1.0
            for block in part.blocks(batch, state["parts"][number]):
                times[block.name] += 1
                if scale != 1 or times[block.name] > 1:
                    name = block.name + "+" * (times[block.name] - 1)
                    block = attrs.evolve(block, name=name, scale=block.scale * scale)
                blocks.append(block)
        return blocks
