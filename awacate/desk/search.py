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
    "unlabelled": "SELECT number FROM documents WHERE given_by = 'nobody'",
    "person": "SELECT number FROM documents WHERE given_by = 'person'",
    "model": "SELECT number FROM documents WHERE given_by = 'model'",
    "none": "SELECT d.number FROM decisions s CROSS JOIN documents d "
    "WHERE labels = '[]' AND d.number = s.document AND d.decision = s.number",
    "unsure": "SELECT document AS number FROM queue WHERE reason = 'unsure'",
    "suspect": "SELECT document AS number FROM queue WHERE reason = 'suspect'",
    "skipped": "SELECT document AS number FROM skips",
}
_OF_A_LABEL = "SELECT document AS number FROM assignments WHERE label = :label"
_OF_A_LANGUAGE = "SELECT number FROM documents WHERE language = :language"
_FEW = 20_000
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
    chosen = wanted.state and _STATES[wanted.state], wanted.label and _OF_A_LABEL
    subsets = filter(None, (*chosen, wanted.language and _OF_A_LANGUAGE))
    # SQLite cannot know how many a filter lets through. Few are best listed, and many looked up.
    size = {
        own: db.execute(f"SELECT count(*) FROM ({own} LIMIT {_FEW})", values).fetchone()[0]
        for own in subsets
    }

    def numbers(source: str, number: str, where: str, *, leads: bool) -> list[int]:
        conditions = [
            f"{'+' * leads}{number} IN ({own})"
            if size[own] < _FEW
            else f"EXISTS (SELECT 1 FROM ({own}) own WHERE own.number = {number})"
            for own in sorted(size, key=size.__getitem__)
        ]
        sql = f"""
            SELECT {number} FROM {source} WHERE {" AND ".join([where, *conditions])}
            AND {number} < :before ORDER BY {number} DESC LIMIT :most
        """
        return [found for (found,) in db.execute(sql, values)]

    if not wanted.text.strip():
        return numbers("documents o", "o.number", "1", leads=False)
    source, has_id = "documents o INDEXED BY documents_by_id", "CAST(id AS TEXT) = trim(:text)"
    found = [] if before else numbers(source, "o.number", has_id, leads=True)
    if queries := _queries(wanted.phrases):
        values["match"] = " AND ".join(queries)
        found += numbers("words", "words.rowid", "words MATCH :match", leads=True)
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
