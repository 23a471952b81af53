"""The documents of a desk, each with the labels that stand."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import Any

import attrs
import msgspec

from awacate.corpus.databases import opened
from awacate.corpus.document import Document, History
from awacate.corpus.io.source import Source
from awacate.corpus.records.returned import to_labeller
from awacate.corpus.taxonomy.concept import Concept
from awacate.corpus.taxonomy.scheme import Scheme

from .base import Reader

APPLICATION_ID, FORMAT = int.from_bytes(b"Awac"), 1
"""SQLite keeps both in the file's header."""
FROM_A_LATER_RELEASE = "this desk is from a later release of Awacate. Upgrade to open it."

Query = Callable[[str], Iterable[Any]]
"""Gives the rows of some SQL."""


@attrs.frozen
class DeskReader(Reader, name="desk"):
    """The file of `awacate desk`, also while it is open."""

    def records(self, source: Source) -> Iterator[Document]:
        if not self.recognises(source):
            raise source.error("this is not a desk. Name its format with `input_format=`.")
        with opened(source) as database:

            def query(sql: str) -> Iterable[Any]:
                return database.select(sql)[1]

            if next(iter(query("PRAGMA user_version")))[0] > FORMAT:
                raise source.error(FROM_A_LATER_RELEASE)
            for _, document in documents_where(query, "1 ORDER BY number", history_in(query)):
                own = {"title": document.title, "text": document.text}
                document.fields = own | dict(document.fields)
                yield document

    def recognises(self, source: Source) -> bool:
        return is_desk(source.start)


def is_desk(start: bytes) -> bool:
    return start.startswith(b"SQLite format 3\0") and start[68:72] == APPLICATION_ID.to_bytes(4)


def documents_where(
    query: Query, condition: str, history: History | None = None
) -> Iterator[tuple[int, Document]]:
    """Each with its number."""
    history, decode = history or History(), msgspec.json.decode
    as_labels = cache(lambda labels: labels and tuple(decode(labels)))
    for number, id, title, text, labels, language, date, group, fields, who in query(
        f"SELECT * FROM corpus WHERE {condition}"
    ):
        date = date and datetime.fromisoformat(date)
        about = id, title, language, date, group, decode(fields), who and to_labeller(who)
        yield number, Document(text, as_labels(labels), *about, history)


def history_in(query: Query) -> History:
    """What the desk knows of its labels: their former names, and their vocabulary."""
    rows = list(query("SELECT label, key, concept, merged_into FROM categories ORDER BY number"))
    former = {key: merged_into for _, key, _, merged_into in rows if merged_into}
    settings = {name: json.loads(value) for name, value in query("SELECT * FROM settings")}
    current = [(label, concept) for label, _, concept, merged_into in rows if not merged_into]
    concepts = []
    if any(concept for _, concept in current):
        decode = msgspec.json.Decoder(Concept).decode
        concepts = [decode(own) if own else Concept(label) for label, own in current]
    separator = settings.get("hierarchy_separator")
    scheme = Scheme(concepts, separator, "the desk") if concepts or separator else None
    return History(former or None, scheme=scheme)
