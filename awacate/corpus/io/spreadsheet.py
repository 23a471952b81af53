"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

from awacate.components import hooks

_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_LONGEST_CELL = 32_000
_NUMBER = re.compile(r" *[-+] ?[$€£]?[.,]?\d[\d.,'’ \xa0\u202f]*([eE][-+]?\d+)?[%$€£]?")
"""As any country writes one, or a telephone's. It has no operator or name, so nothing can run."""


def csv_lines(rows: Iterable[Iterable[Any]], *, first: bool = True) -> bytes:
    """The `first` lines of a file have the byte-order mark, by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if first else "utf-8", "replace")


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    elif isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = "" if value is None else str(value)
    if len(text) > _LONGEST_CELL:
        hooks.notice(f"Cells are cut at {_LONGEST_CELL:,} characters, as Excel breaks longer ones.")
        text = text[:_LONGEST_CELL] + "…"
    # An apostrophe keeps a text from being run as a formula.
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
