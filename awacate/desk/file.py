"""The SQLite file: its format, its transactions and its settings."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import attrs
import msgspec

from awacate.corpus.readers.desk import APPLICATION_ID, FORMAT, FROM_A_LATER_RELEASE, is_desk
from awacate.errors import AwacateError
from awacate.runtime.files import Kind, start_of

DESK = Kind("a desk", lambda path: is_desk(start_of(path)))
SECONDS_OF_A_PAUSE = 0.01
"""After a transaction. In that time, any other writer that waits takes its turn."""
_SECONDS_FOR_A_LOCK = 60


class DeskError(AwacateError):
    """What was asked cannot be done. Nothing has changed."""


class ConflictError(DeskError):
    """Somebody else has changed it meanwhile."""


class StorageError(DeskError):
    """The file cannot be read or written, as when the disk is full."""


@attrs.frozen
class DeskFile:
    """Holds no connection, so threads and processes can share it."""

    path: Path

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Makes the file if there is none. While it is open, readers and writers never wait for
        each other, and SQLite keeps its latest changes in a log beside it."""
        with self._connected("rwc") as db:
            db.execute("BEGIN IMMEDIATE")
            if not one(db, "PRAGMA user_version"):
                db.execute("ROLLBACK")
                schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
                db.executescript(
                    f"BEGIN IMMEDIATE; {schema} PRAGMA application_id = {APPLICATION_ID}; "
                    f"PRAGMA user_version = {FORMAT};"
                )
            db.execute("COMMIT")
            db.execute("PRAGMA journal_mode = WAL")
            one(db, "SELECT count(*) FROM settings")  # From now on, the log outlasts other readers.
            try:
                yield
            finally:
                with suppress(sqlite3.Error):  # Another process may still have it open.
                    db.execute("PRAGMA busy_timeout = 0")
                    db.execute("PRAGMA journal_mode = DELETE")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """All that is read is of one moment."""
        with self._connected() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """When the block has ended, all its changes are on the disk. If it fails, none is."""
        with self._connected() as db:
            db.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY; "
                "PRAGMA cache_size = -64000"
            )
            _begin_writing(db)
            yield db
            db.execute("COMMIT")

    def checkpoint(self) -> None:
        """Copy the log into the file, so that the file alone has everything."""
        with self._connected() as db:
            db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def _connected(self, mode: str = "rw") -> Iterator[Connection]:
        uri = f"{self.path.resolve().as_uri()}?mode={mode}"
        try:
            with closing(
                sqlite3.connect(
                    uri,
                    _SECONDS_FOR_A_LOCK,
                    uri=True,
                    isolation_level=None,
                    check_same_thread=False,
                )
            ) as db:
                if one(db, "PRAGMA user_version") > FORMAT:
                    raise DeskError(f"{self.path}: {FROM_A_LATER_RELEASE}")
                db.execute("PRAGMA journal_size_limit = 16000000")
                yield db
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
                raise StorageError(
                    f"{self.path.name} is damaged. Copy it again while the desk is closed, or go "
                    "back to a backup."
                ) from None
            raise StorageError(
                f"{self.path.name} cannot be used: {error}. This change was not saved, and the "
                "earlier ones are. Check that the disk has room, and try again."
            ) from None


def _begin_writing(db: Connection) -> None:
    """SQLite's own waits grow so long that they would miss the pauses of a long import."""
    db.execute(f"PRAGMA busy_timeout = {1000 * SECONDS_OF_A_PAUSE / 2:.0f}")
    deadline = time.monotonic() + _SECONDS_FOR_A_LOCK
    while not db.in_transaction:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
    db.execute(f"PRAGMA busy_timeout = {1000 * _SECONDS_FOR_A_LOCK}")


def one(db: Connection, sql: str, *values: Any) -> Any:
    """The first value of the first row, if there is a row."""
    row = db.execute(sql, values).fetchone()
    return row and row[0]


def column(db: Connection, sql: str, *values: Any) -> list[Any]:
    return [row[0] for row in db.execute(sql, values)]


def as_json(value: Any) -> str:
    """NaN, which frames give for an empty cell, becomes null."""
    return msgspec.json.encode(value, enc_hook=str).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@attrs.frozen
class NamedValues:
    """A table of names and values."""

    table: str

    def get(self, db: Connection, name: str, default: Any = None) -> Any:
        found = one(db, f"SELECT value FROM {self.table} WHERE name = ?", name)
        return default if found is None else json.loads(found)

    def put(self, db: Connection, name: str, value: Any) -> None:
        db.execute(f"REPLACE INTO {self.table} VALUES (?, ?)", (name, as_json(value)))


settings, findings = NamedValues("settings"), NamedValues("findings")


def revise(db: Connection) -> None:
    """Note that the categories or the settings have changed, so that the model must too."""
    settings.put(db, "revision", settings.get(db, "revision", 0) + 1)


def languages(db: Connection) -> list[str]:
    """The documents', the commonest first."""
    sql = "SELECT language FROM tallies WHERE documents GROUP BY 1 ORDER BY sum(documents) DESC"
    return column(db, sql)
