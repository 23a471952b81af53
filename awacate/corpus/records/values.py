"""Checks and converts the values of a record. A `ValueError` says what is wrong with one."""

import re
import unicodedata
from numbers import Integral, Real

from awacate.corpus.languages import language_code, names_no_language
from awacate.encoding import decode

_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def label_key(label: str) -> str:
    """The label without differences of case, spacing and Unicode form, for comparing.

    One empty cell makes a frame write 3 as 3.0, so those are equal too.
    """
    if label.endswith("0") and (number := _WHOLE_NUMBER.fullmatch(label)):
        return number[1]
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
    if isinstance(value, bytes):
        return decode(value)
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
    if type(value).__name__ in ("UUID", "Decimal"):  # As databases give them.
        return str(value)
    if hasattr(value, "dtype") and hasattr(value, "item"):
        return to_name(value.item())
    raise ValueError(f"expected a string or a number, not {value!r:.60}.")


def to_id(value: object) -> str | int | None:
    if isinstance(value, str):
        return value or None
    return int(value) if isinstance(value, Integral) else to_name(value)


def to_language(value: object) -> str | None:
    declared = to_name(value)
    if declared is None or names_no_language(declared):
        return None
    if code := language_code(declared):
        return code
    raise ValueError(f"{declared!r:.60} is not a language. Write it as es, spa or Spanish.")
