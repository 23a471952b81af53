"""The log of labels: who gave each, when and how. Nothing in it is ever changed or removed."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from awacate.errors import counted

from . import queue
from .file import ConflictError, DeskError, as_json, now, one

Giver = Literal["person", "model", "nobody"]
How = Literal["editor", "bulk", "correction", "import", "model", "merge", "undo"]
Given = tuple[Sequence[str], Giver]

_LOG = """
    SELECT s.number AS decision, d.id, s.labels, s.given_by, a.who, a.at, a.how, c.source
    FROM decisions s JOIN actions a ON a.number = s.action JOIN documents d ON d.number = s.document
    JOIN contents c ON c.document = d.number
"""


class Decision(NamedTuple):
    document: int
    labels: Sequence[str] | None
    given_by: Giver = "person"
    origin: int | None = None
    """The decision that gave this label, if this one only passes it on."""


def record(db: Connection, who: str, how: How, decisions: Sequence[Decision]) -> int | None:
    """Add decisions as one action, and return its number. Their labels must be categories."""
    if not decisions:
        return None
    action = db.execute("INSERT INTO actions VALUES (NULL, ?, ?, ?)", (who, now(), how)).lastrowid
    db.executemany(
        "INSERT INTO decisions SELECT NULL, ?, number, ?, ?, decision, ? "
        "FROM documents WHERE number = ?",
        (
            (action, None if labels is None else as_json([*dict.fromkeys(labels)]), *rest, document)
            for document, labels, *rest in decisions
        ),
    )
    if how not in ("merge", "undo"):
        queue.settle(db, [decision.document for decision in decisions])
    return action


def check_unchanged(db: Connection, seen: Mapping[int, int | None]) -> None:
    """Refuse to replace what a person has decided since each document was `seen`."""
    changed = []
    for document, decision in seen.items():
        if not one(db, "SELECT 1 FROM documents WHERE number = ?", document):
            raise DeskError(f"there is no document {document}.")
        rest = "WHERE s.document = ? AND s.number > ? AND how != 'merge' ORDER BY s.number DESC"
        later = _rows(db, rest, document, decision or 0)
        changed += [own for own in later[:1] if own["given_by"] == "person"]
    if changed:
        what = "this" if len(seen) == 1 else f"{counted(len(changed), 'document')} of these"
        raise ConflictError(
            f"{changed[0]['who']} has labelled {what} meanwhile. Look, and give your label again "
            "if it should stand."
        )


def taken_back(db: Connection, action: int) -> list[Decision]:
    """What stood before an action, for the documents that nobody has changed since."""
    rows = db.execute(
        """
        SELECT s.document, before.labels, coalesce(before.given_by, 'nobody'),
            coalesce(before.origin, before.number)
        FROM decisions s
        JOIN documents d ON d.number = s.document
        JOIN decisions latest ON latest.number = d.decision
        LEFT JOIN decisions before ON before.number = s.replaces
        WHERE s.action = ? AND s.number IN (latest.number, latest.origin)
        """,
        [action],
    ).fetchall()
    if not rows:
        raise ConflictError("that has been changed since, so it cannot be undone.")
    return [
        Decision(number, labels and json.loads(labels), *rest) for number, labels, *rest in rows
    ]


def giver(db: Connection, document: int) -> str | None:
    """Who gave the label that stands, whoever has renamed it or put it back since."""
    sql = """
        SELECT who FROM documents d JOIN decisions s ON s.number = d.decision
        JOIN decisions first ON first.number = coalesce(s.origin, s.number)
        JOIN actions a ON a.number = first.action WHERE d.number = ?
    """
    who: str | None = one(db, sql, document)
    return who


def history(db: Connection, document: int) -> list[dict[str, Any]]:
    """The latest first."""
    return _rows(db, "WHERE s.document = ? ORDER BY s.number DESC", document)


def since(db: Connection, cursor: int, most: int) -> list[dict[str, Any]]:
    """SQLite has one writer at a time, so no decision can turn up later behind a cursor."""
    return _rows(db, "WHERE s.number > ? ORDER BY s.number LIMIT ?", cursor, most)


def is_second_look(db: Connection, document: int) -> bool:
    """Whether a person's label has been confirmed or changed at the desk."""
    sql = """
        SELECT 1 FROM decisions s JOIN actions a ON a.number = s.action
        JOIN decisions before ON before.number = s.replaces
        WHERE s.document = ? AND a.how = 'editor' AND before.given_by = 'person'
    """
    return bool(one(db, sql, document))


def has_had(db: Connection, document: int) -> list[Given]:
    sql = "SELECT labels, given_by FROM decisions WHERE document = ? AND labels IS NOT NULL"
    return [(json.loads(labels), by) for labels, by in db.execute(sql, [document])]


def _rows(db: Connection, rest: str, *values: Any) -> list[dict[str, Any]]:
    rows = db.execute(f"{_LOG} {rest}", values)
    names = [name for name, *_ in rows.description]
    found = [dict(zip(names, row, strict=True)) for row in rows]
    return [row | {"labels": row["labels"] and json.loads(row["labels"])} for row in found]
