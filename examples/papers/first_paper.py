"""Reproduce the first paper's table 2, and ask how its cost grows with the number of languages.

    python examples/papers/first_paper.py CORPUS... [--language-key KEY] [--repeats N]

With --language-key, each corpus is also cut down to its first 2, 4, ... languages by that key of
its records. The categorisers are never told the languages.
"""

import argparse
import logging

import awacate

APPROACHES = ["1p1c", "np1c", "npnc"]
LEARNERS = {  # Each with the reduction factor that the paper gives for it.
    "Naive Bayes": ({"use": "naive-bayes"}, 0.88),
    "Rocchio": ({"use": "rocchio", "beta": 20, "gamma": 0, "threshold": 0.8}, 0.9),
    **{
        f"kNN {vote}": ({"use": "knn", "k": 40, "vote": vote}, 0.95) for vote in ("1", "1/s", "1-s")
    },
}
PUBLISHED = {  # Micro and macro F1 on the paper's own corpus, in the order of LEARNERS.
    "1p1c": ["73.5 / 59.9", "69.1 / 56.5", "61.4 / 47.2", "61.3 / 44.5", "64.5 / 52.9"],
    "np1c": ["74.6 / 60.4", "47.0 / 34.2", "63.8 / 49.1", "63.4 / 50.2", "65.2 / 51.7"],
    "npnc": ["75.9 / 61.4", "46.9 / 34.8", "64.8 / 49.6", "63.8 / 50.9", "66.4 / 53.3"],
}


def run(documents, learners, repeats):
    """Each approach with each learner, by the paper's protocol."""
    configs = {
        f"{approach} {name}": {
            "extends": approach,
            "learner": learner,
            "selector": {"reduction": reduction},
        }
        for approach in APPROACHES
        for name, (learner, reduction) in learners.items()
    }
    evaluator = {"use": "category-holdout", "repeats": repeats}
    return {
        row.name: row.summary()
        for row in awacate.compare(documents, configs, evaluator=evaluator).rows
    }


def accuracy(row):
    return f"{100 * row['micro_f1']:.1f} / {100 * row['macro_f1']:.1f} | {row['error']:.3f}"


def cost(row):
    return f"{row['train_seconds'] + row['classify_seconds']:.2f} s, {row['peak_mb']:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--language-key")
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    logging.getLogger("awacate").setLevel(logging.ERROR)  # Each run would give the same notice.
    corpora = {path: awacate.read_corpus(path) for path in arguments.corpora}

    results = [run(documents, LEARNERS, arguments.repeats) for documents in corpora.values()]
    print(f"| Approach | Published | {' | '.join(f'{path} | Error | Cost' for path in corpora)} |")
    print("|---|---|" + "---|---|---|" * len(corpora))
    for approach in APPROACHES:
        for learner, published in zip(LEARNERS, PUBLISHED[approach], strict=True):
            rows = [result[f"{approach} {learner}"] for result in results]
            cells = [f"{accuracy(row)} | {cost(row)}" for row in rows]
            print(f"| {approach} {learner} | {published} | {' | '.join(cells)} |")

    for path, documents in corpora.items() if arguments.language_key else ():
        languages = list(dict.fromkeys(d.fields[arguments.language_key] for d in documents))
        print(f"\n| Languages of {path} | Documents | {' | '.join(APPROACHES)} |\n{'|---' * 5}|")
        for count in range(2, len(languages) + 1, 2):
            some = [d for d in documents if d.fields[arguments.language_key] in languages[:count]]
            rows = run(some, {"Naive Bayes": LEARNERS["Naive Bayes"]}, min(3, arguments.repeats))
            cells = [cost(rows[f"{approach} Naive Bayes"]) for approach in APPROACHES]
            print(f"| {count} | {len(some):,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
