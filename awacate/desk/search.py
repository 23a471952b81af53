"""Finds documents by their words, labels and state."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from sqlite3 import Connection
from typing import Any, Literal

import attrs
import numpy as np

from awacate.text import Batch
from awacate.text.phrase_search import FOLDING, PhraseSearch

from .file import DeskError, column

State = Literal["unlabelled", "person", "model", "none", "unsure", "suspect", "skipped"]
_STATES: dict[State, str] = {
    "unlabelled": "+d.given_by = 'nobody'",
    "person": "+d.given_by = 'person'",
    "model": "+d.given_by = 'model'",
    "none": "d.given_by != 'nobody' AND "
    "NOT EXISTS (SELECT 1 FROM assignments WHERE document = d.number)",
    "unsure": "EXISTS (SELECT 1 FROM queue WHERE document = d.number AND reason = 'unsure')",
    "suspect": "EXISTS (SELECT 1 FROM queue WHERE document = d.number AND reason = 'suspect')",
    "skipped": "EXISTS (SELECT 1 FROM skips WHERE document = d.number)",
}
_PHRASE = re.compile(r'["“„«]([^"“”«»]*)["“”»]|(\S+)')
_SHORTEST_PREFIX, _MOST_WORDS = 3, 30


@attrs.frozen
class Filter:
    text: str = ""
    label: str | None = None
    language: str | None = None
    state: State | None = None

    @property
    def phrases(self) -> list[str]:
        """All must be found. One in quotes is several words in a row."""
        return [quoted or word for quoted, word in _PHRASE.findall(self.text)]


def indexed_words(texts: Sequence[str]) -> list[str]:
    """As the model finds and folds them, so that scripts without spaces can be searched too."""
    batch = Batch(texts)
    words = np.array(batch.words(FOLDING), object)[batch.tokens.numbers].tolist()
    return [" ".join(words[start:stop]) for start, stop in pairwise(batch.tokens.offsets.tolist())]


def find(db: Connection, wanted: Filter, most: int, before: int | None = None) -> list[int]:
    """The documents' numbers, the newest first. One whose id is the text comes before those."""
    values: dict[str, Any] = attrs.asdict(wanted) | {"most": most, "before": before or 1 << 62}
    conditions = [_STATES[wanted.state]] if wanted.state else []
    if wanted.language:
        conditions.append("d.language = :language")
    if wanted.label:
        conditions.append(
            "EXISTS (SELECT 1 FROM assignments WHERE label = :label AND document = d.number)"
        )

    def numbers(source: str, order: str, *more: str) -> list[int]:
        where = " AND ".join([*more, *conditions, f"{order} < :before"])
        sql = f"SELECT d.number FROM {source} WHERE {where} ORDER BY {order} DESC LIMIT :most"
        return [number for (number,) in db.execute(sql, values)]

    if not wanted.text.strip():
        return numbers("documents d", "d.number")
    found = [] if before else numbers("documents d", "d.number", "CAST(d.id AS TEXT) = trim(:text)")
    if queries := _queries(wanted.phrases):
        values["match"] = " AND ".join(queries)
        source = "words CROSS JOIN documents d ON d.number = words.rowid"
        found += numbers(source, "words.rowid", "words MATCH :match")
    return list(dict.fromkeys(found))[:most]


def with_phrase(db: Connection, phrase: str, most: int) -> list[int]:
    """Some documents that have it, and no label."""
    sql = """
        SELECT d.number FROM words CROSS JOIN documents d ON d.number = words.rowid
        WHERE words MATCH ? AND d.given_by = 'nobody' ORDER BY words.rowid DESC LIMIT ?
    """
    return [number for query in _queries([phrase]) for number in column(db, sql, query, most)]


def _queries(phrases: Iterable[str]) -> list[str]:
    """In FTS5's syntax. Words have no punctuation, so nothing that is typed can be an operator."""
    found = [[own for own in words if own[0]] for words in PhraseSearch(list(phrases)).phrases]
    if sum(map(len, found)) > _MOST_WORDS:
        raise DeskError(f"search for at most {_MOST_WORDS} words at a time.")

    def term(word: str, is_prefix: bool) -> str:
        return f'"{word.replace(chr(34), " ")}"' + "*" * (
            is_prefix and len(word) >= _SHORTEST_PREFIX
        )

    return [" + ".join(term(*own) for own in words) for words in found if words]
