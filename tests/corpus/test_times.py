"""The hour and the zone of a date, as programs and people write them."""

from datetime import datetime

import pytest

from awacate.corpus.records.dates import to_date


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024-07-02 10:00 ET", "2024-07-02T14:00Z"),
        ("2024-01-02 10:00 PT", "2024-01-02T18:00Z"),
        ("2024-07-02 10:00 Europe/Madrid", "2024-07-02T08:00Z"),
        ("2024-03-02T10:00:00+01:00[Europe/Madrid]", "2024-03-02T09:00Z"),
        ("2024-03-02 10:00 (CET)", "2024-03-02T09:00Z"),
        ("2024-03-02 10:00 GMT +01:00", "2024-03-02T09:00Z"),
        ("2024-03-02+01:00", "2024-03-01T23:00Z"),
        ("2024-03-02Z", "2024-03-02T00:00Z"),
        ("2024-03-02 10.30", "2024-03-02T10:30Z"),
        ("3 mars 2024 à 10h30", "2024-03-03T10:30Z"),
        ("March 2, 2024 10 PM EST", "2024-03-03T03:00Z"),
        ("Mar 2, 2024, 10:00\u202fPM", "2024-03-02T22:00Z"),
        ("2024-03-02 13:00 PM", "2024-03-02T13:00Z"),
        ("Sat, 25.03.2024", "2024-03-25T00:00Z"),
    ],
)
def test_the_hour_is_right(written, meant):
    assert to_date(written, day_first=True) == datetime.fromisoformat(meant)


@pytest.mark.parametrize("zone", ["Europe/Nowhere", "(Central European Time)"])
def test_an_unknown_zone_is_not_utc(zone):
    with pytest.raises(ValueError, match="is not a date"):
        to_date(f"2024-03-02 10:00 {zone}")
