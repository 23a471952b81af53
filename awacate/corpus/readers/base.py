"""The interface of a file format."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import attrs

from awacate.components.component import Component
from awacate.corpus.document import Document
from awacate.corpus.io.source import Source

Record = Mapping[str, Any]
"""One document as its file has it: field names and plain values."""


@attrs.frozen
class Reader(Component, kind="reader"):
    """Turns a source into records. The framework finds their fields and checks their values.

    A reader named `x` reads the files that end in `.x`:

        @attrs.frozen
        class Pairs(Reader, name="pairs"):
            def records(self, source):
                for line in source.lines():
                    label, text = line.split("=", 1)
                    yield {"label": label, "text": text}
    """

    suffixes: ClassVar[tuple[str, ...]] = ()
    """Other endings of this format's files, in lower case and with the dot."""

    @abstractmethod
    def records(self, source: Source) -> Iterable[Record | Document]:
        """Yield one record a document. A `ValueError` is reported with the file and line."""

    def recognises(self, source: Source) -> bool:
        """Does `source.head` look like this format? Asked when the name does not tell."""
        return False
