"""Runs Awacate and its peers as whole processes, and measures them from outside."""

import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import synthetic
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

HERE = Path(__file__).parent
SHARED = Path(os.environ.get("AWACATE_SHARED", HERE.parents[2] / "shared"))
WORK = Path(os.environ.get("AWACATE_BENCHMARKS", HERE.parents[1] / "build" / "benchmarks"))
PEERS = ["sk-best", "sk-word", "fasttext", "vw"]
TREE_PEERS = ["parabel", "bonsai"]
AWACATE = [sys.executable, "-m", "awacate"]
# A child starts with its parent's peak memory on record, so a small process stands between.
LAUNCHER = """import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)"""


@dataclass
class Cost:
    seconds: float
    megabytes: float


def measure(command, output=os.devnull, runs=1, env=None):
    """The median time and peak memory of a command."""
    costs = []
    for _ in range(runs):
        with Path(output).open("w") as file:
            done = subprocess.run(
                [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)],
                stdout=file,
                stderr=subprocess.PIPE,
                text=True,
                env=os.environ | (env or {}),
            )
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        seconds, peak = map(float, done.stderr.split()[-2:])
        costs.append((seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def task_folder(task):
    """A task's `train.jsonl`, `test.jsonl`, and `all.jsonl`, which is both."""
    if not (WORK / "corpora").exists():
        prepare = [sys.executable, SHARED / "corpora" / "prepare", WORK / "corpora"]
        subprocess.run(prepare, check=True, stdout=subprocess.DEVNULL)
    folder = WORK / "corpora" / task
    if not folder.exists() and task.startswith("tib-"):
        prepare = [sys.executable, SHARED / "corpora" / "prepare", WORK / "corpora", "--large"]
        subprocess.run(prepare, check=True, stdout=subprocess.DEVNULL)
    if not folder.exists():
        synthetic.write_task(task, folder, WORK / "corpora" / "raw")
    if not (folder / "all.jsonl").exists():
        parts = [(folder / f"{split}.jsonl").read_bytes() for split in ("train", "test")]
        (folder / "all.jsonl").write_bytes(b"".join(parts))
    return folder


def read(path):
    with Path(path).open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


@dataclass
class Tool:
    """A peer, or one of Awacate's presets with changes, on one task."""

    name: str
    task: str
    changes: tuple = ()

    @property
    def model(self):
        (WORK / "models").mkdir(parents=True, exist_ok=True)
        return WORK / "models" / f"{self.task}-{self.name}"

    def train(self, runs=1, options=()):
        corpus = task_folder(self.task) / "train.jsonl"
        if self.name in TREE_PEERS:  # Omikuji would add its trees to the earlier ones.
            shutil.rmtree(self.model, ignore_errors=True)
        if self.name in PEERS + TREE_PEERS:
            return measure([*self._peer, "train", corpus, self.model], runs=runs)
        changes = [word for change in self.changes for word in ("--set", change)]
        command = [*AWACATE, "train", corpus, "-o", self.model, "--config", self.name]
        return measure([*command, *changes, *options], runs=runs)

    def classify(self, file="all.jsonl", runs=1, options=()):
        start = self._peer if self.name in PEERS + TREE_PEERS else AWACATE
        command = [*start, "classify", self.model, task_folder(self.task) / file, *options]
        return measure(command, WORK / "predictions.jsonl", runs)

    def f1(self):
        """Micro and macro F1 of the last predictions, which must end with the test file's."""
        truth = [d["labels"] for d in read(task_folder(self.task) / "test.jsonl")]
        given = [d["labels"] for d in read(WORK / "predictions.jsonl")][-len(truth) :]
        binarise = MultiLabelBinarizer().fit(truth + given).transform
        return [
            100 * f1_score(binarise(truth), binarise(given), average=average, zero_division=0)
            for average in ("micro", "macro")
        ]

    def size(self):
        files = self.model.rglob("*") if self.model.is_dir() else [self.model]
        return sum(file.stat().st_size for file in files) / 1e6

    @property
    def _peer(self):
        script = SHARED / "peers" if self.name in TREE_PEERS else HERE / "peers.py"
        return [sys.executable, script, self.name]


def warm_up():
    """Compile the kernels, so that no timing includes that."""
    measure([*AWACATE, "demo"])


def print_machine():
    processor = platform.processor() or platform.machine()
    print(f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}\n")


def print_header(*columns):
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def print_row(*cells):
    shown = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(shown)} |", flush=True)
