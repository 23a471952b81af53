"""Writes every document with its labels, and who gave those, as CSV or JSON Lines."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from sqlite3 import Connection
from typing import Any, Literal

import msgspec

from awacate.corpus.io.spreadsheet import csv_lines
from awacate.corpus.records.fields import simplified

from .file import DeskFile, as_json, column

Format = Literal["csv", "jsonl"]
COLUMNS = "id", "title", "text", "labels", "labelled_by", "language", "date", "group"
LOG_COLUMNS = "decided_by", "decided_at", "decided_how"
_ROWS_AT_ONCE = 500


def exported(file: DeskFile, kind: Format) -> Iterator[bytes]:
    """The documents' other fields follow. Either form reads back as the same corpus."""
    with file.reading() as db:
        records = _records(db)
        if kind == "csv":
            own = column(db, "SELECT DISTINCT key FROM contents, json_each(fields)")
            yield csv_lines([header := [*COLUMNS, *LOG_COLUMNS, *map(_apart, own)]])
        while some := list(islice(records, _ROWS_AT_ONCE)):
            if kind == "jsonl":
                yield msgspec.json.Encoder().encode_lines(some)
                continue
            for record in some:
                record["labels"] = _cell(record["labels"])
            yield csv_lines((map(record.get, header) for record in some), first=False)


def _records(db: Connection) -> Iterator[dict[str, Any]]:
    for *cells, fields in db.execute(
        f"""
        SELECT {", ".join(f'c."{name}"' for name in COLUMNS)}, a.who, a.at, a.how, c.fields
        FROM corpus c JOIN documents d ON d.number = c.number
        LEFT JOIN decisions s ON s.number = d.decision AND s.labels NOT NULL
        LEFT JOIN decisions first ON first.number = coalesce(s.origin, s.number)
        LEFT JOIN actions a ON a.number = first.action ORDER BY c.number
        """
    ):
        record = dict(zip((*COLUMNS, *LOG_COLUMNS), cells, strict=True))
        record["labels"] = record["labels"] and json.loads(record["labels"])
        yield record | {_apart(name): value for name, value in json.loads(fields).items()}


def _cell(labels: list[str] | None) -> str | None:
    """A list, unless it is one plain label, so that no reader has to guess at separators."""
    if (
        labels
        and len(labels) == 1
        and not labels[0].startswith(("[", "(", "{", "=", "+", "-", "@"))
    ):
        return labels[0]
    return None if labels is None else as_json(labels)


@lru_cache(maxsize=4096)
def _apart(name: str) -> str:
    is_taken = simplified(name) in map(simplified, (*COLUMNS, *LOG_COLUMNS, "label"))
    return f"input_{name}" if is_taken else name
