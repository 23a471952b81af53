"""Writes a small model of each preset, with its predictions, into a new folder for a new format.

    python tests/compatibility/make_models.py tests/compatibility/format-N

The files of a format that has been released are never made again.
"""

import json
import os
import runpy
import sys
import tempfile
from pathlib import Path

import awacate
from awacate.system.config.sources import preset_names

DEMO = Path(awacate.__file__).parent / "demo"
TINY_ENCODER = (
    Path(__file__).resolve().parents[2] / "plugins/awacate-embeddings/tests/tiny_encoder.py"
)
SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
OTHER_SCRIPTS = {
    "sport": "球队赢得比赛 ทีมชนะฟุตบอล İSTANBUL",
    "economy": "银行提高利率 البُنوك l'économie",
}
VOCABULARY = """label,name_es,name_eu,parent
sport,Equipo,Talde,
economy,Banco,Banku,public
politics,Gobierno,Gobernu,public
rain,Lluvia,Euria,weather
"""


def main(folder):
    news = [
        *awacate.read_corpus(DEMO / "news.jsonl")[:60],
        *(awacate.Document(t, (c,), language="zh") for c, t in OTHER_SCRIPTS.items()),
    ]
    texts = [
        *(DEMO / "new.txt").read_text("utf-8").splitlines(),
        "比赛今天开始",
        "البنوك",
        "istanbul",
        "",
    ]
    many = [
        awacate.Document(f"{a.text} {b.text}", sorted({*a.labels, *b.labels}), language=a.language)
        for a, b in zip(news[:20], news[20:40], strict=True)
    ]
    cases = [(preset, preset, news) for preset in preset_names()] + [
        ("multi-label", "default", news + many)
    ]
    vocabulary = folder / "vocabulary.csv"
    vocabulary.write_text(VOCABULARY, "utf-8")
    cases.append(("tree", "default", awacate.read_corpus(news + many, vocabulary=vocabulary)))
    vocabulary.unlink()
    # The file of `best` records its encoder's folder, so that has a name which suits any machine.
    folder, scratch = folder.resolve(), tempfile.TemporaryDirectory()
    os.chdir(scratch.name)
    Path("tiny-encoder").mkdir()
    save = runpy.run_path(TINY_ENCODER)["save_tiny_encoder"]
    encoder = save(Path("tiny-encoder"), [document.content for document in news])
    even = {"shares": [0.5, 0.5]}
    members = {  # Small, and with the same rounding everywhere.
        "accurate": {"processor": {"model": SMALL_ENCODER, "precision": "float32"}},
        "best": {"model": encoder, "rate": 3e-3, "precision": "float32"},
    }
    for name, preset, corpus in cases:
        tree = [{"decomposer": {"use": "tree", "leaves": 2, "branches": 2}}] * (name == "tree")
        terms = f"max_terms={400 if preset in ('default', *members) else 5000}"
        member = (
            [{"classifier": even | {"members": {"1": members[name]}}}] if name in members else []
        )
        system = awacate.CategorisationSystem.from_config(preset, terms, *tree, *member)
        model = system.train(corpus)
        model.save(folder / f"{name}.awacate")
        records = [
            {"text": text, **found.to_dict()}
            for text, found in zip(texts, model.classify(texts), strict=True)
        ]
        with (folder / f"{name}.jsonl").open("x", encoding="utf-8") as file:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    main(Path(sys.argv[1]))
