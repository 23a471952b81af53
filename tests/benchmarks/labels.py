"""Thousands of labels, beside Omikuji. Arguments name the parts to run, if not all."""

import json
import math
import statistics
import sys
import time
import zlib

from harness import (
    AWACATE,
    TREE_PEERS,
    WORK,
    Tool,
    measure,
    print_header,
    print_machine,
    print_row,
    read,
    task_folder,
    warm_up,
)

import awacate

NAMES = WORK / "corpora" / "raw" / "tib"
PATHS = "--hierarchy-separator", "/"
CASES = [
    ("tib-gnd", "parabel", "", ()),
    ("tib-gnd", "bonsai", "", ()),
    ("tib-gnd", "fast", "", ()),
    ("tib-gnd", "default", ", with names", ("--vocabulary", NAMES / "gnd-names.tsv")),
    ("tib-bk", "parabel", "", ()),
    ("tib-bk", "fast", "", ()),
    ("tib-bk", "default", ", with paths", PATHS),
]


def scores(task):
    """nDCG at 5 and micro F1 of the last predictions, worked out apart from Awacate."""
    truth = [set(d["labels"]) for d in read(task_folder(task) / "test.jsonl")]
    pairs = list(zip(truth, read(WORK / "predictions.jsonl"), strict=True))
    gains = [1 / math.log2(rank + 2) for rank in range(5)]
    ndcg = statistics.fmean(
        sum(gain for gain, label in zip(gains, found["scores"], strict=False) if label in true)
        / sum(gains[: len(true)])
        for true, found in pairs
    )
    hits = sum(len(true & set(found["labels"])) for true, found in pairs)
    return 100 * ndcg, 200 * hits / sum(len(true) + len(found["labels"]) for true, found in pairs)


def one_document(tool):
    """The median time in Python, in milliseconds."""
    model, times = awacate.load(tool.model), []
    for document in read(task_folder(tool.task) / "test.jsonl")[::25]:
        start = time.perf_counter()
        model.classify([document["text"]])
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def beside_peers():
    columns = "nDCG@5", "Micro F1", "Train s", "Classify s", "Peak MB", "Model MB", "One, ms"
    print_header("Task", "Tool", *columns)
    for task, name, remark, options in CASES:
        tool = Tool(name, task)
        training, classifying = tool.train(options=options), tool.classify("test.jsonl")
        costs = training.seconds, classifying.seconds, round(training.megabytes), round(tool.size())
        one = "" if name in TREE_PEERS else one_document(tool)
        print_row(task, name + remark, *scores(task), *costs, one)


def parents():
    tool = Tool("default", "tib-bk")
    if not tool.model.exists():
        tool.train(options=PATHS)
    found = awacate.evaluate(awacate.load(tool.model), read(task_folder("tib-bk") / "test.jsonl"))
    print_header("Asked", "Filed", "Precision", "Filed without parents", "Precision")
    for level in 0.9, 0.95:
        both = [*found.coverage(level).values(), *found.coverage(level, parents=False).values()]
        print_row(level, *(100 * share for share in both))


def growth():
    """The same documents, with their subjects merged at random, or under their classes."""
    classes = {d["id"]: d["labels"] for d in read(task_folder("tib-bk") / "train.jsonl")}
    documents = [d for d in read(task_folder("tib-gnd") / "train.jsonl") if d["id"] in classes]
    tenth = len({label for d in documents for label in d["labels"]}) // 10
    corpus, model = WORK / "growth.jsonl", WORK / "growth.awacate"
    print_header("Labels", "Number", "Train s", "Classify s")
    for name, labels in {
        "classes": lambda d: classes[d["id"]],
        "subjects, merged": lambda d: [f"L{zlib.crc32(a.encode()) % tenth}" for a in d["labels"]],
        "subjects": lambda d: d["labels"],
    }.items():
        corpus.write_text("\n".join(json.dumps(d | {"labels": labels(d)}) for d in documents))
        training = measure([*AWACATE, "train", corpus, "-o", model, "--config", "fast"])
        classifying = measure([*AWACATE, "classify", model, task_folder("tib-gnd") / "test.jsonl"])
        print_row(name, len(awacate.load(model).labels), training.seconds, classifying.seconds)


def main():
    warm_up()
    print_machine()
    for task, name, _, options in CASES:  # A tree's kernels, and those of names.
        if name not in TREE_PEERS and task == "tib-gnd":
            lines = (task_folder(task) / "train.jsonl").read_bytes().splitlines(keepends=True)
            (sample := WORK / "sample.jsonl").write_bytes(b"".join(lines[:2000]))
            model = WORK / "sample.awacate"
            measure([*AWACATE, "train", sample, "-o", model, "--config", name, *options])
            measure([*AWACATE, "classify", model, sample])
    for part in beside_peers, parents, growth:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
            print()


if __name__ == "__main__":
    main()
