"""What is read does not depend on the memory budget."""

import gc
import json
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

import awacate
from awacate.corpus import reading
from awacate.corpus.io import batches
from awacate.runtime.memory import MB, release, resident_bytes


@pytest.fixture
def short_of_memory(monkeypatch):
    def start():
        monkeypatch.setattr(batches, "MOST_DOCUMENTS", 3)
        monkeypatch.setattr(reading, "is_short", lambda more: True)

    return start


@pytest.mark.parametrize("name", ["a.csv", "a.zip"])
@pytest.mark.parametrize(
    ("last", "first"), [("25/02/2024", datetime(2024, 2, 1, tzinfo=UTC)), ("02/25/2024", None)]
)
def test_the_order_of_day_and_month(tmp_path, short_of_memory, name, last, first):
    dates = [*(f"{day:02}/02/2024" for day in range(1, 14)), last]
    (tmp_path / "a.csv").write_text("text,label,date\n" + "".join(f"x,a,{d}\n" for d in dates))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / "a.csv", "a.csv")
    expected = [document.date for document in awacate.read_corpus(tmp_path / name)]
    assert expected[0] == first
    short_of_memory()
    assert [document.date for document in awacate.read_corpus(tmp_path / name)] == expected


def test_a_field_that_comes_late(tmp_path, short_of_memory):
    records = [{"text": "x", "tag": "t"}] * 7 + [{"text": "y", "label": "a"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    short_of_memory()
    found = awacate.read_corpus(tmp_path / "a.jsonl")
    assert [document.labels for document in found] == [None] * 7 + [("a",)]


def test_a_workbook_that_would_not_fit_is_refused_before_it_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    for row in ["text", "label"], ["goal", "sport"]:
        book.active.append(row)
    book.save(path := tmp_path / "a.xlsx")
    gc.collect()  # What earlier tests left could otherwise be freed, and make room.
    release()
    with awacate.using_memory(f"{resident_bytes() // MB + 100}MB"):
        assert len(awacate.read_corpus(path)) == 1
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/worksheets/sheet2.xml", bytes(50 * MB))
        with pytest.raises(awacate.ConfigError, match=r"the workbook .* needs about"):
            awacate.read_corpus(path)
