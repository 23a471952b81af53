"""What the page calls to label documents, one at a time or many, and to browse them."""

from sqlite3 import Connection
from typing import Annotated, Any

from pydantic import Field

from awacate.corpus import Document
from awacate.system.model.explanation import EXPLAINED_OF_A_TEXT
from awacate.text.phrase_search import PhraseSearch
from awacate.web.messages import Strict

from . import categories, decisions, documents, queue, search
from .api import MOST_AT_ONCE, Labels, Name
from .decisions import Decision
from .file import DeskError, one
from .workspace import Workspace

Number = Annotated[int, Field(ge=0, le=2**53)]
Language = Annotated[str, Field(max_length=64)]
_ROWS, _SNIPPET, _BEFORE_A_HIT, _READ_FOR_HITS = 30, 260, 40, 10_000
_FIELDS_SHOWN, _LONGEST_FIELD = 6, 80


class Next(Strict):
    page: Name
    who: Name
    language: Language | None = None
    suspects: bool = False


class Wanted(Strict):
    document: Number


class Seen(Strict):
    document: Number
    decision: Number | None


class Label(Strict):
    who: Name
    documents: list[Seen] = Field(min_length=1, max_length=MOST_AT_ONCE)
    labels: Labels
    adds: bool = False
    """Whether they keep the labels that they have."""
    is_bulk: bool = False


class Skip(Strict):
    who: Name
    document: Number


class Undo(Strict):
    who: Name
    action: Number


class Search(Strict):
    text: str = Field("", max_length=1000)
    label: str | None = None
    language: Language | None = None
    state: search.State | None = None
    before: Number | None = None


def next_document(workspace: Workspace, asked: Next) -> dict[str, Any]:
    with workspace.file.reading() as db:
        turn = workspace.dealer.next(
            db, asked.page, asked.who, asked.language, suspects=asked.suspects
        )
        return {"document": turn and _shown(workspace, db, *turn)}


def open_document(workspace: Workspace, asked: Wanted) -> dict[str, Any]:
    with workspace.file.reading() as db:
        sql = (
            "SELECT reason, note FROM queue WHERE document = ? AND reason IN ('suspect', 'unsure')"
        )
        reason, note = db.execute(sql, [asked.document]).fetchone() or (None, None)
        return {"document": _shown(workspace, db, asked.document, reason, note)}


def label(workspace: Workspace, asked: Label) -> dict[str, Any]:
    seen = {own.document: own.decision for own in asked.documents}
    with workspace.file.writing() as db:
        labels = workspace.categories(db).required(asked.labels)
        decisions.check_unchanged(db, seen)
        kept = (
            {n: own.labels for n, own in documents.numbered(db, seen).items()} if asked.adds else {}
        )
        given = [Decision(number, [*(kept.get(number) or ()), *labels]) for number in seen]
        return {
            "action": decisions.record(db, asked.who, "bulk" if asked.is_bulk else "editor", given)
        }


def skip(workspace: Workspace, asked: Skip) -> None:
    with workspace.file.writing() as db:
        queue.skip(db, asked.document, asked.who)


def undo(workspace: Workspace, asked: Undo) -> dict[str, Any]:
    with workspace.file.writing() as db:
        earlier = decisions.taken_back(db, asked.action)
        labels = (label for own in earlier for label in own.labels or ())
        current = categories.ensure(db, workspace.categories(db), labels)
        restored = [
            own._replace(labels=own.labels and [current[a] for a in own.labels]) for own in earlier
        ]
        decisions.record(db, asked.who, "undo", restored)
        is_posted = "SELECT source IS NULL FROM contents WHERE document = ?"
        waiting = (n for n, labels, *_ in restored if labels is None and one(db, is_posted, n))
        queue.add(db, "unsure", [(number, number, None) for number in waiting])
        return {"documents": len(restored)}


def browse(workspace: Workspace, asked: Search) -> dict[str, Any]:
    """The first `rows`, and enough about the other `matches` to relabel them all."""
    with workspace.file.reading() as db:
        known = workspace.categories(db)
        label = asked.label and known.required([asked.label])[0]
        wanted = search.Filter(asked.text, label, asked.language, asked.state)
        numbers = search.find(db, wanted, MOST_AT_ONCE + 1, asked.before)
        sql = "SELECT number, decision FROM json_each(?) CROSS JOIN documents ON number = value"
        decision_of = dict(db.execute(sql, [str(numbers)]))
        found, hits = documents.numbered(db, numbers[:_ROWS]), PhraseSearch(wanted.phrases)
        rows = []
        for number in numbers[:_ROWS]:
            suspected = one(
                db, "SELECT note FROM queue WHERE document = ? AND reason = 'suspect'", number
            )
            rows.append(
                _about(db, known, number, found[number])
                | _snippet(found[number].text, hits)
                | {"suspected": suspected and known.name(suspected)}
            )
    matches = [{"document": n, "decision": decision_of[n]} for n in numbers[:MOST_AT_ONCE]]
    return {"rows": rows, "matches": matches, "has_more": len(numbers) > MOST_AT_ONCE}


def _shown(
    workspace: Workspace, db: Connection, number: int, reason: str | None, note: str | None
) -> dict[str, Any]:
    if not (document := documents.numbered(db, [number]).get(number)):
        raise DeskError(f"there is no document {number}.")
    suggester, history = workspace.suggester(db), decisions.history(db, number)
    known, given = suggester.known, list(document.labels or ())
    rival = known.current(note) if reason == "suspect" and note else None
    for decision in history:
        decision["labels"] = decision["labels"] and list(map(known.name, decision["labels"]))
    fields = [
        (name, str(value)) for name, value in document.fields.items() if value not in (None, "")
    ]
    return _about(db, known, number, document) | {
        "text": document.text[:EXPLAINED_OF_A_TEXT],
        "length": len(document.text),
        "fields": [field for field in fields if len(field[1]) <= _LONGEST_FIELD][:_FIELDS_SHOWN],
        "reason": reason,
        "note": known.name(note) if note and reason != "unsure" else note,
        "who": decisions.giver(db, number),
        "history": history[:20],
        **suggester.suggest(document, workspace.model, [*given, *filter(None, [rival])]),
    }


def _about(
    db: Connection, known: categories.Categories, number: int, document: Document
) -> dict[str, Any]:
    sql = "SELECT language, decision, given_by FROM documents WHERE number = ?"
    language, decision, given_by = db.execute(sql, [number]).fetchone()
    labels = document.labels and [{"label": a, "name": known.name(a)} for a in document.labels]
    return {
        "document": number,
        "decision": decision,
        "id": document.id,
        "title": document.title,
        "date": document.date,
        "language": language,
        "labels": labels,
        "given_by": given_by,
    }


def _snippet(text: str, hits: PhraseSearch) -> dict[str, Any]:
    """From just before the first word that was searched for."""
    found = hits.places(text[:_READ_FOR_HITS]).values() if hits.phrases else ()
    places = sorted(place for own in found for place in own)
    start = places[0][0] - _BEFORE_A_HIT if places and places[0][1] > 2 * _BEFORE_A_HIT else 0
    start = max(0, start)
    if start:  # At a word, in scripts that have spaces.
        start = text.find(" ", start, places[0][0]) + 1 or start
    return {
        "snippet": "…" * (start > 0) + text[start : start + _SNIPPET],
        "positions": [[at - start + (start > 0) for at in place] for place in places[:20]],
    }
