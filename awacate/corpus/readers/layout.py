"""Finds the separator and the header of a table from its first lines."""

import re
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
_URIS = re.compile(r"(?:\s*<\w+:[^<>\s]+>)+\s*")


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
    names: list[str]
    """Of the columns, if there is no header. A blank one goes by its position."""
    quote: str = '"'


def find_layout(head: Sequence[str], separators: str, options: ReadOptions) -> Layout:
    """The best reading of a table's first lines. Of equal separators, the first wins."""
    text = "".join(head)

    def merit(layout: Layout) -> tuple[int, float, bool]:
        is_table = layout.width > 1
        cells = _quoted_cells(text, layout.separator, layout.quote) if is_table else []
        is_quoted = any("\n" not in cell for cell in cells)
        return layout.known_names, layout.regularity * is_table, is_quoted

    layouts = (
        _layout(head, separator, quote, options)
        for separator in separators
        for quote in ("\"'" if _has_single_quotes(text, separator) else '"')
    )
    return max(layouts, key=merit)


def _quoted_cells(text: str, separator: str, quote: str) -> list[str]:
    """The whole cells in quotes. The pattern starts with the quote, which is fast to search for."""
    inside, other = f"(?:[^{quote}]++|{quote * 2})*+", rf"[^{separator}\n]"
    return re.findall(f"{quote}(?<!{other}{quote}){inside}{quote}(?!{other})", text)


def _has_single_quotes(text: str, separator: str) -> bool:
    """A text may well be in apostrophes, so every line must have some, or cells must need them."""
    cells = _quoted_cells(text, separator, "'")
    short = [cell for cell in cells if "\n" not in cell]
    return (
        len(short) >= max(2, text.count("\n") - 1)
        or len(cells) - len(short) > 1
        or any(separator in cell for cell in short)
        or any(re.search(r"\w''\w", cell) for cell in cells)
    )


def _layout(head: Sequence[str], separator: str, quote: str, options: ReadOptions) -> Layout:
    rows = dict(islice(_rows(head, separator, quote), ROWS_LOOKED_AT)) or {0: []}
    return attrs.evolve(layout_of_rows(rows, options, separator), quote=quote)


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
    guessed = [""] * len(first)
    if any(map(_URIS.fullmatch, first)) and len(first) > 1:  # Annif's, which has no header.
        has_header, known = False, 2
        by_length = sorted(
            range(len(first)), key=lambda n: (not _URIS.fullmatch(first[n]), len(first[n]))
        )
        guessed[by_length[0]], guessed[by_length[-1]] = "labels", "text"
    widths = [len(row) for line, row in rows.items() if line >= start]
    padded = len(first) > 1 and all(cell.startswith(" ") for cell in first[1:])
    regularity = widths.count(len(first)) / len(widths)
    return Layout(
        separator, start, len(first), has_header, known, regularity, padded and has_header, guessed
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


def _rows(head: Sequence[str], separator: str, quote: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of lines before it."""
    reader, line = csv.reader(head, delimiter=separator, quotechar=quote), 0
    with suppress(csv.Error):
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = reader.line_num
