"""Reads dates that can mean only one thing. Those with no time zone are taken as UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from .values import is_missing

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_TIME = r"(?:[ T,]+(\d{1,2}:\d\d.*))?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"(\w+)[-/. ]+(\w+)[-/., ]+(\d{{4}}){_TIME}")
_CLOCK = re.compile(r"(\d+)(:.*?) ?(?:([AP])M)? ?(?:UTC|GMT)?", re.IGNORECASE)
_SPREADSHEET_DAYS = re.compile(r"[2-6]\d{4}(\.\d+)?")  # From 1954 to 2091.
_SINCE_1970 = re.compile(r"(1\d{9})(\d{3})?")


def day_comes_first(values: Iterable[object]) -> bool | None:
    """What dates such as 25/12/2024 prove about the rest of their column, if anything."""
    proofs = {
        int(found[1]) > 12
        for value in values
        if isinstance(value, str) and (found := _YEAR_LAST.fullmatch(value.strip()))
        if found[1].isdecimal() and found[2].isdecimal() and max(map(int, found.group(1, 2))) > 12
    }
    return proofs.pop() if len(proofs) == 1 else None


def to_date(value: object, day_first: bool | None = None) -> datetime | None:
    if is_missing(value):
        return None
    if isinstance(value, datetime):
        moment = value
    elif isinstance(value, date):
        moment = datetime.combine(value, time())
    elif not (written := str(value).strip()):
        return None
    elif (parsed := _parse(written, day_first)) is None:
        raise ValueError(f"{value!r:.60} is not a date, or could be two. Write it as 2024-12-31.")
    else:
        moment = parsed
    return moment if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)


def _parse(written: str, day_first: bool | None) -> datetime | None:
    if not written.isdecimal() or len(written) == len("20241231"):
        try:
            return datetime.fromisoformat(written)
        except ValueError:
            pass
    if _SPREADSHEET_DAYS.fullmatch(written):
        return datetime(1899, 12, 30, tzinfo=UTC) + timedelta(days=float(written))
    if found := _SINCE_1970.fullmatch(written):
        return datetime.fromtimestamp(int(found[1]) + int(found[2] or 0) / 1000, UTC)
    with suppress(ValueError, OverflowError):
        if found := _YEAR_FIRST.fullmatch(written):
            return _combined(date(*map(int, found.group(1, 2, 3))), found[4])
        if found := _YEAR_LAST.fullmatch(written):
            month, day = _month_and_day(found[1].lower(), found[2].lower(), day_first)
            return _combined(date(int(found[3]), month, day), found[4])
    with suppress(ValueError, OverflowError):
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(written)
    return None


def _month_and_day(first: str, second: str, day_first: bool | None) -> tuple[int, int]:
    for month, day in ((first, second), (second, first)):
        if month in _MONTH_NUMBERS:
            return _MONTH_NUMBERS[month], int(day)
    if day_first is None and int(first) != int(second):
        raise ValueError
    return (int(second), int(first)) if day_first else (int(first), int(second))


def _combined(day: date, clock: str | None) -> datetime:
    if not (found := _CLOCK.fullmatch(clock or "0:00")):
        raise ValueError
    hour = int(found[1]) % 12 + 12 * (found[3] in "Pp") if found[3] else int(found[1])
    return datetime.combine(day, time.fromisoformat(f"{hour:02}{found[2]}"))
