"""Whether `default`'s estimate and precision hold on corpora as they really come.

Each public task is run clean, with near-copies, with corrections (marked and not) and with a
model's labels. The last table leaves one section out of training at a time.
"""

import argparse
import logging
import re
from collections import Counter

import attrs
import numpy as np
from accuracy import PUBLISHED
from harness import print_header, print_row, task_folder

import awacate
from awacate.evaluation.estimate import margin
from awacate.system.splitting.groups import Groups

LEVELS = 0.9, 0.95
SYSTEM = awacate.CategorisationSystem()


def halves(documents, share, seed=0):
    """The documents of a random `share` of the groups, and the others, each in their order."""
    groups = Groups.of(documents)
    chosen = groups.random_share(share, np.random.default_rng(seed))[groups.of_document]
    return (
        [d for d, own in zip(documents, chosen, strict=True) if own == side]
        for side in (True, False)
    )


def updated(document, rng):
    """A copy with a word added, or a sentence cut."""
    sentences = re.split(r"(?<=[.!?。])\s+", document.text)
    if len(sentences) > 1 and rng.random() < 0.5:
        del sentences[rng.integers(len(sentences))]
        text = " ".join(sentences)
    else:
        words = document.text.split(" ")
        words.insert(rng.integers(len(words) + 1), f"update{rng.integers(100)}")
        text = " ".join(words)
    return attrs.evolve(
        document, text=text, id=f"{document.id} {rng.integers(1 << 30)}", group=None
    )


def with_near_copies(documents):
    rng = np.random.default_rng(0)
    return [own for d in documents for own in (d, updated(d, rng), updated(d, rng))]


def corpora(documents):
    yield "clean", documents
    yield "near-copies", with_near_copies(documents)
    first, later = halves(documents, 0.5)
    answers = list(zip(later, SYSTEM.train(first).classify(later), strict=True))
    wrong = [document for document, found in answers if set(found.labels) != set(document.labels)]
    wrong = wrong[: round(0.3 * len(first))]
    yield "corrections, marked", first + [attrs.evolve(d, labelled_by="review") for d in wrong]
    yield "corrections, unmarked", first + wrong
    yield (
        "a model's labels",
        first + [attrs.evolve(d, labels=found.labels, labelled_by="model") for d, found in answers],
    )


def best_in_hindsight(evaluation, level):
    """The most documents that any one threshold could have filed at this precision."""
    ranked = sorted(evaluation.outcomes, key=lambda outcome: -outcome.confidence)
    hits = np.cumsum([len(set(o.labels) & set(o.truth)) for o in ranked])
    holds = np.flatnonzero(hits >= level * np.cumsum([len(o.labels) for o in ranked]))
    return (holds[-1] + 1) / len(ranked) if len(holds) else 0.0


def print_cell(task, name, train, test):
    model = SYSTEM.train(train)
    expected, found = awacate.estimate(model), awacate.evaluate(model, test)
    cells = [
        f"{100 * expected.accuracy:.1f} ± {100 * margin(model, expected):.1f}",
        f"{100 * found.accuracy:.1f}",
    ]
    for level in LEVELS:
        filed, precision = found.coverage(level).values()
        best = best_in_hindsight(found, level)
        cells += [
            f"{100 * precision:.1f}" if filed else "-",
            f"{100 * filed:.0f} ({100 * best:.0f})",
        ]
    print_row(task, name, *cells)


def print_left_out(task, train, test):
    """The second, third and fourth largest sections, in turn."""
    strangers, others = [], []
    for label, _ in Counter(label for d in train for label in d.labels).most_common(4)[1:]:
        model = SYSTEM.train([d for d in train if label not in d.labels])
        for document, found in zip(test, model.classify(test, min_precision=0.95), strict=True):
            if document.labels == (label,):
                strangers.append(not found.review)
            elif label not in document.labels:
                others.append(not found.review)
    print_row(task, f"{100 * np.mean(strangers):.0f}", f"{100 * np.mean(others):.0f}")


def read(task, on_training_data):
    train, test = (awacate.read_corpus(task_folder(task) / f"{s}.jsonl") for s in ("train", "test"))
    return tuple(halves(train, 0.75, seed=1)) if on_training_data else (train, test)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=list(PUBLISHED))
    parser.add_argument(
        "--on-training-data",
        action="store_true",
        help="Test on a quarter of it, to choose settings.",
    )
    arguments = parser.parse_args()
    logging.getLogger("awacate").setLevel(logging.ERROR)
    levels = [f"{name} at {level:.0%}" for level in LEVELS for name in ("Precision", "Filed")]
    print_header("Task", "Corpus", "Expected", "Accuracy", *levels)
    for task in arguments.tasks:
        train, test = read(task, arguments.on_training_data)
        for name, documents in corpora(train):
            print_cell(task, name, documents, test)
    print()
    print_header("Task", "Of the section left out, filed at 95%", "Of the others")
    for task in arguments.tasks:
        print_left_out(task, *read(task, arguments.on_training_data))


if __name__ == "__main__":
    main()
