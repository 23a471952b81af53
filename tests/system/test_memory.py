import json
import os
import pickle
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

import awacate
from awacate.corpus.stored import StoredDocument
from awacate.matrices import Rows
from awacate.matrices.simd import times_dense
from awacate.runtime import memory, spill


@pytest.fixture
def always_short(monkeypatch):
    monkeypatch.setattr(spill, "_WORKING_SPACE", 10**15)
    monkeypatch.setattr("awacate.matrices.spill_store._BYTES_BETWEEN_CHECKS", 0)


@pytest.mark.parametrize("preset", ["default", "npnc"])
def test_spilling_changes_no_result(preset, news, news_file, request, tmp_path):
    system = awacate.CategorisationSystem.from_config(preset)
    expected = system.train(news).classify(news)
    request.getfixturevalue("always_short")
    with awacate.using_memory(temp_dir=tmp_path):
        stored = awacate.read_corpus(news_file)
        assert {type(document) for document in stored} == {StoredDocument}
        assert system.train(stored).classify(stored) == expected
    assert pickle.loads(pickle.dumps(stored[:3])) == news[:3]
    assert list(tmp_path.iterdir()) == []


def test_rows_on_disk_come_back_whole(always_short):
    X = np.arange(12, dtype=np.float32).reshape(3, 4)
    assert np.array_equal(pickle.loads(pickle.dumps(Rows.of(X))).stacked().toarray(), X)


@pytest.mark.parametrize("width", [1, 2, 7, 8, 9, 20])
def test_the_vector_product_agrees_with_numpy(width):
    rng = np.random.default_rng(0)
    X, weights = (
        rng.poisson(0.5, (9, 300)).astype(np.float32),
        rng.normal(size=(300, width)).astype(np.float32),
    )
    assert np.allclose(times_dense(Rows.of(X)[0][1], weights), X @ weights, atol=1e-4)


def test_sizes():
    assert list(map(memory.parse_size, ["600MB", "1.5 gb", "2GiB"])) == [6e8, 1.5e9, 2**31]
    with pytest.raises(awacate.ConfigError, match="such as 600MB"):
        awacate.CategorisationSystem(memory=600)


def test_a_budget_that_is_too_small_is_refused_with_one_that_works(run, news_file, model_file):
    refusal = run("train", news_file, "-o", "model", "--set", "memory=100MB", code=2).stderr
    run("train", news_file, "-o", "model", "--memory", re.search(r"about (\d+MB)", refusal)[1])
    assert (
        "needs about"
        in run("classify", model_file, "--text", "a", "--memory", "100MB", code=2).stderr
    )


@pytest.fixture
def peak(run, news_file, tmp_path):
    """Runs a command, and gives its peak resident memory."""
    if sys.platform != "linux":
        pytest.skip("reads the peak from /proc")
    run("train", news_file, "-o", "model")  # So that the kernels are compiled.
    (tmp_path / "peak.py").write_text(
        "import atexit, sys\nfrom awacate.runtime.memory import peak_bytes\n"
        "atexit.register(lambda: print(peak_bytes(), file=sys.stderr))"
    )
    return lambda *words: int(run("--plugin", "peak.py", *words).stderr.split()[-1])


def test_a_real_corpus_keeps_under_its_budget(run, peak, corpora):
    train = "train", corpora / "masakha10" / "train.jsonl", "-o", "model", "--memory", "450MB"
    assert peak(*train) < 450e6
    assert "takes all its rows at once" in run(*train, "--set", "learner=knn", code=2).stderr


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_endless_training_and_leaves_nothing(number, news_file, tmp_path):
    (tmp_path / "tell.py").write_text(
        "import awacate\n@awacate.hookimpl\n"
        "def awacate_stage_started(stage):\n    print(stage, flush=True)"
    )
    endless = "learner={use='svm', tolerance=1e-300, max_epochs=1000000000}"
    train = (
        "train",
        news_file,
        "-o",
        "model",
        "--config",
        "fast",
        "--set",
        endless,
        "--set",
        "decomposer=ecoc",
    )
    command = [
        sys.executable,
        "-B",
        "-m",
        "awacate",
        "--plugin",
        "tell.py",
        *train,
        "--temp-dir",
        tmp_path,
    ]
    reset = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, **reset
    ) as process:
        assert "Learning\n" in process.stdout
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert [path.name for path in tmp_path.iterdir()] == ["tell.py"]


def test_short_texts_keep_under_a_budget_that_has_room_for_two_threads(peak, corpora, tmp_path):
    rng, source = np.random.default_rng(0), awacate.read_corpus(corpora / "bhtc" / "train.jsonl")
    with (tmp_path / "short.jsonl").open("w") as file:
        for number in rng.integers(len(source), size=30_000):
            text = " ".join(rng.choice(source[number].text.split(), 10))
            print(json.dumps({"text": text, "label": source[number].labels}), file=file)
    assert peak("train", "short.jsonl", "-o", "model", "--memory", "550MB", "-j", "2") < 550e6
