"""The two ways to read: a labelled corpus whole, or texts to classify as a stream."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter, length_hint
from os import PathLike
from typing import Any

from awacate.components import hooks
from awacate.components.errors import AwacateError, CorpusError

from .batches import batches, live_batches
from .document import Document
from .formats import reader_for
from .options import ReadOptions
from .reader import Record
from .records import DocumentMaker, as_dicts
from .source import STANDARD_INPUT, Location, Source

_Placed = tuple[Record, int | None]
"""A record and the line that it starts on."""


def read_corpus(*sources: Location, **options: Any) -> list[Document]:
    """The labelled documents of files, folders or `-`. The options are those of `ReadOptions`."""
    if not sources:
        raise CorpusError("there is no corpus to read. Give a file, a folder or '-'.")
    documents: list[Document] = []
    for source in _sources(sources, ReadOptions.from_keywords(options), labelled=True):
        with _collector_paused():
            placed = list(_records(source))
            if not placed:
                raise CorpusError(
                    f"{source.name} has no documents. Check that it is the right one."
                )
            documents += _documents(source, _maker(source), placed, 0, len(documents))
    if not options.get("label_separator"):
        _notice_joined_labels(documents)
    return documents


def stream_documents(
    sources: Iterable[Location], options: ReadOptions | None = None
) -> Iterator[list[Document]]:
    """Documents to classify, in lists, in memory that does not grow with the input."""
    if isinstance(sources, str | PathLike):
        sources = [sources]
    total = 0
    for source in _sources(list(sources), options or ReadOptions(), labelled=False):
        maker, done = _maker(source), 0
        for placed in (live_batches if source.live else batches)(_records(source), _size):
            yield _documents(source, maker, placed, done, total + done)
            done += len(placed)
        total += done


def _sources(locations: Sequence[Location], options: ReadOptions, labelled: bool) -> list[Source]:
    """All of them at once, so that a mistyped path is refused before any work is done."""
    if locations.count(STANDARD_INPUT) > 1:
        raise CorpusError("standard input can be read only once. Give '-' one time.")
    return [Source.at(location, options, labelled=labelled) for location in locations]


def _records(source: Source) -> Iterator[_Placed]:
    reader = reader_for(source)
    try:
        for record in reader.records(source):
            yield record, source.line
    except AwacateError:
        raise
    except ValueError as error:
        raise source.error(f"{reader.title} cannot read this: {error}") from error


def _maker(source: Source) -> DocumentMaker:
    labelled = source.labelled
    return DocumentMaker(source.name, source.options, needs_labels=labelled, checks_labels=labelled)


def _documents(
    source: Source, maker: DocumentMaker, placed: list[_Placed], in_source: int, in_all: int
) -> list[Document]:
    """`in_source` and `in_all` count the documents that came before these."""

    def locate(index: int) -> str:
        line = placed[index][1]
        return f"{source.name}, " + (f"line {line}" if line else f"record {in_source + index + 1}")

    records = as_dicts(list(map(itemgetter(0), placed)), locate)
    return maker.make(records, locate, range(in_all + 1, in_all + len(placed) + 1))


def _size(placed: _Placed) -> int:
    try:
        return sum(map(length_hint, placed[0].values()))
    except (AttributeError, TypeError):  # Not a record, which is reported with its line.
        return 0


def _notice_joined_labels(documents: list[Document]) -> None:
    labels = {label for own in {document.labels for document in documents} for label in own or ()}
    for separator in ";|,":
        for label in sorted(label for label in labels if separator in label):
            if labels.issuperset(map(str.strip, label.split(separator))):
                hooks.notice(
                    f"{label!r} is read as one label. If it is several, add "
                    f"--label-separator '{separator}'."
                )
                return


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes no cycles, and searching its many new objects for some doubles its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
