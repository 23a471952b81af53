"""Writes the results of `classify` and `identify`: as a table, JSON Lines or CSV."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import click
import msgspec

from awacate.components import hooks
from awacate.corpus import Document
from awacate.corpus.io.spreadsheet import csv_lines
from awacate.corpus.records.fields import usual_role
from awacate.corpus.records.returned import MODELS_ANSWER, NAMES, UNDER_PARENT, label_cell
from awacate.errors import few

from .terminal import shortened, table
from .typed_results import Record, Write, columnar


@contextmanager
def writing(output: str | AbstractContextManager[Write], activity: str) -> Iterator[Write]:
    """Yields the function that writes a batch of results: to stdout, if `output` is a format."""
    # On a terminal the results themselves show the progress.
    shows_itself = isinstance(output, str) and sys.stdout.isatty()
    writers: dict[str, Write] = {"table": _write_table, "jsonl": _write_json, "csv": _CSV().write}
    if isinstance(output, str):
        output = nullcontext(writers[output]) if output in writers else columnar(output)
    with (
        output as writer,
        nullcontext(lambda steps: None) if shows_itself else hooks.stage(activity) as advance,
    ):

        def write(documents: Sequence[Document], records: list[Record]) -> None:
            if records:
                writer(documents, records)
                sys.stdout.flush()
                advance(len(records))

        yield write


def _write_json(documents: Sequence[Document], records: list[Record]) -> None:
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(records))


def _write_table(documents: Sequence[Document], records: list[Record]) -> None:
    rows = [
        {**_cells(record), "text": shortened(document.content, 48)}
        for document, record in zip(documents, records, strict=True)
    ]
    names = [
        name
        for name in rows[0]
        if name == "labels"
        or (name not in ("review", MODELS_ANSWER) and any(row[name] for row in rows))
    ]
    click.echo(table([[row[name] for name in names] for row in rows], names))


class _CSV:
    """The input's own columns, then the results."""

    def __init__(self) -> None:
        self._columns: list[str] | None = None

    def write(self, documents: Sequence[Document], records: list[Record]) -> None:
        inputs: list[Any] = [document.fields or {"text": document.text} for document in documents]
        results = [_cells(record) for record in records]
        found = dict.fromkeys(
            name
            for document, fields in zip(documents, inputs, strict=True)
            for name in fields
            if name != "id" or (fields[name] and str(fields[name]) != str(document.id))
        )
        first, self._columns = self._columns is None, self._columns or list(found)
        # A later file may have another name for the same thing.
        by_role = {usual_role(name): name for name in reversed(self._columns) if usual_role(name)}
        renamed = {
            name: by_role.get(usual_role(name)) for name in found if name not in self._columns
        }
        inputs = [
            {renamed.get(name): value for name, value in fields.items()} | dict(fields)
            for fields in inputs
        ]
        if late := [name for name, column in renamed.items() if not column]:
            hooks.notice(f"Left out of the CSV, as they come after its header: {few(late)}.")
        rows = [
            [result.pop("id"), *map(fields.get, self._columns), *result.values()]
            for fields, result in zip(inputs, results, strict=True)
        ]
        header = ["id", *_apart(self._columns, ["id", *results[0]]), *results[0]]
        sys.stdout.buffer.write(csv_lines([header, *rows] if first else rows, first=first))


def _apart(columns: list[str], taken: list[str]) -> list[str]:
    """A column whose name is taken gets `input_`, as then does one that has that name already."""
    moved = set[str]()
    for name in taken:
        while name in columns:
            moved.add(name)
            name = f"input_{name}"
    return [f"input_{name}" if name in moved else name for name in columns]


def _cells(record: Record) -> Record:
    cells = {"id": str(record["id"])}
    if "labels" not in record:
        return cells | {"language": record["language"]}
    names = record.get("names")
    scores = [((names or {}).get(a, a), f"{score:.3f}") for a, score in record["scores"].items()]
    named = {} if names is None else {NAMES: [names.get(a, a) for a in record["labels"]]}
    notes = {
        "review": record.get("review"),
        UNDER_PARENT: record.get("is_parent"),
        "language not learnt": "language_learnt" in record,
    }
    notes |= {f"no {name}": True for name in record.get("missing_fields", ())}
    cells |= {
        "labels": label_cell(record["labels"]),
        **{column: "; ".join(own) for column, own in named.items()},
        "score": scores[0][1] if scores else "",
        "language": record["language"],
        "note": ", ".join(note for note, holds in notes.items() if holds),
        # With no label given, the best is one of those that lost.
        "runners_up": "; ".join(map(" ".join, scores[bool(record["labels"]) :])),
    }
    if "review" in record:
        cells |= {"review": str(record["review"]).lower(), "reason": record.get("reason", "")}
    cells[MODELS_ANSWER] = cells["labels"]
    return cells | (_reasons(record["explanations"][:1]) if "explanations" in record else {})


def _reasons(explanations: list[Record]) -> Record:
    words = [word for one in explanations for word in one["words"]]
    return {
        "for": " ".join(word["word"] for word in words[:5] if word["weight"] > 0),
        "against": " ".join(word["word"] for word in words[:-4:-1] if word["weight"] < 0),
        "nearest": " ".join(str(near["id"]) for one in explanations for near in one["neighbours"]),
    }
