"""Times whole processes beside the peers, in one run, with accuracy, memory and model size."""

import argparse

from harness import PEERS, Tool, print_header, print_machine, print_row, warm_up


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=["masakha10", "20news"])
    parser.add_argument("--tools", nargs="+", default=["default", "fast", *PEERS])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    print_machine()
    warm_up()
    print_header("Task", "Tool", "Train s", "Train MB", "Classify s", "Model MB", "Micro F1")
    for task in arguments.tasks:
        for tool in (Tool(name, task) for name in arguments.tools):
            trained, classified = tool.train(arguments.runs), tool.classify(runs=arguments.runs)
            memory, size = round(trained.megabytes), round(tool.size())
            print_row(
                task, tool.name, trained.seconds, memory, classified.seconds, size, tool.f1()[0]
            )


if __name__ == "__main__":
    main()
