"""What calamine does not tell of a sheet: how far it reaches, and OpenDocument's merged cells.

calamine sets aside memory for every cell up to the farthest, and ends the process if there is not
enough. So the reach is found first. Only a sheet that shows signs of needing it is gone through.
"""

import posixpath
import re
from collections.abc import Callable, Collection
from xml.parsers import expat
from zipfile import ZipFile

import attrs

from awacate.runtime.memory import MB

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column, from 0, of the first cell and of the last."""

_CELL_BYTES = 32
_FREE_CELLS = 128 * MB // _CELL_BYTES
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_SPAN = re.compile(rb'rows-spanned="(?!1")')
_GAP = re.compile(rb'-repeated="\d{3,}"(?![^>]*/></table:table-row>)')


@attrs.define
class Grid:
    rows: int = 0
    columns: int = 0
    xml_size: int = 0
    merges: list[Merge] = attrs.Factory(list)

    @property
    def memory(self) -> int:
        return self.rows * self.columns * _CELL_BYTES

    @property
    def is_mostly_empty(self) -> bool:
        """A filled cell takes over 20 bytes of XML, so then fewer than one in 20 is."""
        return self.rows * self.columns > max(_FREE_CELLS, self.xml_size)

    @property
    def corner(self) -> str:
        letters, left = "", self.columns
        while left:
            left, last = divmod(left - 1, 26)
            letters = chr(ord("A") + last) + letters
        return f"{letters}{self.rows}"


def grids_of_xlsx(package: ZipFile, names: Collection[str]) -> dict[str, Grid]:
    grids = {}
    for name, path in _sheet_paths(package).items():
        if name not in names or path not in package.namelist():
            continue
        size = package.getinfo(path).file_size
        with package.open(path) as file:
            said = _DIMENSION.search(file.read(4096))
        # The dimension may be missing, and it counts cells that have only a style.
        if size < MB or (said and Grid(int(said[2]), _column(said[1]), size).is_mostly_empty):
            rows, columns = 0, {b""}
            for cell in _FILLED_CELL.finditer(package.read(path)):
                rows = max(rows, int(cell[2]))
                columns.add(cell[1])
            grids[name] = Grid(rows, max(map(_column, columns)), size)
    return grids


def grids_of_ods(package: ZipFile) -> dict[str, Grid]:
    content = package.read("content.xml")
    if not _SPAN.search(content) and not any(
        _GAP.search(table, table.find(b"<table:table-row"), table.rfind(b"value-type="))
        for table in content.split(b"</table:table>")
    ):
        return {}
    grids, grid = {}, Grid()
    top = bottom = column = 0

    def see(tag: str, given: dict[str, str]) -> None:
        nonlocal grid, top, bottom, column
        if tag == "table:table":
            grid, bottom = Grid(xml_size=len(content)), 0
            grids[given.get("table:name", "")] = grid
        elif tag == "table:table-row":
            top, column = bottom, 0
            bottom += int(given.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (span := int(given.get("table:number-rows-spanned", 1))) > 1:
                grid.merges.append(((top, column), (top + span - 1, column)))
            column += int(given.get("table:number-columns-repeated", 1))
            if "office:value-type" in given:
                grid.rows, grid.columns = bottom, max(grid.columns, column)

    _parse(content, see)
    return grids


def _sheet_paths(package: ZipFile) -> dict[str, str]:
    names, targets = {}, {}

    def see(tag: str, given: dict[str, str]) -> None:
        given = {key.rpartition(":")[2]: value for key, value in given.items()}
        if "Target" in given:
            targets[given.get("Id")] = posixpath.join("/xl", given["Target"])[1:]
        elif tag.rpartition(":")[2] == "sheet":
            names[given.get("name", "")] = given.get("id")

    for part in {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"}.intersection(package.namelist()):
        _parse(package.read(part), see)
    return {name: targets.get(key, "") for name, key in names.items()}


def _parse(xml: bytes, see: Callable[[str, dict[str, str]], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = see
    parser.Parse(xml, True)


def _column(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
