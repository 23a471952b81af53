"""Parquet and Arrow, in and out."""

import json
import subprocess
import sys

import polars as pl
import pyarrow as pa
import pytest
from pyarrow import ipc, parquet

from awacate import CorpusError, read_corpus

WRITERS = {
    "a.parquet": lambda frame, path: frame.write_parquet(path, row_group_size=50),
    "a.feather": lambda frame, path: frame.write_ipc(path, compression="zstd"),
    "stream": lambda frame, path: frame.write_ipc_stream(path),
    "parquet": lambda frame, path: frame.write_parquet(path, compression="gzip"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_another_librarys_files(name, news, news_file, tmp_path):
    WRITERS[name](pl.read_ndjson(news_file), tmp_path / name)
    assert read_corpus(tmp_path / name) == news


CLASSES = {"_type": "ClassLabel", "names": ["sport", "money"]}


@pytest.mark.parametrize(
    ("feature", "numbers", "labels"),
    [
        (CLASSES, [1, -1], [("money",), None]),
        ({"_type": "List", "feature": CLASSES}, [[0, 1], [1]], [("sport", "money"), ("money",)]),
        ([CLASSES], [[0], []], [("sport",), ()]),
    ],
)
def test_hugging_faces_class_names(feature, numbers, labels, tmp_path):
    about = {"huggingface": json.dumps({"info": {"features": {"label": feature}}})}
    table = pa.table({"text": ["x", "y"], "label": numbers}, metadata=about)
    parquet.write_table(table, tmp_path / "a.parquet")
    assert [d.labels for d in read_corpus(tmp_path / "a.parquet")] == labels


def test_a_cut_file_and_one_that_unpacks_to_too_much(tmp_path):
    path = tmp_path / "a.parquet"
    texts = pa.DictionaryArray.from_arrays([0] * 20_000, ["word " * 20_000])
    for kept in True, False:
        parquet.write_table(pa.table({"text": texts}), path, store_schema=kept)
        with pytest.raises(CorpusError, match="200 times its size"):
            read_corpus(path, labelled=False)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(CorpusError, match="cannot be read"):
        read_corpus(path)


@pytest.mark.parametrize("form", ["parquet", "arrow"])
def test_results_from_a_pipe_to_a_pipe(form, model, model_file, news, news_file, tmp_path):
    pl.read_ndjson(news_file).write_parquet(tmp_path / "a")
    command = [sys.executable, "-m", "awacate", "classify", model_file, "-", "--format", form]
    written = subprocess.check_output(command, input=(tmp_path / "a").read_bytes())
    file = pa.BufferReader(written)
    table = parquet.read_table(file) if form == "parquet" else ipc.open_file(file).read_all()
    assert [(r["id"], r["labels"], dict(r["scores"])) for r in table.to_pylist()] == [
        (found.id, found.labels, found.scores) for found in model.classify(news)
    ]


def test_a_missing_extra_gives_its_command(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(CorpusError, match=r'pip install "\.\[parquet\]"'):
        read_corpus(write("a.parquet", "PAR1"))


def test_a_compressed_batch_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    path, table = tmp_path / "a.arrow", pa.table({"text": ["a " * 500_000] * 70})
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_file(path, table.schema, options=options) as file:
        file.write_table(table)
    monkeypatch.delattr(pa.ipc, "open_file")
    with pytest.raises(CorpusError, match="200 times its size"):
        read_corpus(path, labelled=False)
