"""Text for people to read. Nothing that a user wrote can steer the terminal."""

import errno
import io
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TextIO

import click

MOST_ROWS = 100
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+]?[\d,.]+( ?(%|m?s|MB))?( ± [\d.]+)?|-?")


def printable(text: str) -> str:
    """Show control characters as escapes."""
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], text)


def table(rows: Sequence[Sequence[Any]], header: Sequence[str] = ()) -> str:
    """Aligned columns: numbers to the right, the rest to the left."""
    from rich.cells import cell_len

    body = [[printable(f"{c:,}" if type(c) is int else str(c)) for c in row] for row in rows]
    numeric = [all(map(_NUMBER.fullmatch, column)) for column in zip(*body, strict=True)]
    cells = [header, *body] if header else body
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return gap + cell if body and numeric[column] else cell + gap

    lines = ["  ".join(padded(cell, n) for n, cell in enumerate(row)).rstrip() for row in cells]
    if header:
        lines[0] = click.style(lines[0], bold=True)
    return "\n".join(lines)


def long_table(rows: Sequence[Sequence[Any]], header: Sequence[str]) -> str:
    """Only its start, if it is too long to read."""
    rest = len(rows) - MOST_ROWS
    return table(rows[:MOST_ROWS], header) + f"\nand {rest:,} more; --json has them all" * (
        rest > 0
    )


def named(label: str, names: Mapping[str, str]) -> str:
    return f"{shortened(names[label], 40)} ({label})" if label in names else label


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def shortened(text: str, length: int) -> str:
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def tell(message: str) -> None:
    """Say something on stderr, where it cannot be mistaken for a result."""
    click.echo(printable(message), err=True)


class Outlet(io.FileIO):
    """A standard stream whose reader may leave early, as `head` does.

    The rest is then dropped, so the command still writes its files and gives its exit code.
    """

    is_the_whole_job = False
    """If so, the run ends when nobody reads on."""
    _failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self._failed else super().write(data)
        except OSError as error:
            self._failed = True
            # Windows calls a closed pipe an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL) and self.fileno() == 1:
                raise
            if self.is_the_whole_job:
                sys.exit(0)
            return len(data)


def sturdy(stream: TextIO | None) -> TextIO:
    """A standard stream that writes UTF-8, through an `Outlet` unless it is a terminal."""
    if stream is None:  # It was closed before the start.
        stream = open(os.devnull, "w")  # noqa: PTH123, SIM115
    elif isinstance(stream, io.TextIOWrapper) and not stream.isatty():
        with suppress(io.UnsupportedOperation):  # It is in memory.
            outlet = io.BufferedWriter(Outlet(stream.fileno(), "w", closefd=False))
            by_line = stream.line_buffering or stream.write_through
            stream = io.TextIOWrapper(outlet, line_buffering=by_line)
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return stream


def stop_with_the_reader() -> None:
    """For a command that only prints, and may have no end of input."""
    if isinstance(outlet := getattr(getattr(sys.stdout, "buffer", None), "raw", None), Outlet):
        outlet.is_the_whole_job = True
