"""The accuracy table: micro and macro F1 on each test file, then how sound the scores are."""

import argparse
import logging

from harness import PEERS, Tool, print_header, print_row, task_folder

import awacate
from awacate.system.model.policy import Policy

PUBLISHED = {
    "reuters90": "90.7 (BERT)",
    "20news": "85.3 (BERT), 88.1 (NABoE)",
    "bhtc": "78.3 (BERTeus)",
    "masakha10": "",
    "sib-es-eu": "",
    "sib-en-zh": "",
    "sib-scripts": "",
}


def f1(name, task):
    if name == "vw" and task == "reuters90":
        return ""  # It takes one label a document.
    tool = Tool(name, task)
    tool.train()
    tool.classify("test.jsonl")
    return "{:.1f} / {:.1f}".format(*tool.f1())


def print_confidence(task):
    model = awacate.load(Tool("default", task).model)
    found = awacate.evaluate(model, awacate.read_corpus(task_folder(task) / "test.jsonl"))
    cells = []
    for level in 0.9, 0.95:
        own = [code for code in model.selection(Policy(level)).thresholds if code]
        parts = [part for code, part in found.by_language().items() if code in own] or [found]
        lowest = min(filter(None, (part.coverage(level)["precision"] for part in parts)), default=0)
        cells.append(f"{100 * lowest:.1f}" if lowest else "-")
    print_row(task, f"{found.calibration_error:.3f}", *cells)


def print_cross_lingual():
    train, test = (
        awacate.read_corpus(task_folder("sib-en-zh") / f"{s}.jsonl") for s in ("train", "test")
    )
    english = [document for document in train if document.fields["true_language"] == "en"]
    chinese = [document for document in test if document.fields["true_language"] == "zh"]
    for config in "default", "accurate", {"processor": "embeddings"}:
        model = awacate.CategorisationSystem.from_config(config).train(english)
        print(
            f"English to Chinese, {config}: {100 * awacate.evaluate(model, chinese).micro_f1:.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=list(PUBLISHED))
    parser.add_argument("--tools", nargs="+", default=["default", "fast", *PEERS])
    arguments = parser.parse_args()
    logging.getLogger("awacate").setLevel(logging.ERROR)
    print_header("Task", *arguments.tools, "Published")
    for task in arguments.tasks:
        print_row(task, *(f1(name, task) for name in arguments.tools), PUBLISHED[task])
    if "default" in arguments.tools:
        print()
        print_header("Task", "Calibration error", "Lowest precision at 90", "At 95")
        for task in arguments.tasks:
            print_confidence(task)
    if "accurate" in arguments.tools and "sib-en-zh" in arguments.tasks:
        print()
        print_cross_lingual()


if __name__ == "__main__":
    main()
