"""What a run may write over, and how it ends when nobody reads it."""

import gzip
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

import awacate

COMPARE = "compare news.jsonl --config"
PREDICTIONS = "name,split,id,true,labels,language\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def files(tmp_path, news_file, model_file):
    shutil.copy(news_file, tmp_path)
    shutil.copy(model_file, tmp_path / "m.awacate")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"text,label\ngoal,sport\n"))
    texts = {
        "b.csv": "text,label\ngoal,sport\n",
        "p.csv": PREDICTIONS,
        "base.toml": 'extends = "fast"',
        "own.toml": 'extends = "base.toml"\nprocessor = {use = "stems", stop_words = "empty"}',
        "project.toml": '[project]\nname = "x"',
        "empty": "",
        "empty.py": "",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    return contents(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train news.jsonl -o a.csv.gz", "not an Awacate model"),
        ("train news.jsonl -o empty --config own.toml", "also an input"),
        ("--plugin empty.py train news.jsonl -o empty.py", "also an input"),
        ("evaluate m.awacate news.jsonl --report empty --label-map empty", "also an input"),
        (f"{COMPARE} fast --report m.awacate", "not a report"),
        (f"{COMPARE} fast --predictions b.csv", "not a table of predictions"),
        (f"{COMPARE} fast --predictions p.csv --test p.csv", "also an input"),
        (f"{COMPARE} own.toml --save-best base.toml", "also an input"),
        (f"{COMPARE} np1c --vary processor.stop_words=b.csv,empty --report empty", "also an input"),
        (f"{COMPARE} fast --save-best project.toml", "not a config"),
        (f"{COMPARE} fast --save-best new --report ./new", "another output"),
    ],
)
def test_an_output_loses_nothing(run, files, tmp_path, arguments, message):
    assert message in run(*arguments.split(), code=2).stderr
    assert contents(tmp_path) == files


def test_python_replaces_only_its_own_kind(model, model_file, news, tmp_path):
    page, saved, other = tmp_path / "page", tmp_path / "model", tmp_path / "other"
    for path in page, saved:
        path.touch()
    for _ in range(2):
        awacate.save_report(model, news[:20], page)
        model.save(saved)
    with pytest.raises(awacate.AwacateError, match="not a report"):
        awacate.save_report(model, news[:20], saved)
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("manifest.json", '{"name": "a corpus"}')
    with tarfile.open(tmp_path / "backup", "w") as archive:
        archive.add(saved)
    for path in page, other, tmp_path / "backup":
        with pytest.raises(awacate.AwacateError, match="not an Awacate model"):
            model.save(path)
    whole = model_file.read_bytes()
    for damaged in whole[:10], whole[:5000], bytes(100) + whole[100:]:
        saved.write_bytes(damaged)
        model.save(saved)
        assert saved.read_bytes() == whole


@pytest.mark.skipif(not hasattr(os, "getuid") or os.getuid(), reason="only root gives files away")
def test_the_owner_group_and_mode_are_kept(model, tmp_path):
    (path := tmp_path / "model").touch()
    path.chmod(0o640)
    os.chown(path, 1234, 5678)
    model.save(path)
    found = path.stat()
    assert (found.st_uid, found.st_gid, found.st_mode & 0o777) == (1234, 5678, 0o640)


@pytest.fixture
def unread(tmp_path):
    """The exit code of a run whose stdout and stderr have lost their reader."""

    def run(arguments):
        reader, writer = os.pipe()
        os.close(reader)
        command = [sys.executable, "-m", "awacate", *arguments.split()]
        with os.fdopen(writer) as pipe:
            return subprocess.run(command, stdout=pipe, stderr=pipe, cwd=tmp_path).returncode

    return run


def test_a_closed_pipe_changes_no_verdict(unread, files, news, tmp_path):
    few = [document for document in news if document.labels[0] in ("sport", "weather")]
    awacate.CategorisationSystem.from_config("fast").train(few).save(tmp_path / "worse")
    assert unread("evaluate worse news.jsonl --baseline m.awacate --json") == 1
    assert unread("evaluate missing news.jsonl") == 2


def test_a_closed_pipe_loses_no_file(unread, files, tmp_path):
    assert unread("train news.jsonl --config fast -o new") == 0
    assert awacate.load(tmp_path / "new").labels
    for _ in range(2):  # The second run replaces the files of the first.
        assert unread(f"{COMPARE} fast --save-best best --predictions rows --report page") == 0
    assert all((tmp_path / name).stat().st_size for name in ("best", "rows", "page"))


@pytest.mark.parametrize(
    ("crash", "code"),
    [
        ("KeyError()", 70),
        ("SystemExit('no')", 70),
        ("BaseException()", 70),
        ("BrokenPipeError()", 2),
    ],
)
def test_a_crash_is_neither_a_pass_nor_a_worse_model(unread, tmp_path, crash, code):
    (tmp_path / "crash.py").write_text(
        "import awacate\n@awacate.hookimpl\ndef awacate_commands(group):\n"
        f"    @group.command()\n    def crash():\n        raise {crash}\n"
    )
    assert unread("--plugin crash.py crash") == code
