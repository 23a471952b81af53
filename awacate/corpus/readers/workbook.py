"""Spreadsheets: Excel's and OpenDocument's."""

import os
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any
from xml.parsers.expat import ExpatError

import attrs

from awacate.components import hooks
from awacate.corpus.io.source import Source
from awacate.corpus.limits import check_expansion
from awacate.errors import few, suggest
from awacate.runtime.memory import MB, given_budget

from .base import Reader, Record
from .grids import Grid, Merge, grids_of_ods, grids_of_xlsx
from .layout import ROWS_LOOKED_AT, Layout, layout_of_rows
from .table import records_of_rows

_GROWTH_OF_XLS = 8
_WORKING_SPACE = 30 * MB
_ERROR = "\x1f"
"""Stands for a cell such as #N/A. It is white space, so a row of nothing else is an empty row."""


@attrs.frozen
class _Sheet:
    cells: Any
    merges: Sequence[Merge]


@attrs.frozen
class Workbook(Reader, name="xlsx"):
    """The one sheet of a workbook that has a table of documents, or the one that --sheet names."""

    suffixes = (".xlsm", ".xls", ".ods")

    def records(self, source: Source) -> Iterator[Record]:
        sheet, layout = _choose(*_sheets(source), source)

        def rows() -> Iterator[list[str]]:
            for source.line, row in islice(enumerate(_rows(sheet), 1), layout.start, None):
                yield row

        told = False
        for record in records_of_rows(rows(), layout, source):
            if _ERROR not in record.values():
                yield record
                continue
            if not told:
                hooks.notice(
                    f"{source.name}, line {source.line}: a cell has an error such as #N/A. "
                    "Cells like it are read as missing."
                )
                told = True
            yield {name: None if cell == _ERROR else cell for name, cell in record.items()}

    def recognises(self, source: Source) -> bool:
        return source.start.startswith(b"PK") and b"xl/" in source.start


def sheet_rows(source: Source) -> list[Iterator[list[str]]]:
    """Those of each visible sheet, with nothing taken for a header."""
    return list(map(_rows, _sheets(source)[0].values()))


def _sheets(source: Source) -> tuple[dict[str, _Sheet], list[str]]:
    """The sheet that is asked for, or else the visible ones; and the names of the others."""
    import python_calamine as calamine

    wanted = (source.options.sheet or "").casefold()
    with source.seekable() as file:
        try:
            package = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
            _check_size(file, package, source)
            is_ods = package is not None and "content.xml" in package.namelist()
            # calamine loads all of an OpenDocument file as it opens it, but Excel's sheets singly.
            grids = grids_of_ods(package) if package and is_ods else {}
            _check_grids(grids, source)
            file.seek(0)
            book = calamine.CalamineWorkbook.from_filelike(file)
            visible = {
                about.name: about.visible == calamine.SheetVisibleEnum.Visible
                for about in book.sheets_metadata
                if about.typ == calamine.SheetTypeEnum.WorkSheet
            }
            names = [n for n in visible if (n.casefold() == wanted if wanted else visible[n])]
            if package and not is_ods:
                _check_grids(grids_of_xlsx(package, names), source)
            sheets = {}
            for name in names:
                cells = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                merges = grids.get(name, Grid()).merges if is_ods else cells.merged_cell_ranges
                sheets[name] = _Sheet(cells, merges)
            return sheets, [name for name in visible if name not in sheets]
        except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, ExpatError) as error:
            raise source.error(
                f"this workbook cannot be opened ({error}). Save it again, with no password."
            ) from None


def _check_size(file: IO[bytes], package: zipfile.ZipFile | None, source: Source) -> None:
    needed = _GROWTH_OF_XLS * file.seek(0, os.SEEK_END)
    if package:
        members = package.infolist()
        packed = sum(member.compress_size for member in members)
        check_expansion(source.name, packed, sum(member.file_size for member in members))
        needed = packed + sum(map(_loaded_size, members))
    _require(needed, source)


def _check_grids(grids: dict[str, Grid], source: Source) -> None:
    for name, grid in grids.items():
        if grid.is_mostly_empty:
            raise source.error(
                f"the sheet {name!r} reaches {grid.corner} but is nearly empty, and would take "
                f"at least {grid.memory // MB:,}MB to read. Delete the stray cells in its last row "
                "or column, or copy the table to a new workbook."
            )
    _require(sum(grid.memory for grid in grids.values()), source)


def _require(needed: int, source: Source) -> None:
    if allowed := given_budget():  # calamine cannot read a part of a sheet.
        what = f"reading the workbook {source.name}"
        allowed.require(needed + _WORKING_SPACE, what, "save the sheet as CSV")


def _loaded_size(member: zipfile.ZipInfo) -> int:
    """A shared text is held twice, and a small cell takes three times as much as its XML."""
    name = member.filename.lower()
    times = 2 if "sharedstrings" in name else 3 if name.endswith((".xml", ".bin")) else 0
    return times * member.file_size


def _choose(sheets: dict[str, _Sheet], others: list[str], source: Source) -> tuple[_Sheet, Layout]:
    layouts = {}
    for name, sheet in sheets.items():
        filled = ((n, row) for n, row in enumerate(_rows(sheet)) if any(map(str.strip, row)))
        if first := dict(islice(filled, ROWS_LOOKED_AT)):
            layouts[name] = layout_of_rows(first, source.options)
    wanted = source.options.sheet
    if wanted and not layouts:
        raise source.error(f"there is no sheet {wanted!r} with rows. {suggest(wanted, others)}")
    if not layouts:
        hidden = f", but for what is hidden: {few(others)}. Add `sheet=NAME`" if others else ""
        raise source.error(f"it is empty{hidden}.")
    best = max(min(layout.known_names, 2) for layout in layouts.values())
    chosen = [name for name, layout in layouts.items() if min(layout.known_names, 2) == best]
    if len(chosen) > 1:
        raise source.error(f"{few(chosen)} could each be the sheet. Add `sheet=NAME`.")
    if len(layouts) + len(others) > 1 and not wanted:
        hooks.notice(f"{source.name}: reading the sheet {chosen[0]!r}. `sheet=` names another.")
    return sheets[chosen[0]], layouts[chosen[0]]


def _rows(sheet: _Sheet) -> Iterator[list[str]]:
    """One at a time, as a copy of the whole sheet would double the memory."""
    if sheet.cells.start is None:
        return
    merges = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merges:
        merges[top].append((column, bottom))
    margin = [""] * sheet.cells.start[1]
    merged: list[tuple[int, int, Any]] = []
    for number, cells in enumerate(sheet.cells.iter_rows(preserve_errors=True)):
        row = margin + cells
        merged = [one for one in merged if one[1] >= number]
        for column, _, value in merged if any(row) else ():  # It is in each row that it spans.
            row[column] = value
        merged += [(n, bottom, row[n]) for n, bottom in merges.pop(number, ()) if n < len(row)]
        yield [cell if type(cell) is str else _as_shown(cell) for cell in row]


def _as_shown(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    return _ERROR if type(cell).__name__ == "CellError" else str(cell)
