"""Databases: SQLite through the standard library, and any other through SQLAlchemy."""

from collections.abc import Iterator
from contextlib import contextmanager

from awacate.corpus.io.source import Source

from .base import Database

__all__ = ["Database", "opened"]


@contextmanager
def opened(source: Source, *, writable: bool = False) -> Iterator[Database]:
    """One transaction. It is kept only if `writable`, and if the block ends well."""
    if source.url:
        from .server import connect
    else:
        from .sqlite import connect
    with connect(source, writable) as database:
        yield database
