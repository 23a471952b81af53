"""Unlabelled text, `pick` and `monitor`. Arguments name the parts to run, if not all."""

import logging
import sys
from collections import Counter
from itertools import product

import numpy as np
from harness import print_header, print_row, task_folder

import awacate

LARGE = ["20news", "masakha10", "bhtc"]
TASKS = [*LARGE, "reuters90", "sib-es-eu", "sib-en-zh", "sib-scripts"]
SYSTEM = awacate.CategorisationSystem()


def shuffled(task, split, seed):
    corpus = awacate.read_corpus(task_folder(task) / f"{split}.jsonl")
    return [corpus[number] for number in np.random.default_rng(seed).permutation(len(corpus))]


def pile():
    """Eight labelled documents of each label. The rest of the training file is the pile."""
    print_header("Task", "Accuracy alone", "With the pile")
    for task in TASKS:
        found, test = [], shuffled(task, "test", 0)
        for seed in range(3):
            sizes, labelled, rest = Counter(), [], []
            for document in shuffled(task, "train", seed):
                is_needed = any(sizes[label] < 8 for label in document.labels)
                (labelled if is_needed else rest).append(document)
                sizes.update(document.labels if is_needed else ())
            models = SYSTEM.train(labelled), SYSTEM.train(labelled, unlabelled=rest)
            found.append([100 * awacate.evaluate(model, test).accuracy for model in models])
        print_row(task, *np.mean(found, axis=0))


def promise():
    """Precision (share filed), on 4,000 texts of the pile and on 2,000 others of that file."""
    asked = 0.9, 0.95
    columns = [f"{kind}: {what}" for kind in ("Pile", "New") for what in ("90%", "95%", "ECE")]
    print_header("Task", "Labels", *columns, "Accuracy: pile, new")
    for task, size in product(LARGE, (100, 300, 1000)):
        counts, errors, right = np.zeros((2, 2, 3)), np.zeros(2), np.zeros(2)
        for seed in range(2):
            corpus = shuffled(task, "train", seed)
            new, rest = corpus[size : size + 2000], corpus[size + 2000 : size + 6000]
            model = SYSTEM.train(corpus[:size], unlabelled=rest)
            for kind, documents in enumerate([rest, new]):
                for level, precision in enumerate(asked):
                    found = model.classify(documents, min_precision=precision)
                    pairs = list(zip(found, documents, strict=True))
                    hits = np.array([next(iter(p.scores), "") in d.labels for p, d in pairs])
                    filed = np.array([not p.review for p in found])
                    counts[kind, level] += hits[filed].sum(), filed.sum(), len(filed)
                sure = np.array([p.confidence for p in found]).clip(0)
                tenths = np.array_split((sure - hits)[sure.argsort()], 10)
                errors[kind] += 50 * np.mean([abs(own.mean()) for own in tenths])
                right[kind] += 50 * hits.mean()
        cells = []
        for own, error in zip(counts, errors, strict=True):
            cells += [f"{100 * a / b:.1f} ({100 * b / n:.0f})" if b else "none" for a, b, n in own]
            cells.append(error)
        print_row(task, str(size), *cells, f"{right[0]:.1f}, {right[1]:.1f}")


def picking():
    """From 50 random labels, in rounds of 50."""
    print_header("Task", "800 random: micro F1", "Macro F1", "400 picked: micro F1", "Macro F1")
    for task in LARGE:
        corpus, test = shuffled(task, "train", 0), shuffled(task, "test", 0)
        labelled, rest = corpus[:50], corpus[50:]
        while len(labelled) < 400:
            picked = awacate.pick(SYSTEM.train(labelled, unlabelled=rest), rest, 50)
            labelled += [document for document, _ in picked]
            ids = {document.id for document in labelled}
            rest = [document for document in rest if document.id not in ids]
        randomly = [SYSTEM.train(shuffled(task, "train", seed)[:800]) for seed in range(3)]
        models = *randomly, SYSTEM.train(labelled, unlabelled=rest)
        found = [awacate.evaluate(model, test) for model in models]
        scores = 100 * np.array([[own.micro_f1, own.macro_f1] for own in found])
        print_row(task, *scores[:-1].mean(axis=0), *scores[-1])


def monitoring():
    """Traffic is drawn from the test file. What was not learnt is a tenth of it."""
    print_header("Task", "False alarms", "Sections caught", "Languages caught")
    for task in LARGE:
        corpus, model = shuffled(task, "train", 0), SYSTEM.train(shuffled(task, "train", 0))
        test = [shuffled(task, "test", seed) for seed in range(10)]
        alarms = [
            awacate.monitor(model, own[: min(2000, len(own) * 4 // 5)]).is_stale for own in test
        ]

        def caught(kind_of, most, corpus=corpus, test=test[0]):
            sizes = Counter(map(kind_of, corpus + test))
            kinds = sorted(kind for kind, size in sizes.items() if 200 <= size < len(corpus))
            for kind in kinds[:: -(-len(kinds) // most)] if kinds else ():
                usual = [d for d in test if kind_of(d) != kind][:1800]
                new = [d for d in test + corpus if kind_of(d) == kind][: len(usual) // 9]
                without = SYSTEM.train([d for d in corpus if kind_of(d) != kind])
                yield awacate.monitor(without, usual + new).is_stale

        sections = list(caught(lambda document: document.labels[0], 10))
        languages = list(caught(lambda document: document.fields.get("true_language", ""), 5))
        print_row(task, *(f"{sum(own)} of {len(own)}" for own in (alarms, sections, languages)))


if __name__ == "__main__":
    logging.getLogger("awacate").setLevel(logging.ERROR)
    for part in pile, promise, picking, monitoring:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
            print()
