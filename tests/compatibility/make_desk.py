"""Writes a small desk of the current format into `desks/`, with what it should give.

The files of a format that has been released are never made again.
"""

import json
from pathlib import Path

import awacate
from awacate.corpus.readers.desk import FORMAT
from awacate.corpus.taxonomy.concept import Concept
from awacate.corpus.taxonomy.scheme import Scheme
from awacate.desk import categories, decisions, queue, search
from awacate.desk.decisions import Decision
from awacate.desk.export import exported
from awacate.desk.file import DeskFile
from awacate.desk.importing import add_corpus

path = Path(__file__).with_name("desks") / f"format-{FORMAT}.desk"
news = awacate.read_corpus(Path(awacate.__file__).parent / "demo" / "news.jsonl")[:12]
others = [
    {
        "id": 7,
        "title": "球队赢得比赛",
        "text": "البُنوك l'économie",
        "date": "2024-03-01",
        "wire": "a",
    },
    {"id": 8, "text": "Bihar euria egingo du"},
    {"id": 9, "text": "Dos goles"},
]
with (file := DeskFile(path)).opened():
    for documents in news, others:
        add_corpus(file, awacate.read_corpus(documents, labelled=False))
    with file.writing() as db:
        categories.add(db, [("rain", ["euri*"]), ("sport", None)])
        categories.load_vocabulary(db, Scheme([Concept("sport", names={"en": "Sports"})], None))
        decisions.record(
            db, "an editor", "editor", [Decision(1, []), Decision(13, ["sport", "rain"])]
        )
        decisions.record(db, "model 0", "model", [Decision(15, ["sport"], "model")])
        categories.rename(db, "rain", "storms", "an editor")
        queue.skip(db, 14, "an editor")
        known = categories.Categories(db)
        expected = {
            "decisions": decisions.since(db, 0, 1000),
            "names": {label: known.name(label) for label in ("rain", "sport", "science")},
            "searches": {
                text: search.find(db, search.Filter(text), 100)
                for text in ("比赛", "البنوك", "ECONOMIE", "euri*")
            },
        }
    expected["export"] = list(map(json.loads, b"".join(exported(file, "jsonl")).splitlines()))
path.with_suffix(".json").write_text(json.dumps(expected, ensure_ascii=False, indent=1), "utf-8")
