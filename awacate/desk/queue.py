"""Which document a person labels next, and which labels are a fair sample."""

import random
import threading
import time
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Literal, NamedTuple

from .file import as_json, one

Reason = Literal["keywords", "unsure", "picked", "suspect"]
RANDOM = "random"
_FAIR_TO_START = 100
_RANDOM_AT_FIRST, _RANDOM_LATER = 1 / 2, 1 / 4
"""The share of the queue that is drawn at random, before and after there are that many."""
_UNSURE_FIRST = 2 / 3
_SECONDS_HELD = 60
"""After its page was last heard from."""

_IS_FREE = """
    d.number NOT IN (SELECT value FROM json_each(:held))
    AND NOT EXISTS (SELECT 1 FROM skips WHERE document = d.number AND who = :who)
"""


class Turn(NamedTuple):
    document: int
    reason: str
    note: str | None = None


def add(db: Connection, reason: Reason, entries: Iterable[tuple[int, int, str | None]]) -> None:
    """Each is a document, its rank and a note. Only a suspect may have a person's label."""
    db.executemany(
        f"""
        REPLACE INTO queue SELECT number, '{reason}', ?2, ?3 FROM documents
        WHERE number = ?1 AND (given_by = 'person') = {reason == "suspect"}
        """,
        entries,
    )


def clear(db: Connection, reason: Reason) -> None:
    db.execute("DELETE FROM queue WHERE reason = ?", [reason])


def skip(db: Connection, document: int, who: str) -> None:
    db.execute(
        "REPLACE INTO skips SELECT number, ? FROM documents WHERE number = ?", (who, document)
    )


def settle(db: Connection, decided: Sequence[int]) -> None:
    """Take decided documents off the queue, and extend the fair sample.

    That is each language's documents, in their random order, up to the first that no person has
    seen. So one that was labelled for being hard joins it in its turn, and it is not left easy.
    """
    for table in "queue", "skips":
        db.executemany(f"DELETE FROM {table} WHERE document = ?", zip(decided))
    languages = "SELECT DISTINCT language FROM json_each(?) CROSS JOIN documents ON number = value"
    db.executemany(
        """
        UPDATE documents SET is_fair = 1
        WHERE given_by = 'person' AND is_fair = 0 AND language = ?1 AND draw < coalesce((
            SELECT draw FROM documents d INDEXED BY documents_to_draw_by_language
            WHERE given_by != 'person' AND language = ?1 AND draw IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM skips WHERE document = d.number)
            ORDER BY draw LIMIT 1), 2)
        """,
        db.execute(languages, [as_json(decided)]).fetchall(),
    )


class Dealer:
    """Gives each open page a document that no other has."""

    def __init__(self, seed: int | None = None) -> None:
        self._random, self._lock = random.Random(seed), threading.Lock()
        self._held: dict[str, tuple[int, float]] = {}

    def next(
        self, db: Connection, page: str, who: str, language: str | None, *, suspects: bool = False
    ) -> Turn | None:
        with self._lock:
            time_now = time.monotonic()
            self._held = {
                other: held
                for other, held in self._held.items()
                if other != page and held[1] > time_now
            }
            held = as_json([document for document, _ in self._held.values()])
            values = {"held": held, "who": who, "language": language}
            for reason in ["suspect"] if suspects else self._reasons(db):
                if row := db.execute(_first(reason, language), values).fetchone():
                    self._held[page] = row[0], time_now + _SECONDS_HELD
                    return Turn(row[0], reason, row[1])
        return None

    def keep(self, page: str) -> None:
        with self._lock:
            if held := self._held.get(page):
                self._held[page] = held[0], time.monotonic() + _SECONDS_HELD

    def _reasons(self, db: Connection) -> list[str]:
        fair = "SELECT 1 FROM documents WHERE given_by = 'person' AND is_fair = 1 LIMIT 1 OFFSET ?"
        share = _RANDOM_LATER if one(db, fair, _FAIR_TO_START - 1) else _RANDOM_AT_FIRST
        is_random, waits = self._random.random() < share, self._random.random() < _UNSURE_FIRST
        chosen = ["keywords", *(["unsure", "picked"] if waits else ["picked", "unsure"])]
        return [RANDOM, *chosen] if is_random else [*chosen, RANDOM]


def _first(reason: str, language: str | None) -> str:
    is_free = _IS_FREE + "AND d.language = :language" * bool(language)
    if reason == RANDOM:
        return f"""
            SELECT number, NULL FROM documents d
            INDEXED BY documents_to_draw{"_by_language" * bool(language)}
            WHERE given_by != 'person' AND draw IS NOT NULL AND {is_free} ORDER BY draw LIMIT 1
        """
    return f"""
        SELECT number, note FROM queue CROSS JOIN documents d ON d.number = document
        WHERE reason = '{reason}' AND {is_free} ORDER BY rank LIMIT 1
    """
