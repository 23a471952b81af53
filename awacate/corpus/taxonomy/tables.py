"""Vocabularies as tables: a plain one, Annif's, and IPTC's spreadsheet."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import attrs

from awacate.corpus.io.source import Source
from awacate.corpus.languages import language_code
from awacate.corpus.readers.layout import ROWS_LOOKED_AT, find_layout
from awacate.corpus.readers.table import CSV, table_rows
from awacate.corpus.readers.workbook import Workbook, sheet_rows
from awacate.corpus.records.fields import simplified
from awacate.corpus.records.labels import to_flag
from awacate.errors import CorpusError

from .concept import Concept

_COLUMNS = {
    "id": "newscodeuri uri id labelid conceptid key code codigo qcode newscodeqcode notation",
    "name": "label category categoria subject topic section name preflabel title term nombre izena",
    "parent": "parent parents parentid parentlabel parentcode parenturi broader padre",
    "synonym": "synonym synonyms altlabel altlabels alias aliases",
    "retired": "retired retireddate deprecated",
}
_ROLES = {name: role for role, names in _COLUMNS.items() for name in names.split()}
_LEVEL = re.compile(r"level\d+newscode")
_WITH_LANGUAGE = re.compile(r"(.+?)\s*[ _@.:(\[-]\s*([^\W\d_]{2,}(?:-\w+)?)[)\]]?")
_SEVERAL = re.compile(r"\s*[;|\n]\s*")

_Column = tuple[str, str | None]
"""Its role, and the language of its names."""


def read_table(source: Source) -> list[Concept]:
    if (
        source.start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
        or source.suffix in Workbook.suffixes
    ):
        tables = sheet_rows(source)
    else:
        layout = find_layout(source.head, CSV.separators, source.options)
        tables = [table_rows(source.lines(), attrs.evolve(layout, start=0), source)]
    return max((_concepts(rows, source.name) for rows in tables), key=len, default=[])


def _concepts(table: Iterator[list[str]], file: str) -> list[Concept]:
    rows = filter(any, (list(map(_bare, row)) for row in table))
    if not (first := list(islice(rows, ROWS_LOOKED_AT))):
        return []
    columns, start = _header(first, file)
    found: dict[str, Concept] = {}
    above: dict[int, str] = {}
    for row in chain(first[start:], rows):
        cells = [(n, *column, cell) for n, (column, cell) in enumerate(zip(columns, row)) if cell]  # noqa: B905
        if not (ids := [(n, cell) for n, role, _, cell in cells if role == "id"]):
            continue
        # IPTC writes "(retired)" after a URI.
        id = ids[0][1].split()[0] if "://" in ids[0][1] else ids[0][1]
        concept = found.get(id) or found.setdefault(id, Concept(id))
        concept.codes |= {f"column {n}": cell for n, cell in ids[1:]}
        for number, role, language, cell in cells:
            if role == "name":
                concept.add_name(cell, language)
            elif role == "synonym":
                concept.synonyms += _SEVERAL.split(cell)
            elif role == "parent":
                concept.parents += map(_bare, _SEVERAL.split(cell))
            elif role == "retired":
                concept.retired = to_flag(cell) is not False
            elif role == "level":  # A topic is under the last one to its left.
                above = {n: code for n, code in above.items() if n < number}
                concept.parents += list(above.values())[-1:]
                above[number] = id
    return list(found.values())


def _header(rows: list[list[str]], file: str) -> tuple[list[_Column], int]:
    """What each column is, and the number of rows that come before the labels."""
    for number, row in enumerate(rows):
        columns = list(map(_column, row))
        known = [n for n, (role, _) in enumerate(columns) if role]
        if len(known) >= 2 or (known and not number and len(row) == 1):
            if all(role != "id" for role, _ in columns):
                names = [n for n in known if columns[n] == ("name", None)]
                is_label = [n for n in names if simplified(row[n]) in ("label", "category")]
                columns[(is_label or names or [0])[0]] = "id", None
            return columns, number + 1
    if (width := max(map(len, rows))) > 3 or (_column(rows[0][0])[0] and len(rows[0]) > 1):
        raise CorpusError(
            f"{file}: cannot tell what its {width} columns are. Head them label, name and parent."
        )
    # Annif's third column is a notation.
    return [("id", None), ("name", None), ("id" if "://" in rows[0][0] else "parent", None)], 0


def _column(heading: str) -> _Column:
    parts = _WITH_LANGUAGE.fullmatch(heading)
    role = parts and _ROLES.get(simplified(parts[1]))
    # `label_id` is no label in Indonesian, unless it is written as one.
    is_plain = simplified(heading) in _ROLES and "(" not in heading
    if parts and role in ("name", "synonym") and not is_plain:
        is_language = parts[2] == "dk" or language_code(parts[2])
        return (role, parts[2]) if is_language else (_ROLES.get(simplified(parts[2]), ""), None)
    name = simplified(heading)
    return "level" if _LEVEL.fullmatch(name) else _ROLES.get(name, ""), None


def _bare(cell: str) -> str:
    """Annif writes a URI in angle brackets."""
    cell = cell.strip()
    return cell[1:-1] if cell.startswith("<") and cell.endswith(">") and ":" in cell else cell
