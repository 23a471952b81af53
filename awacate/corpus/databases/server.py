"""A database at a URL, through SQLAlchemy."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from itertools import chain
from typing import Any
from uuid import UUID

import attrs

from awacate.corpus.io.source import Source
from awacate.errors import AwacateError, CorpusError, needing

from .base import Database, Row

with needing("sql", "a database's URL", CorpusError):
    import sqlalchemy as sql

_ROWS_IN_HAND = 1000
_READ_ONLY = "postgresql", "mysql", "mariadb", "oracle"
"""Those that can make a transaction read-only. Any other's is only rolled back."""
_TYPES: dict[type, Any] = {
    int: sql.BigInteger,
    float: sql.Double,
    bool: sql.Boolean,
    UUID: sql.Uuid,
    list: sql.JSON,
    dict: sql.JSON,
}


@contextmanager
def connect(source: Source, writable: bool) -> Iterator[Database]:
    assert source.url
    try:
        engine = _engine(source.url.whole)
        with engine.connect() as connection:
            if not writable and engine.name in _READ_ONLY:
                connection.exec_driver_sql("SET TRANSACTION READ ONLY")
            yield Server(connection)
            if writable:
                connection.commit()
    except AwacateError:
        raise
    except (sql.exc.SQLAlchemyError, ValueError, TypeError) as error:
        said = " ".join(source.url.censored(str(getattr(error, "orig", None) or error)).split())
        problem = source.error(
            f"the database says: {said[:300].rstrip('.')}. Nothing in it has changed."
        )
    else:
        return
    raise problem  # Outside the handler, so that it does not carry the driver's error with it.


def _engine(whole: str) -> sql.Engine:
    url = sql.make_url(whole)
    if url.drivername in ("postgres", "postgresql"):
        driver = "psycopg2" if find_spec("psycopg2") and not find_spec("psycopg") else "psycopg"
        url = url.set(drivername=f"postgresql+{driver}")
    encode = partial(json.dumps, ensure_ascii=False)
    try:
        return sql.create_engine(url, poolclass=sql.NullPool, json_serializer=encode)
    except sql.exc.NoSuchModuleError:
        raise CorpusError(
            f"{url.drivername}:// is no known database. If it is a file, download it first."
        ) from None
    except ImportError as error:
        if url.drivername == "postgresql+psycopg":
            with needing("postgresql", "PostgreSQL", CorpusError):
                raise
        raise CorpusError(f"{url.drivername}:// needs its driver: install {error.name}.") from None


@attrs.frozen
class Server:
    _connection: sql.Connection
    _metadata: sql.MetaData = attrs.Factory(sql.MetaData)

    def tables(self) -> list[str]:
        inspector = sql.inspect(self._connection)
        return sorted(inspector.get_table_names() + inspector.get_view_names())

    def columns(self, table: str) -> list[str] | None:
        inspector = sql.inspect(self._connection)
        if not inspector.has_table(*_place(table)):
            return None
        return self.select(f"SELECT * FROM {self.quoted(table)} WHERE 1 = 0")[0]

    def primary_key(self, table: str) -> list[str]:
        return sql.inspect(self._connection).get_pk_constraint(*_place(table))[
            "constrained_columns"
        ]

    def quoted(self, table: str) -> str:
        quote = self._connection.dialect.identifier_preparer.quote
        return ".".join(map(quote, filter(None, reversed(_place(table)))))

    def select(self, query: str) -> tuple[list[str], Iterable[Row]]:
        options = {"stream_results": True, "no_parameters": True}
        result = self._connection.exec_driver_sql(query, execution_options=options)
        return list(result.keys()), chain.from_iterable(result.partitions(_ROWS_IN_HAND))

    def create(self, table: str, columns: Mapping[str, type]) -> None:
        key = sql.Column(
            "id", _TYPES.get(columns["id"], sql.Unicode(700)), primary_key=True, autoincrement=False
        )
        others = (
            sql.Column(n, _TYPES.get(k, sql.UnicodeText)) for n, k in columns.items() if n != "id"
        )
        name, schema = _place(table)
        sql.Table(name, sql.MetaData(schema), key, *others).create(self._connection)

    def delete(self, table: str, ids: Sequence[Any]) -> None:
        found = self._table(table)
        self._connection.execute(found.delete().where(found.c.id.in_(ids)))

    def insert(self, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
        found = self._table(table)
        self._connection.execute(found.insert(), rows)

    def _table(self, table: str) -> sql.Table:
        name, schema = _place(table)
        return sql.Table(name, self._metadata, schema=schema, autoload_with=self._connection)


def _place(table: str) -> tuple[str, str | None]:
    """Its name and its schema."""
    schema, _, name = table.rpartition(".")
    return name, schema or None
