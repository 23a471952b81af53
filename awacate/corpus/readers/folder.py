"""A folder of files."""

import io
import os
from collections.abc import Iterator
from functools import partial
from operator import itemgetter

import attrs

from awacate.corpus.document import Document
from awacate.corpus.io.source import Source, unreadable

from .base import Reader
from .members import Member, documents_in, is_clutter
from .names import as_text


@attrs.frozen
class Folder(Reader, name="folder"):
    """Text, HTML, XML and JSON files. A file's label is the first folder of its path."""

    def records(self, source: Source) -> Iterator[Document]:
        if source.path is None or not source.path.is_dir():
            raise source.error("this is not a folder. Leave out `input_format=`.")
        try:
            yield from documents_in(_files(str(source.path), "", frozenset()), source)
        except OSError as error:
            raise unreadable(error.filename or source.name, error) from None


def _files(folder: str, prefix: str, parents: frozenset[str]) -> Iterator[Member]:
    """In the same order on every system."""
    real = os.path.realpath(folder)
    if real in parents:  # A link back up.
        return
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not is_clutter(entry.name)]
    # Only the names at the top are labels, and worth a notice.
    names = as_text([os.fsencode(entry.name) for entry in entries], folder, tell=not prefix)
    for own, entry in sorted(zip(names, entries, strict=True), key=itemgetter(0)):
        name = prefix + own
        if entry.is_dir():
            yield from _files(entry.path, f"{name}/", parents | {real})
        elif entry.is_file() or not os.path.exists(entry):  # noqa: PTH110
            # A broken link is reported when it is read. A Path would cost as much as the reading.
            yield Member(name, partial(io.FileIO, entry.path))
