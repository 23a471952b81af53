"""Stores documents, from files or from a content system. One that it has adds nothing."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Any

import attrs

from awacate.components.state import Fitted
from awacate.corpus import Contents, Document
from awacate.corpus.readers.desk import documents_where
from awacate.identifiers.pretrained import Pretrained
from awacate.system.languages import Identifier, languages_of
from awacate.text import TokenisedTexts

from .file import as_json, now, one
from .search import indexed_words

_BY_ID = "SELECT number FROM documents WHERE CAST(id AS TEXT) = ?"
_IS_POSTED = "(SELECT source IS NULL FROM contents WHERE document = number)"


@attrs.frozen
class Prepared:
    """A document with all that is slow to work out, so that no transaction waits for that."""

    document: Document
    digest: bytes
    language: str
    words: str


def prepared(documents: Sequence[Document], identifier: Identifier | None) -> list[Prepared]:
    texts = TokenisedTexts(Contents(documents))
    languages = languages_of(identifier or Fitted(Pretrained(), {}), documents, texts)
    words = indexed_words([document.content for document in documents])
    return list(map(Prepared, documents, map(digest_of, documents), languages, words))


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


def store(
    db: Connection, entries: Sequence[Prepared], source: str | None
) -> list[tuple[int, bool]]:
    """Each one's number, and whether its text is new. A post replaces one with its id."""
    stored, to_index = [], dict[int, str]()
    for entry in entries:
        document, id = entry.document, entry.document.id
        if same := _same(db, entry):
            stored.append((same, False))
            continue
        if (
            not source
            and id is not None
            and (number := one(db, f"{_BY_ID} AND {_IS_POSTED}", str(id)))
        ):
            _renew(db, number, entry, is_indexed=number not in to_index)
        else:
            number = _insert(db, entry)
        about = document.language, document.date and document.date.isoformat(), document.group
        db.execute(
            "REPLACE INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                number,
                now(),
                source,
                document.title,
                *about,
                as_json(document.fields),
                document.text,
            ),
        )
        stored.append((number, True))
        to_index[number] = entry.words
    # Last, as FTS5 writes out its buffer whenever a trigger runs.
    db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", sorted(to_index.items()))
    return stored


def _same(db: Connection, entry: Prepared) -> Any:
    if (id := entry.document.id) is None:
        return one(db, "SELECT number FROM documents WHERE digest = ?", entry.digest)
    return one(db, f"{_BY_ID} AND digest = ?", str(id), entry.digest)


def _insert(db: Connection, entry: Prepared) -> int:
    number: int = one(db, "SELECT coalesce(max(number), 0) + 1 FROM documents")
    id = f"desk-{number}" if entry.document.id is None else entry.document.id
    draw = None if entry.document.labelled_by == "review" else random.random()
    db.execute(
        "INSERT INTO documents (number, id, digest, language, draw) VALUES (?, ?, ?, ?, ?)",
        (number, id, entry.digest, entry.language, draw),
    )
    return number


def _renew(db: Connection, number: int, entry: Prepared, *, is_indexed: bool) -> None:
    if is_indexed:
        (words,) = indexed_words([numbered(db, [number])[number].content])
        db.execute(
            "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", (number, words)
        )
    db.execute(
        "UPDATE documents SET digest = ?, language = ? WHERE number = ?",
        (entry.digest, entry.language, number),
    )
