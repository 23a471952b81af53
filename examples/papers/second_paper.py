"""Reproduce tables VI and VII of Gadri and Moussaoui (2017), on Reuters' ten largest topics.

    python examples/papers/second_paper.py TRAIN TEST [--readings]

Like the paper, it counts each assignment of a label as a document. --readings also tries the other
ways in which the paper can be read.
"""

import argparse
import logging
from itertools import product

import awacate

SIZES = [None, 3, 4, 5]  # Words, then n-grams.
METHODS = {
    "Naive Bayes": ({"use": "naive-bayes"}, [83.76, 80.27, 84.91, 85.73]),
    "Cavnar-Trenkle": (
        {"use": "profile", "distance": "cavnar-trenkle"},
        [82.92, 66.12, 72.05, 78.66],
    ),
    "Kullback-Leibler": (
        {"use": "profile", "distance": "kullback-leibler"},
        [83.87, 67.23, 74.19, 83.01],
    ),
    "Chi-square": ({"use": "profile", "distance": "chi2"}, [82.81, 68.27, 77.69, 84.44]),
    "SVM, RBF": ({"use": "kernel-svm", "kernel": "rbf"}, [55.36, 48.34, 55.84, 54.82]),
    "SVM, sigmoid": ({"use": "kernel-svm", "kernel": "sigmoid"}, [47.57, 52.74, 55.40, 54.67]),
    "Presence": ({"use": "profile", "distance": "presence"}, [87.57, 73.45, 82.46, 88.19]),
}


def success_rate(method, train, test, size, s=3, across_words=False):
    learner, selector = METHODS[method][0], "none"
    if learner["use"] == "profile":
        learner = learner | {"min_frequency": s}
    else:
        selector = {"use": "min-frequency", "minimum": s}
    processor = (
        {"use": "char-ngrams", "sizes": [size, size], "across_words": across_words}
        if size
        else {"use": "words"}
    )
    system = awacate.CategorisationSystem(
        labels="single",
        identifier="none",
        processor=processor | {"drop_digits": True},
        selector=selector,
        weighting={"weights": {"focus": 0.0}},
        learner=learner,
        decision="threshold",
    )
    # With one answer for each document, recall is the share of assignments that are right.
    return 100 * awacate.evaluate(system.train(train), test).micro.recall


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--readings", action="store_true")
    arguments = parser.parse_args()
    logging.getLogger("awacate").setLevel(logging.ERROR)  # Each run would give the same notice.
    train, test = awacate.read_corpus(arguments.train), awacate.read_corpus(arguments.test)

    print("| Found (published) | Words | 3-grams | 4-grams | 5-grams |\n|---|---|---|---|---|")
    for method, (_, published) in METHODS.items():
        pairs = zip(SIZES, published, strict=True)
        cells = [
            f"{success_rate(method, train, test, size):.1f} ({rate:.1f})" for size, rate in pairs
        ]
        print(f"| {method} | {' | '.join(cells)} |", flush=True)
    if not arguments.readings:
        return

    short = [[d for d in part if len(d.text) <= 3000] for part in (train, test)]
    middling = [[d for d in part if len(d.text) >= 1000] for part in short]
    documents = {"All": (train, test), "Up to 3 kB": short, "1 to 3 kB": middling}
    terms = {"words": (None, False), "5-grams": (5, False), "5-grams across words": (5, True)}
    print("\n| Presence / Kullback-Leibler | s = 2 | s = 3 | s = 4 |\n|---|---|---|---|")
    for (kept, parts), (term, (size, across)) in product(documents.items(), terms.items()):
        cells = [
            " / ".join(
                f"{success_rate(m, *parts, size, s, across):.1f}"
                for m in ("Presence", "Kullback-Leibler")
            )
            for s in (2, 3, 4)
        ]
        print(f"| {kept}, {term} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
