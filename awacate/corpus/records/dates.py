"""Reads dates that can mean only one thing. Those with no time zone are taken as UTC.

dateparser takes half a millisecond a date, a hundred times as long as the standard library. So it
is asked only what a month's or a time zone's name means, once for each.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from .values import is_missing

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_SPREADSHEET_DAYS = re.compile(r"[2-6]\d{4}(\.\d+)?")  # From 1954 to 2091.
_UNIX_SECONDS = re.compile(r"1?\d{9}(\.\d+)?")  # From 1973 to 2033.
_UNIX_MILLISECONDS = re.compile(r"(1\d|[3-9])\d{11}(\.\d+)?")  # Not 202412312359.
_CLOCK = re.compile(
    r"""(?:[ ,]+|(?<=\d)T) (\d\d?) (:\d\d (?::\d\d (?:[.,]\d+)?)? | [.h]\d\d\b | (?=\ ?[AP]\.?M\b))
    \ * (?:([AP])\.?\ ?M\b\.?)?
    \ * (?:\(?([A-Z]+ (?:/[A-Z_/]+)? (?:\ ?[+-][\d:]+)? | [+-][\d:]+)\)?  # The zone,
    (?:(?<=\d)\ [A-Z]+ | \ *\(.*\) | \[.*\])?)?                           # and its name.
    \ * (\d{4})? $                                     # C and Java put the year last.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOT_ISO = re.compile(r"[-\d]{10}(?:([-+]\d\d:\d\d|Z)|.\d\d\.\d\d)")
"""`fromisoformat` would take a day's zone for its hour, and the 30 of 10.30 for a fraction."""
_AMERICAN = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
"""These follow summer time, which dateparser's do not."""
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*(?:, *| +))?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?")
_YEAR_LAST = re.compile(rf"{_WEEKDAY}(\w+)[-/. ]+(\w+)[-/., ]+(\d{{4}}|\d\d)")
_NUMERIC = re.compile(rf"\s*{_WEEKDAY}(\d\d?)[-/. ]+(\d\d?)[-/., ]+\d{{4}}", re.IGNORECASE)
_WORDED = re.compile(r"(\D{,30})(\d\d?)(\D{1,30})(\d{4})(\D{,10})")


class DayOrder:
    """What dates such as 25/12/2024 prove about the rest of their column, in all its batches."""

    def __init__(self) -> None:
        self._proofs = defaultdict[str, set[bool]](set)

    def see(self, field: str, values: Iterable[object]) -> None:
        self._proofs[field] |= {
            int(found[1]) > 12
            for value in {value for value in values if type(value) is str}
            if (found := _NUMERIC.match(value)) and max(int(found[1]), int(found[2])) > 12
        }

    def day_first(self, fields: Iterable[str]) -> bool | None:
        proofs = {proof for field in fields for proof in self._proofs[field]}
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
    else:
        try:
            moment = _parse(written, day_first)
        except (ValueError, OverflowError):
            raise ValueError(
                f"{value!r:.60} is not a date, or could be two. Write it as 2024-12-31."
            ) from None
    return moment if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)


def _parse(written: str, day_first: bool | None) -> datetime:
    if written[4:5] != "-":
        if _UNIX_SECONDS.fullmatch(written):
            return datetime.fromtimestamp(float(written), UTC)
        if _UNIX_MILLISECONDS.fullmatch(written):
            return datetime.fromtimestamp(float(written) / 1000, UTC)
        if _SPREADSHEET_DAYS.fullmatch(written):
            return datetime(1899, 12, 30, tzinfo=UTC) + timedelta(days=float(written))
    odd = len(written) in (11, 16) and _NOT_ISO.fullmatch(written)
    if odd and odd[1]:
        return datetime.fromisoformat(f"{written[:10]}T00:00{odd[1]}")
    if not odd and (not written.isdecimal() or len(written) == len("20241231")):
        try:
            return datetime.fromisoformat(written)
        except ValueError:
            pass
    written = " ".join(written.split())  # Browsers and Java put a narrow space before PM.
    if not (found := _CLOCK.search(written)):
        return datetime.combine(_day(written, day_first, has_clock=False), time(), UTC)
    hour, rest, half, zone, year = found.groups("")
    if half and int(hour) <= 12:
        hour = str(int(hour) % 12 + 12 * (half in "Pp"))
    if not (offset := _zone(zone)):
        raise ValueError
    day = _day(f"{written[: found.start()]} {year}".rstrip(), day_first, has_clock=True)
    return datetime.combine(day, time.fromisoformat(f"{hour:0>2}:{rest[1:] or '00'}"), offset)


def _day(written: str, day_first: bool | None, *, has_clock: bool) -> date:
    if found := _YEAR_FIRST.fullmatch(written):
        return date(*map(int, found.groups()))
    if found := _YEAR_LAST.fullmatch(written.lower()):
        first, second, year = found.groups()
        for month, day in ((second, first), (first, second)):
            if month in _MONTH_NUMBERS and day.isdecimal():
                if len(year) == 2 and has_clock:  # As in old mail. Alone, it could be the day.
                    year = ("19" if year > "68" else "20") + year
                if len(year) == 4:
                    return date(int(year), _MONTH_NUMBERS[month], int(day))
        if first.isdecimal() and second.isdecimal():
            if len(year) == 2 or (day_first is None and int(first) != int(second)):
                raise ValueError
            day, month = (first, second) if day_first else (second, first)
            return date(int(year), int(month), int(day))
    if (found := _WORDED.fullmatch(written)) and (named := _month(*found.group(1, 3, 5))):
        return date(int(found[4]), named, int(found[2]))
    raise ValueError


@lru_cache(maxsize=4096)
def _month(before_day: str, before_year: str, after_year: str) -> int | None:
    """The month that the words around a day and a year name, in any language."""
    found = _by_dateparser(f"{before_day}13{before_year}2001{after_year} 00:00")
    return found.month if found and (found.day, found.year) == (13, 2001) else None


@lru_cache(maxsize=4096)
def _zone(written: str) -> tzinfo | None:
    if written.upper() in ("", "UTC", "GMT"):
        return UTC
    if "/" in written or written in _AMERICAN:
        from zoneinfo import ZoneInfo

        with suppress(KeyError, OSError):
            return ZoneInfo(f"America/{_AMERICAN[written]}" if written in _AMERICAN else written)
        return None
    if written[0] in "+-Z":
        with suppress(ValueError):
            return time.fromisoformat(f"00:00{written}").tzinfo
    from email.utils import parsedate_to_datetime

    example = f"13 Jan 2001 01:00 {written.replace(' ', '')}"
    if written.isalpha() and (known_to_mail := parsedate_to_datetime(example).tzinfo):
        return known_to_mail
    found = _by_dateparser(example, ["en"])
    if not found or found.replace(tzinfo=None) != datetime(2001, 1, 13, 1):
        return None
    return timezone(found.utcoffset() or timedelta())


def _by_dateparser(written: str, languages: list[str] | None = None) -> datetime | None:
    """Only whole dates: neither `yesterday` nor `March`."""
    from dateparser.date import DateDataParser

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    parser = DateDataParser(languages, settings=settings)
    found: datetime | None = parser.get_date_data(written).date_obj
    return found
