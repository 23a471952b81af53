"""What reading documents and writing results ask of a database."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

Row = Sequence[Any]


class Database(Protocol):
    def tables(self) -> list[str]:
        """And views."""

    def columns(self, table: str) -> list[str] | None:
        """`None` if there is no such table."""

    def primary_key(self, table: str) -> list[str]: ...

    def quoted(self, table: str) -> str: ...

    def select(self, query: str) -> tuple[list[str], Iterable[Row]]:
        """The columns' names, and the rows as they come."""

    def create(self, table: str, columns: Mapping[str, type]) -> None:
        """Its key is the column `id`. A `list` or a `dict` is stored as JSON."""

    def delete(self, table: str, ids: Sequence[Any]) -> None: ...

    def insert(self, table: str, rows: Sequence[Mapping[str, Any]]) -> None: ...
