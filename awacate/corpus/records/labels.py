"""Reads the labels in one value: a name, a list, a list written in a cell, or an object."""

import ast
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

from .values import is_missing, to_name

Labels = tuple[str, ...] | None
WHOLE = "none"
"""The separator that parts nothing."""

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ITEM = re.compile(rf"""\s*(?:(?:np\.str_\(|u)?({_QUOTED})\)?|([^,'"\s][^,]*))""")
_LIST = re.compile(
    r"""(?:array\()?\[(.*)\](?:,\s*dtype=\S+\))?|\{(.*)\}|c?\((\s*['"].*)\)""", re.DOTALL
)
"""As Python, numpy, PostgreSQL and R write them."""
_OBJECT = re.compile(rf"\[?\s*\{{\s*(?:{_QUOTED})\s*:")
_NULLS = "None", "null", "NULL", "nan"
_SHEET_ERROR = re.compile(r"#(N/[ADB]|NV|[¡¿]?(DIV/0|REF|NUM|NULL|NAME|VALUE|VALOR|NOMBRE)[!?])")
"""As a spreadsheet shows a failed formula."""
_NUMBERS = re.compile(r"[-\d.\s]+|(?:\s*(?:True|False))+\s*")
_FLAG_ROW = re.compile(r"[01](?:[ ,;|]+[01]){2,}")
_BRACKETED = re.compile(r"(?:<[^<>\s]+>[\s,;]*)+")
_URI = re.compile(r"<(\w+:.+)>")
_NAMES = "name", "label", "display_name", "title", "term", "value"
_CODES = "uri", "qcode", "code", "literal"
_TRUE, _FALSE = (
    ("1", "true", "yes", "y", "x", "t", "sí", "si", "bai", "oui", "ja"),
    ("0", "false", "no", "ez", "non", "nein", "n", "f", "", "na", "nan", "#n/a"),
)
_FLAGS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)


class LabelNames(dict[str, str]):
    """By code, the first name that a label came with. It may have another in each language."""

    keeps_codes = False
    """With a vocabulary, which has the names."""

    def of(self, code: str | None, name: str | None) -> str | None:
        return self.setdefault(code, code if self.keeps_codes else name or code) if code else name


def to_labels(
    value: object, separator: str | None = None, names: LabelNames | None = None
) -> Labels:
    """`None` for a null, which nobody has labelled; `()` for an empty list or cell."""
    if is_missing(value) or (isinstance(value, str) and _SHEET_ERROR.fullmatch(value.strip())):
        return None
    if isinstance(value, str):
        value = _in_cell(value.strip())
    items = _items(value, LabelNames() if names is None else names)
    found = [name for name in map(to_name, items) if name]
    has_booleans = any(type(item).__name__ in ("bool", "bool_") for item in items)
    if are_flags(found) and (has_booleans or len(set(found)) < len(found)):
        raise flags_error(value)
    if separator and separator != WHOLE:
        found = [part.strip() for name in found for part in name.split(separator)]
    return tuple(dict.fromkeys(filter(None, found)))


def to_flag(value: object) -> bool | None:
    """`None` if it is no flag."""
    if not (isinstance(value, str | Real) or is_missing(value)):
        return None
    return _FLAGS.get((to_name(value) or "").lower().removesuffix(".0"))


def are_flags(names: Iterable[str]) -> bool:
    listed = [name.lower().removesuffix(".0").removesuffix(".") for name in names]
    return len(listed) > 1 and {"0", "1", "true", "false"}.issuperset(listed)


def flags_error(value: object) -> ValueError:
    return ValueError(
        f"{value!r:.60} is a row of flags. List the labels' names instead, or give each label a "
        "column of its own."
    )


def _in_cell(cell: str) -> Any:
    if cell.startswith("<") and _BRACKETED.fullmatch(cell):
        return [_URI.sub(r"\1", one) for one in re.findall("<[^>]+>", cell)]
    if _FLAG_ROW.fullmatch(cell):
        raise flags_error(cell)
    if cell in ("()", "set()", "character(0)"):
        return []
    if not (found := _LIST.fullmatch(cell)):
        return cell
    # Only objects are parsed whole. Python would join numpy's ['a' 'b'], and make 7.10 into 7.1.
    for parse in (json.loads, ast.literal_eval) if _OBJECT.match(cell) else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell)
    inside = found[found.lastindex or 0]
    if re.search(r"[][{}]", re.sub(_QUOTED, "", inside)):
        if cell.startswith(("[[", "[{", "{")):
            raise ValueError(f'{cell!r:.60} is no list of labels. Write it as ["a", "b"].')
        return cell
    items = _ITEM.findall(re.sub(r"\s+", ",", inside) if _NUMBERS.fullmatch(inside) else inside)
    if cell[0] == "[" and len(items) == 1 and items[0][1] and not _NUMBERS.fullmatch(inside):
        return cell  # Such as [draft].
    if any(bare.startswith("...") for _, bare in items):
        raise ValueError(f"{cell!r:.60} was cut short when it was written. Export it as a list.")
    return [_unquoted(quoted) if quoted else bare for quoted, bare in items if bare not in _NULLS]


def _unquoted(quoted: str) -> str:
    if "\\" not in quoted:
        return quoted[1:-1]
    try:
        return str(json.loads(quoted) if quoted[0] == '"' else ast.literal_eval(quoted))
    except (ValueError, SyntaxError):
        return quoted[1:-1]


def _items(value: Any, names: LabelNames) -> list[Any]:
    if isinstance(value, Mapping):
        return _in_object(value, names)
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    return [
        one
        for item in value
        for one in (_in_object(item, names) if isinstance(item, Mapping) else [item])
    ]


def _in_object(value: Mapping[Any, Any], names: LabelNames) -> list[Any]:
    """A label with its name and code, Label Studio's choices, or flags by name as spaCy has."""
    name, code = (
        next((value[key] for key in keys if isinstance(value.get(key), str)), None)
        for keys in (_NAMES, _CODES)
    )
    if name or code:
        score = value.get("score", value.get("value"))
        return [] if isinstance(score, float | bool) and score < 0.5 else [names.of(code, name)]
    if isinstance(value.get("choices"), list | tuple):
        return list(value["choices"])
    if isinstance(value.get("taxonomy"), list):
        return ["/".join(map(str, path)) for path in value["taxonomy"]]
    if "id" not in value and all(
        flag is None or (isinstance(flag, Real) and 0 <= float(flag) <= 1)
        for flag in value.values()
    ):
        return [label for label, flag in value.items() if flag and flag >= 0.5]
    raise ValueError(
        f"cannot tell which part of {value!r:.60} is the label. Give its path to `label_field=`."
    )
