"""Plain text, one document a line."""

from collections.abc import Iterator

import attrs

from awacate.components.errors import NoLabelsError

from .reader import Reader, Record
from .source import Source


@attrs.frozen
class Lines(Reader, name="lines"):
    """One text a line. A blank line is a document too, so results line up with their input."""

    def records(self, source: Source) -> Iterator[Record]:
        for line in source.lines():
            if source.labelled:
                raise NoLabelsError(
                    f"{source.name}: these are plain lines, which have no labels. Give JSON Lines, "
                    "a table or a folder per label. If it is one, name it with --input-format."
                )
            yield {"text": line.removesuffix("\n")}
