"""Writes a small model of each preset, with its predictions, into a new folder for a new format.

    python tests/compatibility/make_models.py tests/compatibility/format-N

The files of a format that has been released are never made again.
"""

import json
import sys
from pathlib import Path

import awacate
from awacate.system.config.sources import preset_names

DEMO = Path(awacate.__file__).parent / "demo"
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
    for name, preset, corpus in cases:
        tree = [{"decomposer": {"use": "tree", "leaves": 2, "branches": 2}}] * (name == "tree")
        terms = "max_terms=400" if preset in ("default", "accurate") else "max_terms=5000"
        model = awacate.CategorisationSystem.from_config(preset, terms, *tree).train(corpus)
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
