"""Small corpora made here, the real ones where they are present, and the command line."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import settings

import awacate

ROOT = Path(__file__).parent
SHARED = Path(os.environ.get("AWACATE_SHARED", ROOT.parent / "shared"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"corpora", "browser"} & {*item.fixturenames}:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared():
    """The folder of outside corpora and samples, which is no part of the repository."""
    if not (SHARED / "corpora").is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"the real corpora must be in {SHARED} in CI")
        pytest.skip("the real corpora are absent: set AWACATE_SHARED to their folder")
    return SHARED


@pytest.fixture(scope="session")
def corpora(shared, tmp_path_factory, worker_id):
    """The prepared tasks, unpacked once for all test processes."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "corpora"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            command = [sys.executable, shared / "corpora" / "prepare", folder]
            subprocess.run(command, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="session")
def news_file():
    return Path(awacate.__file__).parent / "demo" / "news.jsonl"


@pytest.fixture(scope="session")
def news(news_file):
    """The demo's Spanish and Basque items, with their languages declared."""
    return awacate.read_corpus(news_file)


@pytest.fixture(scope="session")
def multi_news(news):
    """The same, and as many pairs of them joined into one document with both labels."""
    rng = np.random.default_rng(0)
    pairs = [(news[a], news[b]) for a, b in rng.integers(len(news), size=(len(news), 2))]
    return news + [
        awacate.Document(f"{a.text} {b.text}", a.labels + b.labels, language=a.language)
        for a, b in pairs
        if a.language == b.language and a.labels != b.labels
    ]


@pytest.fixture(scope="session")
def model(news):
    return awacate.CategorisationSystem().train(news)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "news.awacate"
    model.save(path)
    return path


@pytest.fixture
def told():
    """The notices given during a test."""

    class Notices(list):
        __hash__ = object.__hash__

        @awacate.hookimpl
        def awacate_notice(self, message):
            self.append(message)

        def mention(self, *words):
            return any(all(word in message for word in words) for message in self)

    notices = Notices()
    with awacate.listening(notices):
        yield notices


@pytest.fixture
def run(tmp_path):
    """Run `awacate` in a process of its own, in a scratch folder, and check its exit code."""

    def run(*arguments, stdin="", code=0, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "awacate", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | (env or {}),
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == code, done.stderr
        done.records = lambda: [json.loads(line) for line in done.stdout.splitlines()]
        return done

    return run
