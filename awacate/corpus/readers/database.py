"""The rows of a table or a query."""

import re
from collections.abc import Iterator

import attrs

from awacate.corpus.databases import Database, opened
from awacate.corpus.io.source import Source
from awacate.corpus.records.fields import simplified, usual_role
from awacate.errors import few, suggest

from .base import Reader, Record
from .table import column_names

_OF_RESULTS = {"scores", "review", "labelled_by"}
_NOT_CODE = re.compile(r"'[^']*'|\"[^\"]*\"|--.*|/\*[\s\S]*?\*/")
_ONE_SELECT = re.compile(r"[\s(]*(select|with|values|table)\b[^;]*[;\s]*", re.IGNORECASE)


@attrs.frozen
class DatabaseTable(Reader, name="database"):
    """A SQLite file or a database's URL: the table that has texts, or --table, or --query."""

    suffixes = (".sqlite", ".sqlite3", ".db")

    def records(self, source: Source) -> Iterator[Record]:
        query = source.options.query
        if query and not _ONE_SELECT.fullmatch(_NOT_CODE.sub(" ", query)):
            raise source.error("`query=` must be one SELECT. A corpus is only ever read.")
        with opened(source) as database:
            table = None if query else _table(database, source)
            names, rows = database.select(query or f"SELECT * FROM {database.quoted(str(table))}")
            names, source.record = column_names(names), table
            has_id = source.options.id_field or "id" in map(usual_role, names)
            key = database.primary_key(table) if table and not has_id else []
            for row in rows:
                record = dict(zip(names, row))  # noqa: B905, as a keyword doubles the cost
                if len(key) == 1:
                    record["id"] = record[key[0]]
                yield record

    def recognises(self, source: Source) -> bool:
        return source.start.startswith(b"SQLite format 3\0")


def _table(database: Database, source: Source) -> str:
    tables, options = database.tables(), source.options
    if wanted := options.table:
        for name in wanted, *(own for own in tables if own.casefold() == wanted.casefold()):
            if database.columns(name):
                return name
        raise source.error(f"there is no table {wanted!r}. {suggest(wanted, tables)[:1000]}")

    def has(table: str, role: str) -> bool:
        columns = database.columns(table) or []
        if named := options.named_fields.get(role):
            return simplified(named[0]) in map(simplified, columns)
        return role in map(usual_role, columns)

    tables = [own for own in tables if not _OF_RESULTS.issubset(database.columns(own) or ())]
    fitting = [table for table in tables if has(table, "text")] or tables
    if source.labelled:
        fitting = [table for table in fitting if has(table, "label")] or fitting
    if len(fitting) != 1:
        problem = f"{few(fitting, 20)} could each be the table" if fitting else "it has no table"
        raise source.error(f"{problem}. Add `table=NAME` or `query=SQL`.")
    return fitting[0]
