"""The ladder of presets: what each scores and costs, and what an ensemble's members score alone."""

import argparse
import logging
import time

import numpy as np
from accuracy import PUBLISHED
from harness import Tool, print_header, print_machine, print_row, read, task_folder, warm_up

import awacate
from awacate.system.topology import POOLED


def members_alone(tool):
    """How often each member's best label is right. One with no share was not trained."""
    model, test = (
        awacate.load(tool.model),
        awacate.read_corpus(task_folder(tool.task) / "test.jsonl"),
    )
    for member in model.state.topology.classifiers[POOLED].fitted.state["members"]:
        best = member.score(awacate.Documents.of(test)).best_labels
        yield 100 * np.mean([model.labels[n] in d.labels for n, d in zip(best, test, strict=True)])


def ladder(presets, tasks):
    print_header(
        "Task",
        "Preset",
        "Micro F1",
        "Macro F1",
        "Train s",
        "Peak MB",
        "Classify s",
        "Model MB",
        "Members",
    )
    for task in tasks:
        for preset in presets:
            tool = Tool(preset, task)
            training, classifying = tool.train(), tool.classify("test.jsonl")
            costs = training.seconds, training.megabytes, classifying.seconds, tool.size()
            alone = [f"{own:.1f}" for own in members_alone(tool)] if preset == "best" else []
            print_row(task, preset, *tool.f1(), *costs, ", ".join(alone))


def encoding():
    """The encoder of `accurate`, beside sentence-transformers' `encode` on the same model."""
    from sentence_transformers import SentenceTransformer

    settings = awacate.CategorisationSystem.from_config("accurate").settings
    processor = settings.stages.classifier.members[1].processor
    encoders = (
        processor.prepare(processor.fit([]))["encoder"],
        SentenceTransformer(processor.model).encode,
    )
    print_header("Texts", "Awacate s", "sentence-transformers s", "Times as fast")
    for task, size in ("sib-scripts", 400), ("bhtc", 200), ("masakha10", 128):
        records, seconds = read(task_folder(task) / "test.jsonl"), []
        texts = [own["text"] for own in records[:: len(records) // size][:size]]
        for encode in encoders:
            encode(texts[:8])
            start = time.perf_counter()
            encode(texts)
            seconds.append(time.perf_counter() - start)
        print_row(f"{size} of {task}", *seconds, seconds[1] / seconds[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="*", default=list(PUBLISHED))
    parser.add_argument(
        "--presets", nargs="+", default=["fast", "default"], help="Or accurate, best."
    )
    parser.add_argument("--encoding", action="store_true")
    arguments = parser.parse_args()
    logging.getLogger("awacate").setLevel(logging.ERROR)
    print_machine()
    warm_up()
    ladder(arguments.presets, arguments.tasks)
    if arguments.encoding:
        encoding()
