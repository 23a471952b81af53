"""Times whole processes beside the peers, in one run, with accuracy, memory and model size."""

import argparse
import pickle
import statistics
import sys
import time

from harness import (
    AWACATE,
    PEERS,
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

LANGID = """import json, sys, py3langid
for line in open(sys.argv[1]): py3langid.classify(json.loads(line)["text"])"""


def whole_processes(task, names, runs, slow_runs):
    for tool in (Tool(name, task) for name in names if (name, task) != ("vw", "reuters90")):
        times = slow_runs if tool.name == "sk-best" else runs
        trained, classified = tool.train(times), tool.classify(runs=times)
        memory, size, f1 = round(trained.megabytes), round(tool.size()), f"{tool.f1()[0]:.1f}"
        print_row(task, tool.name, trained.seconds, memory, classified.seconds, size, f1)


def median_time(work, inputs):
    times = []
    for given in [inputs[0], *inputs]:
        start = time.perf_counter()
        work(given)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def other_measures(task, runs):
    folder, model = (
        task_folder(task),
        {name: Tool(name, task).model for name in ("default", "fast", *PEERS)},
    )
    texts = [document["text"] for document in read(folder / "all.jsonl")]
    articles = [[text] for text in texts[::40]]

    def row(what, ours, other, theirs):
        print_row(task, what, f"{ours:.3g}", other, f"{theirs:.3g}", f"{theirs / ours:.1f}")

    for preset, peer in ("fast", "sk-word"), ("default", "sk-best"):
        loaded, pipeline = (
            awacate.load(model[preset]),
            pickle.loads((model[peer] / "pipeline").read_bytes()),
        )
        ours, theirs = (
            1000 * median_time(work, articles)
            for work in (loaded.classify, pipeline.decision_function)
        )
        row(f"One article in Python, `{preset}`, ms", ours, peer, theirs)
    by_threads = []
    for jobs in 2, 1:
        with awacate.using_jobs(jobs):
            by_threads.append(median_time(loaded.classify, [texts] * runs))
    row("Two threads, `default`, s", by_threads[0], "one thread", by_threads[1])
    (folder / "one.jsonl").write_text(
        (folder / "test.jsonl").read_text("utf-8").partition("\n")[0], "utf-8"
    )
    one = measure([*AWACATE, "classify", model["default"], "--text", texts[-1]], runs=runs).seconds
    row(
        "`classify --text`, `default`, s",
        one,
        "sk-word",
        Tool("sk-word", task).classify("one.jsonl", runs).seconds,
    )
    ours = measure(
        [*AWACATE, "identify", "--model", model["default"], folder / "all.jsonl"], runs=runs
    )
    theirs = measure([sys.executable, "-c", LANGID, folder / "all.jsonl"])
    row("`identify --model`, s", ours.seconds, "py3langid", theirs.seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tasks",
        nargs="+",
        default=["masakha10", "20news", "reuters90", "short", "arabic", "chinese", "japanese"],
    )
    parser.add_argument("--tools", nargs="+", default=["default", "fast", *PEERS])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--sk-best-runs", type=int, default=3, help="It takes minutes.")
    arguments = parser.parse_args()
    print_machine()
    warm_up()
    print_header("Task", "Tool", "Train s", "Train MB", "Classify s", "Model MB", "Micro F1")
    for task in arguments.tasks:
        whole_processes(task, arguments.tools, arguments.runs, arguments.sk_best_runs)
    tasks = [task for task in arguments.tasks if task in ("masakha10", "20news")]
    if tasks and {"default", "fast", "sk-word", "sk-best"} <= set(arguments.tools):
        print()
        print_header("Task", "Measure", "Awacate", "Against", "Theirs", "Times as fast")
        for task in tasks:
            other_measures(task, arguments.runs)
        cold = {"NUMBA_CACHE_DIR": str(WORK / f"kernels-{time.time()}")}
        print(f"\n--help: {measure([*AWACATE, '--help'], runs=5).seconds:.2f} s")
        print(
            f"First demo, compiling included: {measure([*AWACATE, 'demo'], env=cold).seconds:.1f} s"
        )


if __name__ == "__main__":
    main()
