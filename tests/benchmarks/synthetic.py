"""Made-up corpora, for sizes and scripts that the real ones lack. Their accuracy means little."""

import csv
import json
from itertools import product

import numpy as np

SYLLABLES = np.array(
    [list(f"{c}{v}".encode()) for c, v in product("bcdfghklmnprstvz", "aeiou")], np.uint8
)
SCRIPTS = {"arabic": "arb_Arab", "chinese": "zho_Hans", "japanese": "jpn_Jpan"}


def write_growing(path, documents, words, labels, seed=0):
    """Words by Zipf's law with no last rank, so the vocabulary grows for ever, as in real text."""
    rng = np.random.default_rng(seed)
    with path.open("wb") as file:
        for start in range(0, documents, 2000):
            y = rng.integers(labels, size=min(2000, documents - start))
            ranks = np.minimum(60 * (rng.random((len(y), words)) ** -1.7 - 1), 80**6 - 1).astype(
                np.int64
            )
            topical = rng.random(ranks.shape) < 0.05
            ranks = np.where(topical, 7000 + 50 * y[:, None] + ranks % 50, ranks) + 80
            powers = 80 ** np.arange(6)
            letters = SYLLABLES[ranks[..., None] // powers % 80].reshape(len(y), words, 12)
            used = np.repeat(ranks[..., None] >= powers, 2, axis=2)
            spelt = np.concatenate(
                [letters * used, np.full((len(y), words, 1), 32, np.uint8)], axis=2
            )
            for number, (label, text) in enumerate(zip(y.tolist(), spelt, strict=True), start):
                record = b'{"id": %d, "labels": ["topic %d"], "language": "eo", "text": "%s"}\n'
                file.write(record % (number, label, text.tobytes().replace(b"\0", b"")))


def write_task(task, folder, raw):
    """`short`: 200,000 texts of ten words. A script: 20 MB of SIB-200's sentences, regrouped."""
    folder.mkdir()
    for seed, (split, share) in enumerate({"train": 1, "test": 0.25}.items()):
        path = folder / f"{split}.jsonl"
        if task == "short":
            write_growing(path, int(200_000 * share), 10, 10, seed)
            continue
        with (raw / "sib200" / SCRIPTS[task] / f"{split}.tsv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        rng = np.random.default_rng(seed)
        with path.open("w", encoding="utf-8") as file:
            while file.tell() < 20e6 * share:
                chosen = [rows[n] for n in rng.integers(len(rows), size=40)]
                label = chosen[0]["category"]
                text = " ".join(
                    [row["text"] for row in chosen if row["category"] == label]
                    + [row["text"] for row in chosen[-8:]]
                )
                print(
                    json.dumps(
                        {"id": file.tell(), "labels": [label], "text": text}, ensure_ascii=False
                    ),
                    file=file,
                )
