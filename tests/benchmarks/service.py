"""Single articles from 16 connections, sent by wrk, beside scikit-learn behind the same server."""

import argparse
import json
import pickle
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import uvicorn
from fastapi import FastAPI, Request
from harness import AWACATE, WORK, Tool, print_header, print_machine, print_row, read, task_folder

SCRIPT = """local bodies, n = {}, 0
for line in io.lines("%s") do bodies[#bodies + 1] = line end
request = function() n = n %% #bodies + 1 return wrk.format("POST", "/classify", nil, bodies[n]) end
"""


def serve_peer(name, task, port):
    """On the event loop, which is the quickest way to run code that holds the GIL."""
    folder, app = Tool(name, task).model, FastAPI()
    pipeline = pickle.loads((folder / "pipeline").read_bytes())
    names = json.loads((folder / "labels.json").read_text())[0]

    @app.post("/classify")
    async def classify(request: Request):
        scores = pipeline.decision_function([(await request.json())["text"]])[0]
        return {"labels": [names[scores.argmax()]]}

    uvicorn.run(app, port=port, access_log=False, log_level="warning")


@contextmanager
def serving(name, task):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if not (tool := Tool(name, task)).model.exists():
        tool.train()
    peer = [sys.executable, __file__, "--task", task, "--peer", name]
    command = peer if name.startswith("sk-") else [*AWACATE, "serve", tool.model]
    with subprocess.Popen([*command, "--port", str(port)], stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not psutil.Process(process.pid).net_connections():
                time.sleep(0.2)
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def load(port, seconds):
    """Requests answered, and those that failed."""
    command = [
        "wrk",
        "-t1",
        "-c16",
        f"-d{seconds}s",
        "-s",
        WORK / "load.lua",
        f"http://127.0.0.1:{port}",
    ]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    errors = re.findall(r"\d+", " ".join(re.findall(r"(?:responses|errors): (.*)", report)))
    return int(re.search(r"(\d+) requests in", report)[1]), sum(map(int, errors))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="masakha10")
    parser.add_argument("--peer")
    parser.add_argument("--port", type=int)
    arguments = parser.parse_args()
    if arguments.peer:
        return serve_peer(arguments.peer, arguments.task, arguments.port)
    documents = read(task_folder(arguments.task) / "test.jsonl")
    (WORK / "bodies.txt").write_text("\n".join(json.dumps({"text": d["text"]}) for d in documents))
    (WORK / "load.lua").write_text(SCRIPT % (WORK / "bodies.txt"))
    print_machine()
    print_header(
        "Model", "Requests a second", "Requests", "Errors", "MB after 5 s", "MB at the end"
    )
    for name in "default", "sk-best", "fast", "sk-word":
        with serving(name, arguments.task) as (port, process):
            load(port, 5)
            before, rounds = process.memory_info().rss, [load(port, 10)]
            while (
                name == "default" and len(rounds) < 30 and sum(done for done, _ in rounds) < 100_000
            ):
                rounds.append(load(port, 10))
            done, errors = map(sum, zip(*rounds, strict=True))
            memory = before // 10**6, process.memory_info().rss // 10**6
            print_row(name, done // (10 * len(rounds)), done, errors, *memory)
    return None


if __name__ == "__main__":
    main()
