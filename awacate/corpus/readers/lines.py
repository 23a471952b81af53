"""Plain text, one document a line."""

from collections.abc import Iterator

import attrs

from awacate.corpus.io.source import Source
from awacate.errors import NoLabelsError

from .base import Reader, Record


@attrs.frozen
class Lines(Reader, name="lines"):
    """One text a line. A blank line is a document too, so results line up with their input."""

    def records(self, source: Source) -> Iterator[Record]:
        for line in source.lines():
            if source.labelled:
                raise NoLabelsError(
                    f"{source.name}: these are plain lines, which have no labels. Give JSON Lines, "
                    "a table or a folder per label. If it is one, name it with `input_format=`."
                )
            yield {"text": line.removesuffix("\n")}
