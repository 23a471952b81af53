"""What each constant of `default` is worth, on three splits of each training file."""

import logging
import sys

import numpy as np
from accuracy import PUBLISHED
from harness import print_header, print_row, task_folder

import awacate
from awacate.system.config.sources import resolve

SPLITS = {"evaluator": {"use": "holdout", "repeats": 3, "test_share": 0.25}}
PROCESSOR = resolve("default")["processor"]


def without(number):
    own = {
        key: PROCESSOR[key][:number] + PROCESSOR[key][number + 1 :] for key in ("parts", "scales")
    }
    return {"processor": own}


CHANGES = {
    "No words": without(0),
    "No word pairs": without(1),
    "No n-grams": without(2),
    "No n-grams of the first 16 words": without(3),
    "No words and pairs of the first 50": without(4),
    "All blocks on one scale": "processor.scales=[0.61, 0.61, 0.61, 0.61, 0.61]",
    "N-grams of 2 to 6": "processor.parts.2.sizes=[2, 6]",
    "`focus` 0": "weighting.weights.focus=0",
    "`balance` 0": "learner.members.0.balance=0",
    "No naive Bayes": "learner.shares=[1, 0]",
    "Its `alpha` 1": "learner.members.1.alpha=1",
}


def f1(corpus, *changes):
    system = awacate.CategorisationSystem.from_config("default", SPLITS, *changes)
    found = awacate.validate(system, corpus)
    return 100 * np.mean([[own.micro_f1, own.macro_f1] for own in found], axis=0)


def main(changes, tasks):
    logging.getLogger("awacate").setLevel(logging.ERROR)
    corpora = [awacate.read_corpus(task_folder(task) / "train.jsonl") for task in tasks]
    print_header("Micro / macro F1", *tasks)
    base = [f1(corpus) for corpus in corpora]
    print_row("`default`", *("{:.1f} / {:.1f}".format(*own) for own in base))
    for name, change in changes.items():
        gains = (f1(corpus, change) - own for corpus, own in zip(corpora, base, strict=True))
        print_row(name, *("{:+.1f} / {:+.1f}".format(*own) for own in gains))


if __name__ == "__main__":
    main(CHANGES, sys.argv[1:] or list(PUBLISHED))
