"""Results as typed rows, for Parquet, Arrow and a database's table."""

import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast
from uuid import UUID

from awacate.corpus import Document, Source
from awacate.corpus.databases import Database, opened
from awacate.errors import AwacateError, counted, needing
from awacate.runtime.spill import SpillFile

from .terminal import tell

Record = dict[str, Any]
Write = Callable[[Sequence[Document], list[Record]], None]
_COLUMNS: dict[str, type] = {
    "id": str,
    "label": str,
    "labels": list,
    "score": float,
    "scores": dict,
    "language": str,
    "review": bool,
    "reason": str,
    "labelled_by": str,
    "names": list,
    "is_parent": bool,
}


def _row(record: Record) -> Record:
    labels, scores = record["labels"], record["scores"]
    return {name: record.get(name) for name in _COLUMNS} | {
        "label": labels[0] if labels else None,
        "score": next(iter(scores.values()), None),
        "review": bool(record.get("review")),
        "labelled_by": "model",
        "is_parent": bool(record.get("is_parent")),
        "names": [record["names"].get(label, label) for label in labels]
        if "names" in record
        else [],
    }


@contextmanager
def columnar(output_format: str) -> Iterator[Write]:
    """Writes Parquet or Arrow to stdout, a row group for each batch."""
    with needing("parquet", f"--format {output_format}"):
        import pyarrow as arrow
        from pyarrow.parquet import ParquetWriter
    if sys.stdout.isatty():
        raise AwacateError(f"{output_format} is not text. Add `> results.{output_format}`.")
    types = {str: arrow.string(), float: arrow.float64(), bool: arrow.bool_(), int: arrow.int64()}
    types |= {list: arrow.list_(types[str]), dict: arrow.map_(types[str], types[float])}
    opener = ParquetWriter if output_format == "parquet" else arrow.ipc.new_file
    writer, schema, kind = None, None, cast(type, str)

    def start(id_kind: type) -> None:
        nonlocal writer, kind, schema
        kind = id_kind
        schema = arrow.schema({n: types[own] for n, own in (_COLUMNS | {"id": kind}).items()})
        writer = opener(sys.stdout.buffer, schema)

    def write(documents: Sequence[Document], records: list[Record]) -> None:
        if not writer:
            start(_kind_of_ids(records))
        assert writer
        writer.write_table(arrow.Table.from_pylist(_rows(records, kind), schema))

    yield write
    if not writer:
        start(str)
    assert writer
    writer.close()


@contextmanager
def into(source: Source, table: str) -> Iterator[Write]:
    """Writes to a table once all is classified, so that its one transaction is short."""
    with opened(source) as database:
        _exists(database, table, source)
    spill, places, total = SpillFile(), list[tuple[int, int]](), 0
    kind: type | None = None

    def write(documents: Sequence[Document], records: list[Record]) -> None:
        nonlocal kind, total
        first = documents[0]
        is_uuid = any(type(v) is UUID and str(v) == first.id for v in first.fields.values())
        kind = kind or (UUID if is_uuid else _kind_of_ids(records))
        data, total = pickle.dumps(_rows(records, kind)), total + len(records)
        places.append((spill.append(data), len(data)))

    def batches() -> Iterator[list[Record]]:
        for start, size in places:
            spill.read_into(start, data := bytearray(size))
            yield pickle.loads(data)

    yield write
    if kind:
        with opened(source, writable=True) as database:
            if not _exists(database, table, source):
                database.create(table, _COLUMNS | {"id": kind})
            else:
                for rows in batches():
                    database.delete(table, [row["id"] for row in rows])
            for rows in batches():  # Only now, so that an id that comes twice is refused.
                database.insert(table, rows)
    tell(f"Wrote {counted(total, 'result')} to the table {table} of {source.name}.")


def _exists(database: Database, table: str, source: Source) -> bool:
    if (columns := database.columns(table)) not in (None, list(_COLUMNS)):
        raise source.error(
            f"the table {table!r} holds something other than results, and would be lost. Give "
            "--into a new name."
        )
    return columns is not None


def _kind_of_ids(records: list[Record]) -> type:
    are_numbers = all(type(one["id"]) is int and abs(one["id"]) < 1 << 63 for one in records)
    return int if are_numbers else str


def _rows(records: list[Record], kind: type) -> list[Record]:
    if kind is int and _kind_of_ids(records) is not int:
        raise AwacateError("the first ids are numbers, and later ones are not. Make them alike.")
    return [_row(record) | {"id": kind(record["id"])} for record in records]
