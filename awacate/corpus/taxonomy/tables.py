"""Vocabularies as tables: a plain one, Annif's, and IPTC's spreadsheet."""

import re
from collections.abc import Iterator
from itertools import takewhile

import attrs

from awacate.components import hooks
from awacate.corpus.io.source import Source
from awacate.corpus.readers.layout import ROWS_LOOKED_AT, find_layout
from awacate.corpus.readers.table import CSV, table_rows
from awacate.corpus.readers.workbook import Workbook, sheet_rows
from awacate.corpus.records.labels import to_flag
from awacate.corpus.records.values import label_key
from awacate.errors import CorpusError, few

from .columns import Column, columns_of, count_known
from .concept import Concept

_SEVERAL = re.compile(r"\s*[;|\n]\s*")
_BLANKS = {"null", "none", "nil", "nan", "n/a", "#n/a", "na", "-", "–", "—", "0", "-1", "\\n"}
"""What people and databases write for no parent."""


def read_table(source: Source) -> list[Concept]:
    if (
        source.start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
        or source.suffix in Workbook.suffixes
    ):
        sheets = list(map(_filled, sheet_rows(source)))
    else:
        layout = find_layout(source.head, CSV.separators, source.options)
        sheets = [_filled(table_rows(source.lines(), attrs.evolve(layout, start=0), source))]
    rows = max(sheets, key=lambda own: (_header_row(own) is not None, len(own)), default=[])
    return _concepts(*_under_header(rows, source.name), source.name) if rows else []


def _filled(rows: Iterator[list[str]]) -> list[list[str]]:
    return list(filter(any, (list(map(_bare, row)) for row in rows)))


def _header_row(rows: list[list[str]]) -> int | None:
    """Only titles may come above it, and those have one cell."""
    titles = len(list(takewhile(lambda row: sum(map(bool, row)) == 1, rows[:ROWS_LOOKED_AT])))
    if titles < len(rows) and count_known(rows[titles]) >= 2:
        return titles
    return 0 if rows and len(rows[0]) == 1 and titles > 1 and count_known(rows[0]) else None


def _under_header(rows: list[list[str]], file: str) -> tuple[list[Column], list[list[str]]]:
    if (number := _header_row(rows)) is not None:
        header, rows = rows[number], rows[number + 1 :]
        columns = columns_of(header)
        if wide := next((row for row in rows if any(row[len(header) :])), None):
            raise CorpusError(
                f"{file}: the row of {wide[0]!r} has more cells than the header. Quote cells with "
                "separators."
            )
        unread = [name for name, own in zip(header, columns, strict=True) if name and not own.role]
        if unread and all(own.role != "level" for own in columns):
            hooks.notice(f"{file}: passing over {few(unread)}. It reads label, name and parent.")
        return columns, rows
    if (width := max(map(len, rows))) > 3 or (count_known(rows[0][:1]) and width > 1):
        raise CorpusError(
            f"{file}: cannot tell what its {width} columns are. Head them label, name and parent."
        )
    # Annif's third column is a notation.
    ids, third = {row[0] for row in rows}, {cell for row in rows for cell in row[2:]}
    is_notation = "://" in rows[0][0] and ids.isdisjoint(third)
    return [Column("id"), Column("name"), Column("id" if is_notation else "parent")], rows


def _concepts(columns: list[Column], rows: list[list[str]], file: str) -> list[Concept]:
    found: dict[str, Concept] = {}
    above: dict[int, str] = {}
    for row in rows:
        cells = [
            (n, *own, cell) for n, (own, cell) in enumerate(zip(columns, row, strict=False)) if cell
        ]
        if not (ids := [(n, cell) for n, role, _, cell in cells if role == "id"]):
            continue
        # IPTC writes "(retired)" after a URI.
        concept = Concept(id := ids[0][1].split()[0] if "://" in ids[0][1] else ids[0][1])
        concept.codes = {f"column {n}": cell for n, cell in ids[1:]}
        for number, role, language, cell in cells:
            if role == "name":
                concept.add_name(cell, language)
            elif role == "synonym":
                concept.synonyms += _SEVERAL.split(cell)
            elif role == "parent":
                concept.parents.append(cell)
            elif role == "retired":
                concept.retired = to_flag(cell) is not False and cell.lower() not in _BLANKS
            elif role == "level":  # A topic is under the last one to its left.
                above = {n: code for n, code in above.items() if n < number}
                concept.parents += list(above.values())[-1:]
                above[number] = id
        if (earlier := found.setdefault(label_key(id), concept)) is not concept:
            _merge(earlier, concept, file)
    nested = [concept for concept in found.values() if concept.parents]
    spellings = {
        label_key(own) for one in found.values() if nested for own in one.spellings().values()
    }
    for concept in nested:
        concept.parents = [one for cell in concept.parents for one in _parents(cell, spellings)]
    return list(found.values())


def _merge(earlier: Concept, later: Concept, file: str) -> None:
    """A label may have a row for each of its parents."""
    for language, name in later.names.items():
        if (first := earlier.names.setdefault(language, name)) != name:
            raise CorpusError(
                f"{file} lists {later.id!r} twice, as {first!r} and as {name!r}. Give each its own "
                "label, or put one under `synonyms`. Capitals do not tell labels apart."
            )
    earlier.parents += later.parents
    earlier.synonyms += later.synonyms


def _parents(cell: str, listed: set[str]) -> list[str]:
    if label_key(cell) in listed:
        return [cell]
    return [
        own
        for own in map(_bare, _SEVERAL.split(cell))
        if own and (own.lower() not in _BLANKS or label_key(own) in listed)
    ]


def _bare(cell: str) -> str:
    """Annif writes a URI in angle brackets."""
    cell = cell.strip()
    return cell[1:-1] if cell.startswith("<") and cell.endswith(">") and ":" in cell else cell
