"""CSV and TSV, as spreadsheets, programs and people write them."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import ClassVar

import attrs

from awacate.components import hooks
from awacate.corpus.io.private_csv import csv
from awacate.corpus.io.source import Source
from awacate.errors import CorpusError, counted, few

from .base import Reader, Record
from .layout import Layout, find_layout


@attrs.frozen
class CSV(Reader, name="csv"):
    """A table whose cells are parted by commas, semicolons, tabs or bars."""

    separators: ClassVar[str] = ",;\t|"

    def records(self, source: Source) -> Iterator[Record]:
        layout = find_layout(source.head, self.separators, source.options)
        lines = source.lines()
        if titles := [line.strip() for line in islice(lines, layout.start) if line.strip()]:
            hooks.notice(
                f"{source.name}: the header is on line {layout.start + 1}. "
                f"Passing over what is above it: {few(title[:60] for title in titles)}."
            )
        return records_of_rows(table_rows(lines, layout, source), layout, source)

    def recognises(self, source: Source) -> bool:
        layout = find_layout(source.head, self.separators, source.options)
        if layout.width < 2 or source.opening.startswith(("{", "[", "<")):  # JSON or markup
            return False
        if layout.known_names > (layout.start > 0):
            return True
        # Prose has commas too, so take it for a table only if labels or fields are expected.
        expected = source.labelled or bool(source.options.named_fields)
        return expected and layout.regularity > 0.9


@attrs.frozen
class TSV(CSV, name="tsv"):
    """A table whose cells are parted by tabs, with or without quoting."""

    suffixes = (".tab",)
    separators = "\t,;|"


def table_rows(lines: Iterator[str], layout: Layout, source: Source) -> Iterator[list[str]]:
    split = _judged_rows if layout.separator == "\t" or layout.quote == "'" else _quoted_rows
    return split(lines, layout, source)


def records_of_rows(rows: Iterator[list[str]], layout: Layout, source: Source) -> Iterator[Record]:
    """Name the cells of each row, and check that none is missing."""
    first = next((row for row in rows if any(map(str.strip, row))), None)
    if first is None:
        return
    has_header = layout.has_header
    names = column_names(first if has_header else (layout.names + [""] * len(first))[: len(first)])
    width = len(names)
    needed = max(n for n, cell in enumerate(first, 1) if cell.strip()) if has_header else width
    header, empty = first if has_header and width > 1 else None, has_header
    if not has_header:
        yield dict(zip(names, first, strict=True))
    for row in rows:
        # In a table of one column, `""` is an empty text and not an empty row.
        if not row or (width > 1 and not row[0].strip() and not any(map(str.strip, row))):
            continue
        if row == header:
            hooks.notice(f"{source.name}, line {source.line}: passing over a second header.")
            continue
        if len(row) != width and (len(row) < needed or any(map(str.strip, row[width:]))):
            advice = "Add what is missing" if len(row) < width else "Quote cells with separators"
            raise source.error(
                f"this row has {counted(len(row), 'field')}, but the first has {width}. {advice}."
            )
        empty = False
        yield dict(zip(names, row))  # noqa: B905, as a keyword doubles the cost of the call
    if empty and source.labelled:
        raise CorpusError(
            f"{source.name} has a header ({few(names, 30)}) but no documents. Add rows below it."
        )


def column_names(header: list[str]) -> list[str]:
    """A column with no name goes by its position, and a repeated name has it added."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell.strip() or str(position)
        names[f"{name} ({position})" if name in names else name] = None
    return list(names)


def _quoted_rows(lines: Iterator[str], layout: Layout, source: Source) -> Iterator[list[str]]:
    rows = csv.reader(
        lines, delimiter=layout.separator, skipinitialspace=layout.padded, strict=True
    )
    start = first = layout.start + 1
    try:
        for row in rows:
            source.line = start
            yield row if len(row) <= layout.width else _in_single_quotes(row, layout)
            start = first + rows.line_num
    except csv.Error as error:
        source.line = start
        raise source.error(
            f"this row is badly quoted ({str(error).partition(' - ')[0]}). Put the whole cell in "
            'double quotes, and write a quote inside it as "".'
        ) from None


def _in_single_quotes(row: list[str], layout: Layout) -> list[str]:
    """A program that quotes with `'` only where it must may not do so in the first lines."""
    line, separator = layout.separator.join(row), layout.separator
    with suppress(csv.Error):
        cells = next(csv.reader([line], delimiter=separator, quotechar="'", strict=True))
        if len(cells) == layout.width:
            return cells
    return row


def _judged_rows(lines: Iterator[str], layout: Layout, source: Source) -> Iterator[list[str]]:
    """Some programs never quote a TSV file, and a text may start with `'`: each row is judged."""
    separator, quote = layout.separator, layout.quote
    opening = separator + quote
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(again.popleft() if again else next(lines))
        return taken[-1]

    def is_whole_row(line: str) -> bool:
        return line.count(separator) + 1 == layout.width

    def is_doubtful(lines: list[str]) -> bool:
        is_all_quoted = quote == "'" and lines[0].startswith(quote) and quote + opening in lines[0]
        return not is_all_quoted and all(map(is_whole_row, filter(str.strip, lines)))

    start = layout.start + 1
    for line in iter(take, None):
        row, cells = None, line.split(separator)
        if quote in [cell[:1] for cell in cells]:
            again.appendleft(taken.pop())
            with suppress(csv.Error):
                rest = iter(take, None)
                row = next(csv.reader(rest, delimiter=separator, quotechar=quote, strict=True))
            # A quote that opens in one text and closes in another must not swallow rows.
            if row and sum(map(is_whole_row, taken)) > 1 and is_doubtful(taken):
                row = None
                if separator != "\t":  # Texts have commas, so these lines may be one row after all.
                    source.line = start
                    raise source.error(
                        f"cannot tell whether the ' here opens a cell of {len(taken)} lines. "
                        "Save the table with double quotes."
                    )
        if row is None:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells[-1] = cells[-1].removesuffix("\n")
            row = [] if line == "\n" else cells
        source.line = start
        yield row
        start += len(taken)
        taken.clear()
