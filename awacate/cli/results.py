"""Writes the results of `classify` and `identify`: as a table, JSON Lines or CSV."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import click
import msgspec

from awacate.components import hooks
from awacate.corpus import Document

from .spreadsheet import csv_lines
from .terminal import shortened, table

Record = dict[str, Any]
Write = Callable[[Sequence[Document], list[Record]], None]


@contextmanager
def writing(output_format: str | None, activity: str) -> Iterator[Write]:
    """Yields the function that writes a batch of results to stdout."""
    on_terminal = sys.stdout.isatty()
    writers: dict[str, Write] = {"table": _write_table, "jsonl": _write_json, "csv": _CSV().write}
    writer = writers[output_format or ("table" if on_terminal else "jsonl")]
    # On a terminal the results themselves show the progress.
    with nullcontext(lambda steps: None) if on_terminal else hooks.stage(activity) as advance:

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
    click.echo(table([list(row.values()) for row in rows], list(rows[0])))


class _CSV:
    def __init__(self) -> None:
        self._started = False

    def write(self, documents: Sequence[Document], records: list[Record]) -> None:
        rows = [_cells(record) for record in records]
        lines = (
            [row.values() for row in rows]
            if self._started
            else [rows[0], *(r.values() for r in rows)]
        )
        sys.stdout.buffer.write(csv_lines(lines, first=not self._started))
        self._started = True


def _cells(record: Record) -> Record:
    cells = {"id": str(record["id"])}
    if "labels" in record:
        cells["labels"] = "; ".join(record["labels"])
        cells["score"] = next((f"{score:.3f}" for score in record["scores"].values()), "")
    cells["language"] = record["language"] + (
        "" if record.get("language_learnt", True) else " (not learnt)"
    )
    return cells
