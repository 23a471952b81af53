import csv
import json
import os
import subprocess
import sys
import tomllib

import pytest

import awacate

SPORT = "El equipo ganó el partido con dos goles"


def test_train_classify_and_evaluate(run, news_file, news):
    trained = run("train", news_file, "-o", "news.awacate")
    assert trained.stdout == ""
    assert "6 labels from 240 documents (single-label)" in trained.stderr
    records = run("classify", "news.awacate", news_file).records()
    assert [record["id"] for record in records] == [document.id for document in news]
    assert list(records[0]) == ["id", "labels", "scores", "language"]
    assert len(records[0]["scores"]) == 5
    measures = json.loads(run("evaluate", "news.awacate", news_file, "--json").stdout)
    assert [measures[key] for key in ("documents", "accuracy", "micro_f1", "macro_f1")] == [
        240,
        1,
        1,
        1,
    ]
    rows = [line.split() for line in run("evaluate", "news.awacate", news_file).stdout.splitlines()]
    assert ["sport", "40", *["100.0"] * 4, "0.0000", "40", "0", "0", "200"] in rows
    assert ["eu", "120", "100.0", "100.0", "100.0"] in rows


def test_the_model_is_the_same_whatever_the_threads_hash_seed_or_pipe(run, news_file, tmp_path):
    run("train", news_file, "-o", "a", "--jobs", 1, env={"PYTHONHASHSEED": "1"})
    run(
        "train",
        "-",
        "-o",
        "b",
        "--jobs",
        3,
        stdin=news_file.read_text("utf-8"),
        env={"PYTHONHASHSEED": "2"},
    )
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_standard_input_gives_one_result_a_line(run, model_file):
    records = run(
        "classify", model_file, "-", "--top", 2, stdin=f"{SPORT}\n\nqzx vvk\n", env={"LC_ALL": "C"}
    ).records()
    assert [(r["id"], r["labels"], len(r["scores"])) for r in records] == [
        (1, ["sport"], 2),
        (2, [], 0),
        (3, [], 0),
    ]


def test_a_pipe_gets_each_answer_before_it_sends_more(model_file):
    command = [sys.executable, "-m", "awacate", "classify", model_file, "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        for number in 1, 2:
            print(SPORT, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == number
        process.stdin.close()


def test_a_closed_pipe_is_a_quiet_exit(model_file, tmp_path):
    (tmp_path / "many.txt").write_text(f"{SPORT}\n" * 60_000, "utf-8")
    command = [sys.executable, "-m", "awacate", "classify", model_file, tmp_path / "many.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_labels_stay_text_in_a_spreadsheet_and_on_a_terminal(run, tmp_path):
    labels = ["=1+1", "\x1b[31m[bold]red"]
    awacate.CategorisationSystem().train(["goal", "tax"], labels).save(tmp_path / "odd")
    texts = "--text", "goal", "--text", "tax"
    rows = csv.DictReader(run("classify", "odd", *texts, "--format", "csv").stdout.splitlines())
    assert next(rows)["labels"] == "'=1+1"
    assert r"\x1b[31m[bold]red" in run("classify", "odd", *texts, "--format", "table").stdout


def test_identify(run, model_file):
    for model in [], ["--model", model_file]:
        found = run("identify", *model, "-", stdin=f"{SPORT}\n?!\n").records()
        assert found == [{"id": 1, "language": "es"}, {"id": 2, "language": "und"}]


def test_config_and_plugins(run):
    config = tomllib.loads(run("config", "fast", "--set", "learner.c=2").stdout)
    assert (config["identifier"], config["learner"]["c"]) == ({"use": "none"}, 2)
    listed = {
        (c["kind"], c["name"], c["package"]) for c in json.loads(run("plugins", "--json").stdout)
    }
    assert {("learner", "svm", "awacate"), ("evaluator", "holdout", "awacate")} <= listed
    assert "The cost of a mistake" in run("plugins", "svm").stdout


def test_demo(run):
    shown = run("demo").stdout
    assert "model-written and model-labelled" in shown
    filed = [line.split()[0] for line in shown.partition("New texts:")[2].splitlines()[3:9]]
    assert filed == ["sport", "economy", "politics", "culture", "science", "weather"]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_bars(news_file, tmp_path):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "awacate", "train", news_file, "-o", tmp_path / "model"]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        while b"Wrote" not in shown:
            shown += os.read(ours, 1 << 16)
    os.close(ours)
    assert "Counting terms" in shown.decode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train missing.jsonl -o old", "missing.jsonl"),
        ("train broken.jsonl -o old", "line 2"),
        ("train one.jsonl -o old", "only the label 'a'"),
        ("train one.jsonl -o one.jsonl", "also an input"),
        ("train one.jsonl -o nowhere/new", "nowhere does not exist"),
        ("train one.jsonl -o old --confg fast", "--config"),
        ("train one.jsonl -o old --config fsat", "Did you mean 'fast'"),
        ("train one.jsonl -o old --set learner.use=smv", "Did you mean 'svm'"),
        ("train one.jsonl -o old --set learner", "KEY=VALUE"),
        ("classify one.jsonl --text goal", "not an Awacate model"),
        ("evaluate missing one.jsonl", "cannot open the model"),
        ("trian", "train"),
    ],
)
def test_a_mistake_exits_2_with_a_message_and_loses_nothing(run, tmp_path, arguments, message):
    line = '{"text": "goal", "label": "a"}\n'
    files = {"old": "PK\3\4 cut short", "one.jsonl": line * 5, "broken.jsonl": line + '{"text": \n'}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert message in run(*arguments.split(), code=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
