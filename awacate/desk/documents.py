"""Stores documents, from files or from a content system. One that it has adds nothing."""

import hashlib
import random
import re
import unicodedata
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Literal

import attrs

from awacate.components.state import Fitted
from awacate.corpus import Contents, Document
from awacate.corpus.readers.desk import documents_where
from awacate.identifiers.pretrained import Pretrained
from awacate.system.languages import Identifier, languages_of
from awacate.text import TokenisedTexts

from .file import DeskError, as_json, column, now, one
from .search import indexed_words

_BY_ID = "SELECT number FROM documents WHERE CAST(id AS TEXT) = ?"
_IS_POSTED = "(SELECT source IS NULL FROM contents WHERE document = number)"
_MADE_UP_ID = re.compile(r"desk-\d+")
_COPIES_COMPARED, _NAMESAKES_COMPARED = 20, 5
_COMPARED, _ALIKE = 30_000, 0.9
"""Fewer characters than a spreadsheet keeps of a cell, and the share of words that must agree."""

Outcome = Literal["added", "known", "reworded"]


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


def with_id(db: Connection, id: str | int) -> int:
    """The posted one, if any. Files may each have their own document 1."""
    found = column(db, f"{_BY_ID} AND {_IS_POSTED}", str(id)) or column(db, _BY_ID, str(id))
    if not found:
        raise DeskError(f"no document has the id {id!r:.80}. Post it to /documents first.")
    if len(found) > 1:
        raise DeskError(f"several documents have the id {id!r:.80}. Label it at the desk.")
    return int(found[0])


def store(
    db: Connection, entries: Sequence[Prepared], source: str | None
) -> list[tuple[int, Outcome]]:
    """Each one's number. A post replaces an earlier text. A file does not, as it may be older."""
    stored, to_index = list[tuple[int, Outcome]](), dict[int, str]()
    for entry in entries:
        document = entry.document
        if number := _same(db, entry):
            stored.append((number, "known"))
            continue
        number = _other_version(db, document, is_posted=not source)
        if number and source:
            stored.append((number, "reworded"))
            continue
        if number:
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
        stored.append((number, "added"))
        to_index[number] = entry.words
    # Last, as FTS5 writes out its buffer whenever a trigger runs.
    db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", sorted(to_index.items()))
    return stored


def _same(db: Connection, entry: Prepared) -> int | None:
    """One with its text, and no other id. If that had no id of its own, it gets this one."""
    id = entry.document.id
    if id is not None and (number := one(db, f"{_BY_ID} AND digest = ?", str(id), entry.digest)):
        return int(number)
    sql = f"SELECT number, id FROM documents WHERE digest = ? LIMIT {_COPIES_COMPARED}"
    for number, other in db.execute(sql, [entry.digest]).fetchall():
        if id is None or _is_made_up(id) or _plain(id) == _plain(other):
            return int(number)
        if _is_made_up(other):
            db.execute("UPDATE documents SET id = ? WHERE number = ?", (id, number))
            return int(number)
    return None


def _is_made_up(id: str | int) -> bool:
    return bool(_MADE_UP_ID.fullmatch(str(id)))


def _plain(id: str | int) -> str:
    """Spreadsheets and frames make 7 of 007, 7.0 of 7, and '=a of =a."""
    return str(id).strip("' ").removesuffix(".0").lstrip("0")


def _other_version(db: Connection, document: Document, *, is_posted: bool) -> int | None:
    """Files may number their rows alike, so for theirs the texts must agree too."""
    if document.id is None:
        return None
    if is_posted and (number := one(db, f"{_BY_ID} AND {_IS_POSTED}", str(document.id))):
        return int(number)
    sql = f"{_BY_ID} ORDER BY number DESC LIMIT {_NAMESAKES_COMPARED}"
    if not (numbers := column(db, sql, str(document.id))):
        return None
    return next((n for n, own in numbered(db, numbers).items() if _are_alike(own, document)), None)


def _are_alike(*pair: Document) -> bool:
    texts = sorted((own.content[:_COMPARED] for own in pair), key=len)
    if len(texts[0]) < _ALIKE**2 * len(texts[1]):  # Far quicker than the words.
        return False
    ours, theirs = (
        {*re.findall(r"\w+", unicodedata.normalize("NFKC", t).casefold())} for t in texts
    )
    return len(ours & theirs) > _ALIKE * len(ours | theirs)


def _insert(db: Connection, entry: Prepared) -> int:
    number: int = one(db, "SELECT coalesce(max(number), 0) + 1 FROM documents")
    # Another desk's would clash with those that this one makes up.
    id = f"desk-{number}" if (id := entry.document.id) is None or _is_made_up(id) else id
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
