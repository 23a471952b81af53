"""The two ways to read: a labelled corpus whole, or texts to classify as a stream."""

import gc
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from itertools import count
from operator import itemgetter, length_hint
from os import PathLike
from time import monotonic
from typing import Any

import attrs

from awacate.components import hooks
from awacate.errors import AwacateError, CorpusError, few
from awacate.runtime.memory import given_budget, using_memory
from awacate.runtime.spill import SpillFile, is_short

from .document import Document, History
from .io.batches import batches, live_batches
from .io.source import STANDARD_INPUT, Location, Source
from .joined_labels import split_joined
from .label_map import read_label_map, relabelled
from .merging import merged
from .objects import as_documents
from .options import ReadOptions
from .readers.base import Record
from .readers.formats import reader_for
from .records.exports import paragraphs_of
from .records.labels import LabelNames
from .records.maker import DocumentMaker, as_dicts
from .records.returned import to_labeller
from .records.values import label_key
from .stored import StoredDocument
from .taxonomy.reading import read_scheme
from .taxonomy.respelling import labels_in, respell
from .taxonomy.scheme import Scheme

_STORED_AT_ONCE = 1000
_SAMPLED = 64
_SECONDS_OF_GARBAGE = 0.05
"""The collector is paused, but a reader may leave reference cycles, as python-docx does."""
_UNPACKED_SIZE = 12
"""How many times its own size a packed file may take as Python objects."""
_Placed = tuple[Record | Document, int | None]
"""A record and the line that it starts on."""


@attrs.frozen
class Part:
    """What was understood of one source."""

    name: str
    format: str
    documents: int
    fields: dict[str, list[str]]
    """The fields that were read, by role."""


class Corpus(list[Document]):
    """A list of documents that knows how it was read."""

    parts: Sequence[Part] = ()


def read_corpus(
    *sources: Any,
    label_map: Any = None,
    vocabulary: Location | None = None,
    hierarchy_separator: str | None = None,
    labelled: bool = True,
    **options: Any,
) -> Corpus:
    """The documents of files, folders, `-`, frames or lists. The options are `ReadOptions`'.

    The labels' names and parents, from `vocabulary` and `hierarchy_separator`, go with them.
    """
    if not sources:
        raise CorpusError("there is no corpus to read. Give a file, a folder or '-'.")
    corpus, reading, parts = Corpus(), ReadOptions.from_keywords(options), []
    label_map = None if label_map is None else read_label_map(label_map)
    paths = [given for given in sources if not _holds_documents(given)]
    opened = iter(_sources(paths, reading, labelled))
    names, spill = LabelNames(), None
    names.keeps_codes = vocabulary is not None
    with _collector_paused(), using_memory():
        scheme = read_scheme(vocabulary, hierarchy_separator)
        for given in sources:
            before = len(corpus)
            if _holds_documents(given):
                corpus += map(copy, as_documents(given, options=reading))
                parts.append(Part(type(given).__name__, "python", len(corpus) - before, {}))
                continue
            source = next(opened)
            source.label_names = names
            # One batch is the fastest, if memory allows.
            is_unknown = source.is_folder or source.url or given_budget()
            fits = not is_unknown and not is_short(_UNPACKED_SIZE * source.size())
            for documents in documents_of(source, labelled, before, whole=True, at_once=fits):
                if not spill and is_short(0):
                    spill = SpillFile()
                    for start in range(0, len(corpus), _STORED_AT_ONCE):
                        some = slice(start, start + _STORED_AT_ONCE)
                        corpus[some] = StoredDocument.of(corpus[some], spill)
                corpus += StoredDocument.of(documents, spill) if spill else documents
            if source.export and source.export.document and labelled:
                corpus[before:] = merged(corpus[before:], source.export)
            parts.append(Part(source.name, source.format, len(corpus) - before, source.roles))
            # One side of a split may well be missing from some of a corpus's files.
            if len(corpus) == before and (len(sources) == 1 or source.format != "reuters"):
                raise CorpusError(
                    f"{source.name} has no documents. Check that it is the right one."
                )
    corpus.parts = parts
    _mark(corpus, reading.labelled_by, names, scheme)
    if not reading.label_separator:
        listed = scheme.find(labels_in(corpus))[0] if scheme else ()
        split_joined(corpus, (), [*(label_map or ()), *listed], hierarchy_separator)
    if label_map is not None:
        known = set(map(label_key, labels_in(corpus)))
        if unused := [old for old in label_map if old not in known]:
            hooks.notice(f"The label map names {few(unused)}, which no document has.")
        relabelled(corpus, label_map, in_place=True)
    if scheme:
        respell(corpus, scheme)
    return corpus


def stream_documents(
    sources: Iterable[Location], options: ReadOptions | None = None, *, needs_ids: bool = False
) -> Iterator[list[Document]]:
    """Documents to classify, in lists, in memory that does not grow with the input."""
    if isinstance(sources, str | PathLike):
        sources = [sources]
    total = 0
    for source in _sources(list(sources), options or ReadOptions(), labelled=False):
        coming = documents_of(source, False, None if needs_ids else total)
        while documents := _next(coming):
            total += len(documents)
            yield documents


def documents_of(
    source: Source,
    needs_labels: bool,
    before: int | None = 0,
    *,
    whole: bool = False,
    at_once: bool = False,
) -> Iterator[list[Document]]:
    """One source's documents, in lists or `at_once`. Missing ids go on from `before`, and
    are refused if that is `None`.

    One that is labelled or wanted `whole` is read to its end first, so that its fields and the
    order of day and month do not depend on where the lists are cut.
    """
    maker = DocumentMaker(
        source.name,
        source.options,
        source.label_names,
        needs_labels=needs_labels,
        checks_labels=source.labelled,
    )
    records, done = _records(source), 0
    lists: Iterable[list[_Placed]]
    if at_once:
        lists = [list(records)]
    elif whole or source.labelled:
        lists = _surveyed(batches(records, _sizes()), maker)
    else:
        lists = (live_batches if source.live else batches)(records, _sizes())
    for placed in lists:
        found = list(map(itemgetter(0), placed))
        if all(isinstance(record, Document) for record in found):
            yield found
            continue

        def locate(index: int, placed: list[_Placed] = placed, done: int = done) -> str:
            line = placed[index][1]
            return f"{source.name}, " + (f"line {line}" if line else f"record {done + index + 1}")

        first = (before or 0) + done + 1
        numbers = None if before is None else range(first, first + len(placed))
        documents = maker.make(as_dicts(found, locate), locate, numbers)
        done += len(placed)
        if export := maker.roles.export:
            source.format = export.name
            if export.document:
                source.outermost.export = export
        if not source.outermost.roles:
            place = {"table" if source.format == "database" else "record": [str(source.record)]}
            source.outermost.roles = maker.roles.in_use() | (place if source.record else {})
        yield documents


def _mark(
    corpus: Corpus, labelled_by: str | None, names: LabelNames, scheme: Scheme | None
) -> None:
    """Note each later document's source, what is known of its labels, and who gave them."""

    @cache
    def history(old: History, source: int) -> History:
        return attrs.evolve(
            old, source=source, label_names=names or old.label_names, scheme=scheme or old.scheme
        )

    start = 0
    for source, part in enumerate(corpus.parts):
        for document in corpus[start : start + part.documents] if source or names or scheme else ():
            document.history = history(document.history, source)
        start += part.documents
    for document in corpus if labelled_by else ():
        document.labelled_by = to_labeller(labelled_by)


def _surveyed(lists: Iterator[list[_Placed]], maker: DocumentMaker) -> Iterator[list[_Placed]]:
    """The same lists, once `maker` has seen them all. They wait on disk if memory is short."""
    held, spilled, spill = deque[list[_Placed]](), [], None
    for placed in lists:
        if not held and all(isinstance(record, Document) for record, _ in placed):
            yield placed
            continue
        maker.survey(
            [
                r if type(r) is dict else dict(r)
                for r, _ in placed
                if type(r) is dict or isinstance(r, Mapping)
            ]
        )
        if spill or (held and is_short(0)):
            spill, data = spill or SpillFile(), pickle.dumps(placed)
            spilled.append((spill.append(data), len(data)))
        else:
            held.append(placed)
    while held:
        yield held.popleft()
    for start, size in spilled:
        assert spill
        spill.read_into(start, buffer := bytearray(size))
        yield pickle.loads(buffer)


def _next(coming: Iterator[list[Document]]) -> list[Document]:
    with _collector_paused():
        return next(coming, [])


def _holds_documents(given: Any) -> bool:
    return hasattr(given, "columns") or (
        isinstance(given, Iterable) and not isinstance(given, str | bytes)
    )


def _sources(locations: Sequence[Location], options: ReadOptions, labelled: bool) -> list[Source]:
    """All of them at once, so that a mistyped path is refused before any work is done."""
    if locations.count(STANDARD_INPUT) > 1:
        raise CorpusError("standard input can be read only once. Give '-' one time.")
    return [Source.at(location, options, labelled=labelled) for location in locations]


def _records(source: Source) -> Iterator[_Placed]:
    reader = reader_for(source)
    source.format = str(reader.component_name)
    due = monotonic() + _SECONDS_OF_GARBAGE
    try:
        for record in reader.records(source):
            if type(record) is dict and "paragraphs" in record:
                yield from ((own, source.line) for own in paragraphs_of(record))
            else:
                yield record, source.line
            if monotonic() > due:
                gc.collect(0)
                due = monotonic() + _SECONDS_OF_GARBAGE
    except AwacateError:
        raise
    except ValueError as error:
        raise source.error(f"{reader.component_title} cannot read this: {error}") from error


def _sizes() -> Callable[[_Placed], int]:
    """Gives each record's size. What is nested in them is slow to measure, so that is sampled."""
    numbers, nested = count(), 0

    def size(placed: _Placed) -> int:
        nonlocal nested
        record = placed[0]
        if type(record) is not dict:
            return len(record.text if isinstance(record, Document) else repr(record))
        if not next(numbers) % _SAMPLED:
            nested = sum(len(repr(v)) for v in record.values() if isinstance(v, dict | list))
        return nested + sum(map(length_hint, record.values()))

    return size


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Its passes over all that has been read would double the time of reading."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
