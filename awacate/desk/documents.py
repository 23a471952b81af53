"""Adds documents, from files and from a content system. One that is there already adds nothing."""

import hashlib
import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import attrs

from awacate.components import hooks
from awacate.corpus import Corpus, Document, scheme_of
from awacate.corpus.readers.desk import documents_where
from awacate.corpus.records.fields import simplified
from awacate.corpus.records.returned import ANSWER, MODELS_ANSWER, is_returned
from awacate.system.languages import identify
from awacate.system.training.labels import is_multi_label
from awacate.text.batch import batch_slices

from . import categories, decisions
from .categories import Categories
from .decisions import Decision, Giver
from .file import DeskFile, as_json, now, one, revise, settings
from .search import indexed_words

_AT_ONCE = 1000
"""Documents in one transaction, for which an editor's label may have to wait."""
_BY_ID = "SELECT number FROM documents WHERE CAST(id AS TEXT) = ?"
_SURROGATE = re.compile("[\ud800-\udfff]")


@attrs.frozen
class Prepared:
    """A document with all that is slow to work out, so that no transaction waits for that."""

    document: Document
    digest: bytes
    language: str
    words: str


def prepared(documents: Sequence[Document]) -> list[Prepared]:
    found = iter(identify([document for document in documents if not document.language]))
    words = indexed_words([document.content for document in documents])
    return [
        Prepared(document, digest_of(document), document.language or next(found), own)
        for document, own in zip(documents, words, strict=True)
    ]


def digest_of(document: Document) -> bytes:
    """The same after a spreadsheet has changed its line breaks, or put an apostrophe before it."""
    parts = (part.lstrip("'") for part in (document.title or "", document.text))
    return hashlib.blake2b(" ".join(" ".join(parts).split()).encode(), digest_size=16).digest()


def numbered(db: Connection, numbers: Iterable[int]) -> dict[int, Document]:
    return dict(documents_where(db.execute, f"number IN ({','.join(map(str, map(int, numbers)))})"))


def with_id(db: Connection, id: str | int) -> int | None:
    """The newest, as files may each have their own document 1."""
    found: int | None = one(db, f"{_BY_ID} ORDER BY number DESC", str(id))
    return found


def add_corpus(file: DeskFile, corpus: Corpus) -> Counter[str]:
    """Counts the documents that were `added`, `known` or `empty`, and those it has `labelled`."""
    counts, remaining = Counter[str](), iter(corpus)
    with file.writing() as db:
        if scheme := scheme_of(corpus):
            categories.load_vocabulary(db, scheme)
        labels = (_sound(label) for document in corpus for label in document.labels or ())
        category_of = categories.ensure(db, Categories(db), labels)
        if is_multi_label(corpus, "auto") and not settings.get(db, "multi_label"):
            settings.put(db, "multi_label", True)
            revise(db)
        known, multi_label = Categories(db), settings.get(db, "multi_label")
    with hooks.stage("Adding", len(corpus)) as advance:
        first = 1
        for part in corpus.parts:
            own = list(islice(remaining, part.documents))
            # Documents with no id have been given their positions, which mean nothing here.
            has_ids = "id" in part.fields or any(d.id != n for n, d in enumerate(own, first))
            first += len(own)
            used = {name for names in part.fields.values() for name in names}
            for span in batch_slices([document.length for document in own], _AT_ONCE):
                batch = [_as_kept(d, has_ids, used, category_of, multi_label) for d in own[span]]
                entries = prepared([document for document in batch if document.content.strip()])
                with file.writing() as db:
                    counts += _add(db, known, entries, _sound(Path(part.name).name))
                counts["empty"] += len(batch) - len(entries)
                advance(len(batch))
    return counts


def store(db: Connection, entry: Prepared, source: str | None) -> tuple[int, bool]:
    """Its number, and whether its text is new. A post replaces an earlier post with its id."""
    document = entry.document
    if document.id is None:
        same = one(db, "SELECT number FROM documents WHERE digest = ?", entry.digest)
    else:
        same = one(db, f"{_BY_ID} AND +digest = ?", str(document.id), entry.digest)
    if same:
        return same, False
    is_posted = "(SELECT source IS NULL FROM contents WHERE document = number)"
    number = (
        None
        if source or document.id is None
        else one(db, f"{_BY_ID} AND {is_posted}", str(document.id))
    )
    if number:
        (words,) = indexed_words([numbered(db, [number])[number].content])
        db.execute(
            "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", (number, words)
        )
        db.execute(
            "UPDATE documents SET digest = ?, language = ? WHERE number = ?",
            (entry.digest, entry.language, number),
        )
    else:
        number = one(db, "SELECT coalesce(max(number), 0) + 1 FROM documents")
        id = f"desk-{number}" if document.id is None else document.id
        draw = None if document.labelled_by == "review" else random.random()
        db.execute(
            "INSERT INTO documents (number, id, digest, language, draw) VALUES (?, ?, ?, ?, ?)",
            (number, id, entry.digest, entry.language, draw),
        )
    about = document.language, document.date and document.date.isoformat(), document.group
    db.execute(
        "REPLACE INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (number, now(), source, document.title, *about, as_json(document.fields), document.text),
    )
    db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, entry.words))
    return number, True


def _add(db: Connection, known: Categories, entries: list[Prepared], source: str) -> Counter[str]:
    counts, given = Counter[str](), []
    for entry in entries:
        number, is_new = store(db, entry, source)
        counts["added" if is_new else "known"] += 1
        labels, marked = entry.document.labels, entry.document.labelled_by
        by: Giver = "model" if marked == "model" else "person"
        if labels is not None and (is_new or _is_news(db, known, Decision(number, labels, by))):
            given.append(Decision(number, labels, by))
            if not marked:  # An ordinary document's label, unless it corrects a person's.
                sql = "UPDATE documents SET is_fair = 1 WHERE number = ? AND given_by != 'person'"
                db.execute(sql, [number])
    decisions.record(db, source, "import", given)
    return counts + Counter(labelled=len(given))


def _is_news(db: Connection, known: Categories, new: Decision) -> bool:
    """Labels that a document has had before must not undo a correction. Nor may a model's."""
    return not any(
        (by, new.given_by) == ("person", "model")
        or (by == new.given_by and set(map(known.current, labels)) == set(new.labels or ()))
        for labels, by in decisions.has_had(db, new.document)
    )


def _as_kept(
    document: Document, has_id: bool, used: set[str], category_of: dict[str, str], multi_label: bool
) -> Document:
    """Its fields are only those that the desk has no better place for."""
    of_a_sheet = (
        {ANSWER, simplified(MODELS_ANSWER), "runnersup"} if is_returned(document.fields) else set()
    )
    left_out = {"labelledby", *of_a_sheet}
    fields: dict[str, Any] = {
        str(name): value
        for name, value in document.fields.items()
        if name not in used
        and simplified(name) not in left_out
        and not (name in ("title", "text") and value is getattr(document, name))
    }
    is_answered = document.labels or (
        (multi_label or document.labelled_by) and document.labels == ()
    )
    labels = (
        [category_of[_sound(label)] for label in document.labels or ()] if is_answered else None
    )
    id = (
        document.id
        if not isinstance(document.id, int) or abs(document.id) < 2**53
        else str(document.id)
    )
    about = json.dumps([id, document.group, fields], ensure_ascii=False, default=str)
    id, group, fields = json.loads(_sound(about))
    return Document(
        _sound(document.text),
        labels,
        id if has_id else None,
        document.title and _sound(document.title),
        document.language,
        document.date,
        group,
        fields,
        document.labelled_by,
    )


def _sound(text: str) -> str:
    """JSON can hold half of a character, and SQLite cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
