"""Metadata as features."""

from collections.abc import Sequence
from typing import ClassVar

import attrs

from awacate.components.component import State
from awacate.components.options import option
from awacate.corpus import label_key
from awacate.errors import ConfigError
from awacate.text import Batch, Terms

from .base import Block, DocumentProcessor


@attrs.frozen
class Fields(DocumentProcessor, name="fields"):
    """Each value of a named field, such as the source or the author, is a term.

    Case and spacing do not matter, and a list gives a term for each item. Each field is a block.
    """

    calls_terms: ClassVar[bool] = False

    names: tuple[str, ...] = option(("source",), "The fields.")

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not self.names:
            raise ConfigError('the processor fields needs names, as in names = ["source"].')

    @property
    def uses_language(self) -> bool:
        return False

    @property
    def document_fields(self) -> Sequence[str]:
        return self.names

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        return [
            Terms(name, of_documents=[[*map(label_key, d.values(name))] for d in batch.documents])
            for name in self.names
        ]
