"""Checks and converts the values of a record. A `ValueError` says what is wrong with one."""

import ast
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real

from awacate.corpus.languages import language_code, names_no_language


def label_key(label: str) -> str:
    """The label without differences of case, spacing and Unicode form, for comparing."""
    return " ".join(unicodedata.normalize("NFC", label.casefold()).split())


def is_missing(value: object) -> bool:
    """Null, or one of the things that data frames write for it."""
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def to_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n".join(value)
    raise ValueError(f"expected a string, not {value!r:.60}.")


def to_title(value: object) -> str | None:
    return (str(value) if type(value) is int else to_text(value)) or None


def to_name(value: object) -> str | None:
    """One label or group, spelt so that equal ones compare equal. `None` if it is blank."""
    if isinstance(value, str):
        return str(unicodedata.normalize("NFC", value).strip()) or None
    if is_missing(value):
        return None
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Real):  # One empty cell turns a frame's 1 into 1.0.
        return str(value).removesuffix(".0")
    if hasattr(value, "dtype") and hasattr(value, "item"):
        return to_name(value.item())
    raise ValueError(f"expected a string or a number, not {value!r:.60}.")


def to_id(value: object) -> str | int | None:
    if isinstance(value, str):
        return value or None
    return int(value) if isinstance(value, Integral) else to_name(value)


def to_labels(value: object, separator: str | None = None) -> tuple[str, ...] | None:
    """`None` for a null, which nobody has labelled; `()` for an empty list or cell."""
    if isinstance(value, str) and value.startswith(("['", '["', "[]")):
        with suppress(ValueError, SyntaxError, TypeError):  # How frames write a list in a cell.
            value = ast.literal_eval(value)
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return None if is_missing(value) else _distinct([value], separator)
    listed = list(value)
    if len(listed) > 2 and all(flag in (0, 1) for flag in listed):
        raise ValueError(f"{value!r:.60} is a row of flags. List the labels' names instead.")
    return _distinct(listed, separator)


def to_language(value: object) -> str | None:
    declared = to_name(value)
    if declared is None or names_no_language(declared):
        return None
    if code := language_code(declared):
        return code
    raise ValueError(f"{declared!r:.60} is not a language. Write it as es, spa or Spanish.")


def _distinct(values: list[object], separator: str | None) -> tuple[str, ...]:
    names = [name for name in map(to_name, values) if name]
    if separator:
        names = [part.strip() for name in names for part in name.split(separator)]
    return tuple(dict.fromkeys(filter(None, names)))
