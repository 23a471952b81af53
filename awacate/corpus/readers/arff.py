"""Weka's ARFF."""

import re
from collections.abc import Iterator

import attrs

from awacate.corpus.io.source import Source
from awacate.corpus.records.fields import usual_role

from .base import Reader, Record

_QUOTED = r"""'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+(?:{_QUOTED}|([^\s{{]+))\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|([^\s,%]+)|%.*")
_WEIGHT = re.compile(r",?\s*\{[\d.eE+-]+\}$")


@attrs.frozen
class Attribute:
    name: str
    kind: str
    omitted: str | None
    """Its value in a sparse row that leaves it out."""


@attrs.frozen
class ARFF(Reader, name="arff"):
    """Weka's format. Unless names tell, the text is the string and the label the last class."""

    def records(self, source: Source) -> Iterator[Record]:
        lines = (line for line in map(str.strip, source.lines()) if line and line[0] != "%")
        attributes = list(_header(lines))
        names = [attribute.name for attribute in attributes]
        aliases = _aliases(attributes)
        for line in lines:
            line = _WEIGHT.sub("", line) if line[-1] == "}" else line
            if line.startswith("{"):
                row, given = [one.omitted for one in attributes], _values(line[1:].rstrip("}"))
                for index, value in zip(given[::2], given[1::2], strict=True):
                    if not (index and index.isdecimal() and int(index) < len(row)):
                        raise source.error(f"there is no attribute number {index}. Mend the row.")
                    row[int(index)] = value
            elif len(row := _values(line)) != len(names):
                raise source.error(
                    f"this row has {len(row)} values, but there are {len(names)} attributes. Put "
                    "each text in quotes, on one line."
                )
            record = dict(zip(names, row))  # noqa: B905, as the lengths are equal
            for role, name in aliases:
                record[role] = record[name]
            yield record

    def recognises(self, source: Source) -> bool:
        lines = (line.strip().lower() for line in source.head)
        return next((own for own in lines if own and own[0] != "%"), "").startswith("@relation")


def _header(lines: Iterator[str]) -> Iterator[Attribute]:
    for line in lines:
        if line.lower().startswith("@data"):
            return
        if found := _ATTRIBUTE.match(line):
            name, kind = found[1] or found[2] or found[3], found[4]
            if kind.startswith("{"):
                yield Attribute(name, "nominal", next(iter(_values(kind[1:].rstrip("}"))), None))
            else:
                kind = kind.split()[0].lower()
                yield Attribute(name, kind, "" if kind == "string" else "0")
        elif not line.lower().startswith("@relation"):
            raise ValueError("expected @relation, @attribute or @data here.")
    raise ValueError("it has no line @data.")


def _aliases(attributes: list[Attribute]) -> list[tuple[str, str]]:
    roles = {usual_role(attribute.name) for attribute in attributes}
    free = [attribute for attribute in attributes if not usual_role(attribute.name)]
    strings = [one.name for one in free if one.kind == "string"]
    classes = [one for one in free if one.kind == "nominal"]
    aliases = [("text", strings[0])] if len(strings) == 1 and "text" not in roles else []
    # Meka and Mulan have a class of 0 and 1 for each label.
    are_flags = len(classes) > 1 and all(one.omitted in ("0", "1") for one in classes)
    if classes and "label" not in roles and not are_flags:
        aliases.append(("label", classes[-1].name))
    return aliases


def _values(line: str) -> list[str | None]:
    return [
        (None if value == "?" else value) if found.lastindex == 3 else _unescaped(value)
        for found in _VALUE.finditer(line)
        if found.lastindex
        for value in [found[found.lastindex]]
    ]


def _unescaped(value: str) -> str:
    if "\\" not in value:
        return value
    value = value.replace("\\\\", "\0")
    for written, meant in zip("nrt'\"%", "\n\r\t'\"%", strict=True):
        value = value.replace(f"\\{written}", meant)
    return value.replace("\0", "\\")
