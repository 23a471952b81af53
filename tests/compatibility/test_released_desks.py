"""A desk that a release saved must open, whole, in every later one."""

import json
import shutil
from pathlib import Path

import pytest

import awacate
from awacate.corpus.readers.desk import FORMAT
from awacate.desk import decisions, search
from awacate.desk.categories import Categories
from awacate.desk.export import exported
from awacate.desk.file import DeskFile
from awacate.desk.importing import add_corpus

HERE = Path(__file__).parent


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_released_desk_has_all_that_it_had(number, tmp_path):
    path = Path(shutil.copy(HERE / "desks" / f"format-{number}.desk", tmp_path))
    expected = json.loads((HERE / "desks" / f"format-{number}.json").read_text("utf-8"))
    corpus = awacate.read_corpus(path)
    labels = [None if own.labels is None else list(own.labels) for own in corpus]
    assert labels == [record["labels"] for record in expected["export"]]
    with (file := DeskFile(path)).opened():
        assert (
            list(map(json.loads, b"".join(exported(file, "jsonl")).splitlines()))
            == expected["export"]
        )
        assert add_corpus(file, corpus) == {"known": len(corpus)}
        with file.reading() as db:
            assert decisions.since(db, 0, 1000) == expected["decisions"]
            known = Categories(db)
            assert {label: known.name(label) for label in expected["names"]} == expected["names"]
            for text, numbers in expected["searches"].items():
                assert search.find(db, search.Filter(text), 100) == numbers != []
