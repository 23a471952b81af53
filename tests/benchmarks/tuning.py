"""What two minutes of `tune` on a training file gain on its test file."""

import subprocess
import time

from harness import AWACATE, WORK, print_header, print_machine, print_row, task_folder

import awacate

print_machine()
print_header("Task", "From", "Seconds", "Micro F1 before", "After")
for task in "sib-es-eu", "masakha10":
    train, test = (task_folder(task) / f"{split}.jsonl" for split in ("train", "test"))
    for preset in "np1c", "default":
        options, start = (
            ["--config", preset, "--budget", "2m", "-o", WORK / "best.toml"],
            time.time(),
        )
        subprocess.run([*AWACATE, "tune", train, *options], check=True, stdout=2)
        seconds, found = time.time() - start, []
        for config in preset, WORK / "best.toml":
            model = awacate.CategorisationSystem.from_config(config).train(
                awacate.read_corpus(train)
            )
            found.append(100 * awacate.evaluate(model, awacate.read_corpus(test)).micro_f1)
        print_row(task, preset, seconds, *found)
