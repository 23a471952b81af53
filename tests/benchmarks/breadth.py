"""Every preset, learner, decomposer and command, on a small and a large input, both ways in."""

import argparse
import logging
import time

from harness import (
    AWACATE,
    Tool,
    measure,
    print_header,
    print_machine,
    print_row,
    task_folder,
    warm_up,
)

import awacate
from awacate.components import registry
from awacate.system.config.sources import preset_names


def configs():
    yield from ((preset, ()) for preset in preset_names() if preset not in ("accurate", "best"))
    for kind in "learner", "decomposer":
        own = [entry.name for entry in registry.entries(kind) if entry.package == "awacate"]
        yield from (("fast", (f"{kind}={name}",)) for name in own)


def in_python(task, preset, changes):
    start, folder = time.perf_counter(), task_folder(task)
    model = awacate.CategorisationSystem.from_config(preset, *changes).train(
        awacate.read_corpus(folder / "train.jsonl")
    )
    model.classify(awacate.read_corpus(folder / "all.jsonl"))
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=["sib-es-eu", "masakha10"])
    tasks = parser.parse_args().tasks
    logging.getLogger("awacate").setLevel(logging.ERROR)
    print_machine()
    warm_up()
    print_header(
        "Task",
        "Config",
        "Train s",
        "Classify s",
        "Both in Python s",
        "Peak MB",
        "Model MB",
        "Micro F1",
    )
    for task in tasks:
        for preset, changes in configs():
            tool, python = Tool(preset, task, changes), in_python(task, preset, changes)
            trained, classified = tool.train(), tool.classify()
            costs = (
                trained.seconds,
                classified.seconds,
                python,
                round(trained.megabytes),
                tool.size(),
            )
            print_row(task, " ".join([preset, *changes]), *costs, tool.f1()[0])
    print()
    print_header("Task", "Command", "Seconds", "Peak MB")
    for task in tasks:
        tool, test = Tool("default", task), task_folder(task) / "test.jsonl"
        tool.train()
        for command in (
            ["evaluate", tool.model, test],
            ["evaluate", tool.model, test, "--report", tool.model.with_suffix(".html")],
            ["classify", tool.model, test, "--explain"],
            ["identify", test],
            ["inspect", test],
            ["inspect", test, "--suspects"],
            ["inspect", tool.model],
            ["compare", test, "--config", "fast", "--config", "default"],
        ):
            cost = measure([*AWACATE, *command])
            shown = " ".join(word if isinstance(word, str) else "…" for word in command)
            print_row(task, shown, cost.seconds, round(cost.megabytes))


if __name__ == "__main__":
    main()
