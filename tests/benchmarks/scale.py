"""Memory budgets, and growth with the corpus."""

import argparse

from harness import AWACATE, WORK, Tool, measure, print_header, print_machine, print_row, warm_up
from synthetic import write_growing

WORDS = 420
DOCUMENTS_A_MB = 420


def growing(name, *shape):
    path = WORK / f"{name}.jsonl"
    if not path.exists():
        write_growing(path, *shape)
    return path


def train(what, corpus, *options):
    cost = measure([*AWACATE, "train", corpus, "-o", WORK / "scale.awacate", *options])
    print_row(
        f"{what}, {corpus.stat().st_size / 1e6:.0f} MB",
        " ".join(options),
        cost.seconds,
        round(cost.megabytes),
        "",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=["budget", "growth"])
    parts = parser.parse_args().parts
    print_machine()
    warm_up()
    print_header("Work", "Options", "Seconds", "Peak MB", "Micro F1")
    for task in ("masakha10", "20news") if "budget" in parts else ():
        for options in (), ("--memory", "450MB"):
            tool = Tool("default", task)
            trained, classified = tool.train(options=options), tool.classify(options=options)
            print_row(
                f"Train {task}",
                " ".join(options),
                trained.seconds,
                round(trained.megabytes),
                tool.f1()[0],
            )
        print_row(
            f"Classify {task}",
            " ".join(options),
            classified.seconds,
            round(classified.megabytes),
            "",
        )
    if "growth" in parts:
        for size in 100, 1000:
            corpus = growing(f"growing-{size}", size * DOCUMENTS_A_MB, WORDS, 8)
            train("Train `default`", corpus, "--memory", "800MB")
        train(
            "Train naive Bayes",
            corpus,
            "--memory",
            "800MB",
            "--config",
            "fast",
            "--set",
            "learner=naive-bayes",
        )


if __name__ == "__main__":
    main()
