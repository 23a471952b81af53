import io
import os
import subprocess
import sys
import tracemalloc
from threading import Timer

import pytest

from awacate.corpus import Document, ReadOptions, read_corpus, stream_documents
from awacate.errors import CorpusError


@pytest.fixture
def pipe(monkeypatch):
    """The writing end of standard input. It closes by itself rather than let a test hang."""
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as writer:
        monkeypatch.setattr(sys, "stdin", stdin)
        timer = Timer(20, writer.close)
        timer.start()
        yield writer
        timer.cancel()


def texts_of(batches):
    return [document.text for batch in batches for document in batch]


def test_lines_are_numbered_across_sources_and_blank_ones_count(write, pipe):
    pipe.write(b'{"text": "x"}\n\n')
    pipe.close()
    batches = stream_documents([write("a.txt", "text,label\n\nlast"), "-"])
    assert [(each.id, each.text) for batch in batches for each in batch] == [
        (1, "text,label"),
        (2, ""),
        (3, "last"),
        (4, '{"text": "x"}'),
        (5, ""),
    ]


@pytest.mark.parametrize(
    ("input_format", "first", "second"),
    [
        (None, b"one\ntw", b"o\n"),
        ("jsonl", b'{"text": "one"}\n\n{"te', b'xt": "two"}\n'),
        ("csv", b"id,text\r\n1,one\r\n2,", b"two\r\n"),
        ("tsv", b'id\ttext\n1\t"one"\n', b"2\ttwo\n"),
    ],
)
def test_a_pipe_that_stalls_is_answered(pipe, input_format, first, second):
    batches = stream_documents(["-"], ReadOptions(input_format=input_format))
    for sent, text in ((first, "one"), (second, "two")):
        pipe.write(sent)
        assert texts_of([next(batches)]) == [text]
    assert not pipe.closed
    pipe.close()
    assert list(batches) == []


def test_an_error_in_a_pipe_comes_after_the_lines_before_it(pipe):
    pipe.write(b'{"text": "one"}\nbroken\n')
    batches = stream_documents(["-"], ReadOptions(input_format="jsonl"))
    assert next(batches) == [Document("one", None, 1)]
    with pytest.raises(CorpusError, match="standard input, line 2: this is not valid JSON"):
        next(batches)


def test_a_long_pipe_loses_nothing(monkeypatch):
    texts = [f"text {number}" for number in range(50_000)] + ["el niño ganó"]
    data = io.BytesIO("\n".join(texts).encode("cp1252"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
    assert texts_of(stream_documents(["-"])) == texts


def test_a_pipe_left_open_does_not_keep_the_program_alive():
    program = "import awacate.corpus as c; print(next(c.stream_documents(['-']))[0].text)"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program], bufsize=0, **pipes) as child:
        child.stdin.write(b"goal\n")
        assert child.wait(30) == 0
        assert (child.stdout.read().strip(), child.stderr.read()) == (b"goal", b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("location", ["-", "/dev/fd/{}"])
@pytest.mark.parametrize(
    "content",
    [
        '{"text": "El niño ganó la final de España", "label": "a"}\n',
        "text,label\nEl niño ganó la final de España,a\n",
    ],
)
def test_a_corpus_from_a_pipe(pipe, content, location, encoding):
    pipe.write(content.encode(encoding))
    pipe.close()
    documents = read_corpus(location.format(sys.stdin.fileno()))
    assert documents == [Document("El niño ganó la final de España", ("a",), 1)]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (b'{"text": "one"}\n', ["one"]),
        (b"id,text\n1,one\n", ["one"]),
        (b"Well, one\nWell, two\n", ["Well, one", "Well, two"]),
    ],
)
def test_a_pipe_with_no_suffix_is_told_by_its_content(pipe, content, texts):
    pipe.write(content)
    pipe.close()
    assert texts_of(stream_documents([f"/dev/fd/{sys.stdin.fileno()}"])) == texts


@pytest.mark.parametrize(
    ("length", "count", "sizes"),
    [(1, 45_000, [5000] * 9), (10_000, 450, [200, 200, 50])],
)
def test_the_size_of_lists(write, length, count, sizes):
    path = write("a.txt", ("x" * length + "\n") * count)
    assert [len(batch) for batch in stream_documents([path])] == sizes


def test_memory_does_not_grow_with_the_file(write):
    path = write("a.jsonl", f'{{"text": "{"word " * 400}"}}\n' * 15_000)
    tracemalloc.start()
    try:
        assert sum(map(len, stream_documents([path]))) == 15_000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()


def test_a_missing_file_is_refused_before_any_work(write, tmp_path):
    with pytest.raises(CorpusError, match=r"cannot read .*absent\.txt"):
        next(stream_documents([write("a.txt", "one"), tmp_path / "absent.txt"]))
