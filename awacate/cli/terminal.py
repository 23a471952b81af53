"""Text for people to read. Nothing that a user wrote can steer the terminal."""

import re
from collections.abc import Sequence
from typing import Any

import click

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+]?[\d,.]+( ?(%|s|MB))?( ± [\d.]+)?|-?")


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


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def shortened(text: str, length: int) -> str:
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def tell(message: str) -> None:
    """Say something on stderr, where it cannot be mistaken for a result."""
    click.echo(printable(message), err=True)
