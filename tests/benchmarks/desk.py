"""How long the page waits on a desk of 200,000 documents: while it retrains, and at rest."""

import itertools
import json
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict

import httpx
import numpy as np
import psutil
from harness import AWACATE, WORK, print_header, print_machine, print_row, task_folder

SIZE, FOLDER = 200_000, WORK / "desk"
LABELLED = {"pile": 2000, "archive": 180_000}
SEARCHES = {
    "Search, a word of a text": lambda word: {"text": word},
    "Search, two words": lambda word: {"text": f"the {word}"},
    "Search, a word's start": lambda word: {"text": f"{word[:4]}*"},
    "Search, the commonest words": lambda word: {"text": '"of the" and'},
    "Search, those under a rare label": lambda word: {"text": "the", "label": "technology"},
    "Search, those in a rare language": lambda word: {"text": "the", "language": "eu"},
    "Search, the skipped ones": lambda word: {"text": "the", "state": "skipped"},
    "Filter by label": lambda word: {"label": "technology"},
    "Filter by state": lambda word: {"state": "none"},
}


def write_corpus(path, labelled):
    """Real texts in many languages, TIB's under their top classes. Some are there twice."""
    records = []
    for task in "tib-bk", "20news", "masakha10", "bhtc":
        for line in (task_folder(task) / "all.jsonl").open(encoding="utf-8"):
            record = json.loads(line)
            label = record["labels"][0]
            records.append(
                (record["text"], re.split(r"\.", label)[0] if task == "tib-bk" else label)
            )
    order = np.random.default_rng(0).permutation(len(records))
    with path.open("w", encoding="utf-8") as file:
        for id, row in enumerate(itertools.islice(itertools.cycle(order), SIZE)):
            text, label = records[row]
            print(
                json.dumps({"id": id, "text": text, "label": label if id < labelled else None}),
                file=file,
            )


def edit(client, times):
    """One round of an editor's work, with every search."""

    def ask(name, route, **body):
        start = time.perf_counter()
        answer = client.post(f"page/{route}", json=body).raise_for_status().json()
        times[name].append(1000 * (time.perf_counter() - start))
        return answer

    shown = ask("The next document", "next_document", page="a", who="a")["document"]
    seen = [{"document": shown["document"], "decision": shown["decision"]}]
    ask("Saving a label", "label", who="a", documents=seen, labels=shown["suggested"])
    words = re.findall(r"\w{4,}", shown["text"]) or ["none"]
    for name, search in SEARCHES.items():
        ask(name, "browse", **search(words[len(words) // 2]))
    ask("The desk's state", "state")


def measure(case):
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    write_corpus(corpus := FOLDER / "corpus.jsonl", LABELLED[case])
    command = [*AWACATE, "desk", FOLDER / "a.desk", "--add", corpus, "--port", "0", "--no-browser"]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                m[1] for line in process.stderr if (m := re.search(r"Ready at (\S+)", line))
            )
            size = corpus.stat().st_size / 1e6
            print(f"\n{case}: {size:.0f} MB added in {time.perf_counter() - start:.0f} s.")
            client = httpx.Client(base_url=address, timeout=60, trust_env=False)
            while not client.post("page/state", json={}).json()["model"]:
                time.sleep(1)
            print(f"The first model is live after {time.perf_counter() - start:.0f} s.\n")
            # Until another model has been trained, and the page has switched to it if it passed.
            busy, rest = defaultdict(list), defaultdict(list)
            while len(client.post("page/overview", json={}).json()["models"]) < 2:
                edit(client, busy)
                time.sleep(0.3)
            for _ in range(30):
                edit(client, busy)
            for worker in psutil.Process(process.pid).children():
                worker.suspend()
            for _ in range(100):
                edit(client, rest)
        finally:
            process.terminate()
    print_header(
        "Milliseconds", "Retraining: median", "99%", "Longest", "At rest: median", "Longest"
    )
    for name, own in busy.items():
        quiet = np.percentile(rest[name], [50, 100])
        print_row(name, *np.percentile(own, [50, 99, 100]), *quiet)
    print(f"\nOf {len(busy['The next document'])} rounds.")


if __name__ == "__main__":
    print_machine()
    for case in sys.argv[1:] or LABELLED:
        measure(case)
