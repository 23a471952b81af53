"""A SQLite file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

import attrs

from awacate.corpus.io.source import Source
from awacate.corpus.limits import MOST_DOCUMENT_BYTES

from .base import Database, Row

_TYPES = {int: "INTEGER", bool: "INTEGER", float: "REAL"}
_SECONDS_FOR_A_LOCK = 30


@contextmanager
def connect(source: Source, writable: bool) -> Iterator[Database]:
    if source.inside or not (source.path and source.path.is_file()):
        raise source.error("a SQLite database must be a file of its own. Unpack or save it first.")
    uri = f"{source.path.resolve().as_uri()}?mode={'rw' if writable else 'ro'}"
    try:
        with closing(
            sqlite3.connect(
                uri, _SECONDS_FOR_A_LOCK, uri=True, isolation_level=None, check_same_thread=False
            )
        ) as connection:
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_DOCUMENT_BYTES)
            connection.execute("BEGIN IMMEDIATE" if writable else "BEGIN")
            yield SQLite(connection)
            connection.execute("COMMIT" if writable else "ROLLBACK")
    except sqlite3.Error as error:
        raise source.error(
            f"the database says: {str(error)[:300]}. Nothing in it has changed."
        ) from None


@attrs.frozen
class SQLite:
    _connection: sqlite3.Connection

    def tables(self) -> list[str]:
        query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name"
        return [name for (name,) in self.select(query)[1] if not name.startswith("sqlite_")]

    def columns(self, table: str) -> list[str] | None:
        return [name for name, _ in self._about(table)] or None

    def primary_key(self, table: str) -> list[str]:
        return [name for name, is_key in self._about(table) if is_key]

    def quoted(self, table: str) -> str:
        return '"{}"'.format(table.replace('"', '""'))

    def select(self, query: str) -> tuple[list[str], Iterable[Row]]:
        cursor = self._connection.execute(query)
        return [column[0] for column in cursor.description or ()], cursor

    def create(self, table: str, columns: Mapping[str, type]) -> None:
        listed = ", ".join(f"{name} {_TYPES.get(kind, 'TEXT')}" for name, kind in columns.items())
        self._connection.execute(f"CREATE TABLE {self.quoted(table)} ({listed}, PRIMARY KEY (id))")

    def delete(self, table: str, ids: Sequence[Any]) -> None:
        self._connection.executemany(f"DELETE FROM {self.quoted(table)} WHERE id = ?", zip(ids))

    def insert(self, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
        statement = f"INSERT INTO {self.quoted(table)} VALUES ({', '.join('?' * len(rows[0]))})"
        encode = json.JSONEncoder(ensure_ascii=False).encode
        cells = ([encode(v) if isinstance(v, list | dict) else v for v in r.values()] for r in rows)
        self._connection.executemany(statement, cells)

    def _about(self, table: str) -> list[Any]:
        return self._connection.execute(
            "SELECT name, pk FROM pragma_table_info(?)", [table]
        ).fetchall()
