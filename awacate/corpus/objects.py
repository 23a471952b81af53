"""Documents from Python's own objects, with the checks that files get."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import lru_cache
from operator import attrgetter
from os import PathLike
from typing import Any

import attrs

from awacate.errors import CorpusError, counted

from .document import Document
from .joined_labels import split_joined
from .limits import MOST_DOCUMENT_BYTES, too_large
from .options import ReadOptions
from .readers.base import Record
from .records.dates import to_date
from .records.labels import LabelNames, to_labels
from .records.maker import DocumentMaker
from .records.returned import to_labeller
from .records.values import is_missing, to_language, to_text, to_title

_NO_OPTIONS = ReadOptions()


def as_documents(
    items: Iterable[str | Document | Record],
    labels: Iterable[Any] | None = None,
    *,
    options: ReadOptions = _NO_OPTIONS,
) -> list[Document]:
    """Documents from texts, documents, records or a frame. `labels` replace their own."""
    listed = items if type(items) is list else _listed(items)
    documents, records = [], {}
    for number, item in enumerate(listed, 1):
        if isinstance(item, str):
            documents.append(Document(str(item), None, number))
        elif isinstance(item, Document):
            documents.append(
                item if labels is None and _is_sound(item) else _checked_copy(item, number)
            )
        elif is_missing(item) and listed is not items:  # An empty cell of a frame's column.
            documents.append(Document("", None, number))
        elif isinstance(item, Mapping):
            documents.append(Document(""))
            records[number] = dict(item)
        else:
            raise CorpusError(
                f"item {number} is {item!r:.60}, but must be a string, a Document or a dict."
            )
    if records:
        numbers = list(records)
        maker = DocumentMaker(
            "the records", options, LabelNames(), needs_labels=False, checks_labels=labels is None
        )
        made = maker.make(list(records.values()), lambda at: f"item {numbers[at]}", numbers)
        for number, document in zip(numbers, made, strict=True):
            documents[number - 1] = document
    if max(map(attrgetter("length"), documents), default=0) > MOST_DOCUMENT_BYTES:
        raise too_large("the texts")
    if labels is not None:
        _label(documents, labels)
    if options is _NO_OPTIONS and (records or labels is not None):  # `read_corpus` does its own.
        split_joined(documents if labels is not None else made)
    return documents


def _listed(items: Any) -> list[Any]:
    if isinstance(items, str | PathLike):
        raise CorpusError(
            f"expected a list of documents, not {items!r:.60}. Put one text in a list, and read "
            "a file or folder with read_corpus(path)."
        )
    if hasattr(items, "columns"):  # Iterating over a frame would give its columns.
        return list(items.to_dicts() if hasattr(items, "to_dicts") else items.to_dict("records"))
    if not _is_collection(items):
        raise CorpusError(f"expected a list of documents, not {items!r:.60}. Put it in a list.")
    return list(items)


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_sound(document: Document) -> bool:
    """Whether it is as a reader would have made it, and so needs no copy."""
    try:
        return (
            (type(document) is not Document or type(document.text) is str)
            and document.id is not None
            and (document.title is None or type(document.title) is str)
            and (document.date is None or document.date.tzinfo is not None)
            and document.labelled_by in (None, "model", "review")
            and _is_normal(document.labels, document.language)
        )
    except (AttributeError, TypeError, ValueError):
        return False


@lru_cache(maxsize=4096)
def _is_normal(labels: tuple[str, ...] | None, language: str | None) -> bool:
    return to_labels(labels) == labels and to_language(language) == language


def _checked_copy(document: Document, number: int) -> Document:
    try:
        return attrs.evolve(
            copy(document),
            text=to_text(document.text),
            labels=to_labels(document.labels),
            id=number if document.id is None else document.id,
            title=to_title(document.title),
            language=to_language(document.language),
            date=to_date(document.date),
            labelled_by=to_labeller(document.labelled_by),
        )
    except ValueError as error:
        raise CorpusError(f"item {number}: {error}") from None


def _label(documents: list[Document], labels: Iterable[Any]) -> None:
    if not _is_collection(labels) or hasattr(labels, "columns"):
        raise CorpusError(f"labels must be a list with one entry a document, not {labels!r:.60}.")
    listed = list(labels)
    if len(listed) != len(documents):
        raise CorpusError(
            f"got {counted(len(documents), 'document')} but {counted(len(listed), 'label')}. "
            "Give one label, or one list of labels, for each document."
        )
    for number, (document, label) in enumerate(zip(documents, listed, strict=True), 1):
        try:
            document.labels = to_labels(label)
        except ValueError as error:
            raise CorpusError(f"item {number}: cannot read the label: {error}") from None
