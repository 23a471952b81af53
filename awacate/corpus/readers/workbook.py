"""Spreadsheets: Excel's and OpenDocument's."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import attrs

from awacate.components import hooks
from awacate.corpus.io.source import Source
from awacate.corpus.limits import check_expansion
from awacate.errors import few, suggest
from awacate.runtime.memory import MB, given_budget

from .base import Reader, Record
from .layout import ROWS_LOOKED_AT, Layout, layout_of_rows
from .table import records_of_rows

_GROWTH_OF_XLS = 8
_WORKING_SPACE = 30 * MB


@attrs.frozen
class Workbook(Reader, name="xlsx"):
    """The one sheet of a workbook that has a table of documents, or the one that --sheet names."""

    suffixes = (".xlsm", ".xls", ".ods")

    def records(self, source: Source) -> Iterator[Record]:
        sheet, layout = _choose(_sheets(source), source)

        def rows() -> Iterator[list[str]]:
            for source.line, row in islice(enumerate(_rows(sheet), 1), layout.start, None):
                yield row

        return records_of_rows(rows(), layout.has_header, source)

    def recognises(self, source: Source) -> bool:
        return source.start.startswith(b"PK") and b"xl/" in source.start


def _sheets(source: Source) -> dict[str, Any]:
    import python_calamine as calamine

    with source.seekable() as file:
        try:
            has_merges, needed = True, _GROWTH_OF_XLS * file.seek(0, os.SEEK_END)
            if zipfile.is_zipfile(file):
                members = zipfile.ZipFile(file).infolist()
                packed = sum(member.compress_size for member in members)
                # calamine has no merged cells for OpenDocument, whose package has this member.
                has_merges = all(member.filename != "content.xml" for member in members)
                check_expansion(source.name, packed, sum(member.file_size for member in members))
                needed = packed + sum(map(_loaded_size, members))
            if allowed := given_budget():  # calamine cannot read a part of a sheet.
                what = f"reading the workbook {source.name}"
                allowed.require(needed + _WORKING_SPACE, what, "save the sheet as CSV")
            file.seek(0)
            book = calamine.CalamineWorkbook.from_filelike(file)
            return {
                about.name: book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
                for about in book.sheets_metadata
                if about.typ == calamine.SheetTypeEnum.WorkSheet
            }
        except (calamine.CalamineError, zipfile.BadZipFile) as error:
            raise source.error(
                f"this workbook cannot be opened ({error}). Save it again, with no password."
            ) from None


def _loaded_size(member: zipfile.ZipInfo) -> int:
    """A shared text is held twice, and a small cell takes three times as much as its XML."""
    name = member.filename.lower()
    times = 2 if "sharedstrings" in name else 3 if name.endswith((".xml", ".bin")) else 0
    return times * member.file_size


def _choose(sheets: dict[str, Any], source: Source) -> tuple[Any, Layout]:
    layouts = {}
    for name, sheet in sheets.items():
        filled = ((n, row) for n, row in enumerate(_rows(sheet)) if any(map(str.strip, row)))
        if first := dict(islice(filled, ROWS_LOOKED_AT)):
            layouts[name] = layout_of_rows(first, source.options)
    if wanted := source.options.sheet:
        chosen = [name for name in layouts if name.casefold() == wanted.casefold()]
        if not chosen:
            raise source.error(
                f"there is no sheet {wanted!r} with rows. {suggest(wanted, layouts)}"
            )
    else:
        best = max((min(layout.known_names, 2) for layout in layouts.values()), default=0)
        chosen = [name for name, layout in layouts.items() if min(layout.known_names, 2) == best]
    if len(chosen) != 1:
        problem = (
            f"{few(chosen)} could each be the sheet. Add `sheet=NAME`" if chosen else "it is empty"
        )
        raise source.error(f"{problem}.")
    if len(layouts) > 1 and not wanted:
        hooks.notice(f"{source.name}: reading the sheet {chosen[0]!r}. `sheet=` names another.")
    return sheets[chosen[0]], layouts[chosen[0]]


def _rows(sheet: Any) -> Iterator[list[str]]:
    """One at a time, as a copy of the whole sheet would double the memory."""
    if sheet.start is None:
        return
    merges = defaultdict(list)
    for (top, column), (bottom, _) in _merged_ranges(sheet):
        merges[top].append((column, bottom))
    margin = [""] * sheet.start[1]
    merged: list[tuple[int, int, Any]] = []
    for number, cells in enumerate(sheet.iter_rows()):
        row = margin + cells
        merged = [one for one in merged if one[1] >= number]
        for column, _, value in merged if any(row) else ():  # It is in each row that it spans.
            row[column] = value
        merged += [(n, bottom, row[n]) for n, bottom in merges.pop(number, ()) if n < len(row)]
        yield [cell if type(cell) is str else _as_shown(cell) for cell in row]


def _merged_ranges(sheet: Any) -> Any:
    import python_calamine as calamine

    try:
        return sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:  # OpenDocument.
        return []


def _as_shown(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
