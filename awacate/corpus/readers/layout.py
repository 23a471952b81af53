"""Finds the separator and the header of a table from its first lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import attrs

from awacate.corpus.io.private_csv import csv
from awacate.corpus.options import ReadOptions
from awacate.corpus.records.fields import simplified, usual_role

ROWS_LOOKED_AT = 30
_LONGEST_NAME = 100


@attrs.frozen
class Layout:
    separator: str
    start: int
    """How many lines come before the header, or before the first row if there is none."""
    width: int
    has_header: bool
    known_names: int
    """How many of the header's names are usual ones, or were given by the user."""
    regularity: float
    """The share of rows that are as wide as the first."""
    padded: bool
    """Is every separator followed by a space?"""


def find_layout(head: Sequence[str], separators: str, options: ReadOptions) -> Layout:
    """The best reading of a table's first lines. Of equal separators, the first wins."""
    return max(
        (_layout(head, separator, options) for separator in separators),
        key=lambda layout: (layout.known_names, layout.regularity * (layout.width > 1)),
    )


def _layout(head: Sequence[str], separator: str, options: ReadOptions) -> Layout:
    return layout_of_rows(
        dict(islice(_rows(head, separator), ROWS_LOOKED_AT)) or {0: []}, options, separator
    )


def layout_of_rows(rows: dict[int, list[str]], options: ReadOptions, separator: str = "") -> Layout:
    """From the first rows that are not empty, each under the number of lines before it."""
    named = options.named_fields
    names = [name for given in named.values() for name in given]
    if names and all(map(str.isdecimal, names)):
        # No line is passed over here: with no header, a title cannot be told from a document.
        start = min(rows)
        known = sum(
            usual_role(cell) == role
            for position, cell in enumerate(rows[start], 1)
            for role, positions in named.items()
            if str(position) in positions
        )
        has_header = known > 0
    else:
        start, known = _header(rows, set(map(simplified, names)))
        has_header = True
    first = rows[start]
    widths = [len(row) for line, row in rows.items() if line >= start]
    padded = len(first) > 1 and all(cell.startswith(" ") for cell in first[1:])
    regularity = widths.count(len(first)) / len(widths)
    return Layout(
        separator, start, len(first), has_header, known, regularity, padded and has_header
    )


def _header(rows: dict[int, list[str]], names: set[str]) -> tuple[int, int]:
    """The line of the header, which may be below a title, and how many names in it are known."""
    usual_width = Counter(map(len, rows.values())).most_common(1)[0][0]
    candidates: list[tuple[int, bool, int]] = []
    for line, row in rows.items():
        cells = [cell for cell in row if 0 < len(cell) <= _LONGEST_NAME]
        known = sum(bool(usual_role(cell)) or simplified(cell) in names for cell in cells)
        full = len(row) == usual_width and sum(map(bool, row)) >= min(usual_width, 2)
        # After a full row, one known name (such as `topic`) is more likely data than a header.
        if known > 1 or not any(was_full for _, was_full, _ in candidates):
            candidates.append((known, full, -line))
            if full and "text" in map(usual_role, cells):
                break
    known, _, line = max(candidates, key=lambda found: (min(found[0], 2), *found[1:]))
    return -line, known


def _rows(head: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of lines before it."""
    reader, line = csv.reader(head, delimiter=separator), 0
    with suppress(csv.Error):
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = reader.line_num
