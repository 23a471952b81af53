"""Choosing a reader, and writing one."""

import re
from importlib.metadata import EntryPoint
from pathlib import Path

import attrs
import pytest

import awacate.corpus
from awacate.cli.wording import for_command_line
from awacate.components import registry
from awacate.corpus import Document, Reader, read_corpus
from awacate.errors import CorpusError, PluginError


@pytest.fixture
def pairs(monkeypatch):
    monkeypatch.setattr(registry, "_defined", dict(registry._defined))

    @attrs.frozen
    class Pairs(Reader, name="pairs"):
        suffixes = (".kv",)

        def records(self, source):
            for line in source.lines():
                label, text = line.strip().split("=")
                yield {"Category": label, "Body": text}


@pytest.fixture
def broken(monkeypatch):
    point = EntryPoint("aaa", "no_such_module:Reader", "awacate.readers")
    entries = [registry.Entry("reader", "aaa", "broken-plugin", point), *registry.entries("reader")]
    monkeypatch.setattr(registry, "entries", lambda kind: list(entries))


@pytest.mark.usefixtures("pairs")
@pytest.mark.parametrize(
    ("name", "options"), [("a.pairs", {}), ("a.KV", {}), ("a.csv", {"input_format": "pairs"})]
)
def test_a_plugin_needs_one_method(write, name, options):
    path = write(name, "fútbol=España ganó, sí\r\n", "utf-16")
    assert read_corpus(path, **options) == [Document("España ganó, sí", ("fútbol",), 1)]


@pytest.mark.usefixtures("pairs")
def test_a_plugins_errors_get_their_line(write):
    with pytest.raises(CorpusError, match="line 2: the reader 'pairs' cannot read this"):
        read_corpus(write("a.pairs", "a=b\nno sign\n"))


@pytest.mark.usefixtures("broken")
def test_a_broken_plugin_costs_nothing_unless_used(write, notices):
    for name in ("a.jsonl", "a.ndjson", "a.txt", "a"):
        assert len(read_corpus(write(name, '{"text": "x", "label": "a"}\n'))) == 1
    assert notices == []
    with pytest.raises(PluginError, match="broken-plugin"):
        read_corpus(write("a.aaa", "x"))


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.xyz", "one\n", {}, "cannot tell its format. Give `input_format=`"),
        ("a.csv", "x", {"input_format": "cvs"}, "there is no reader 'cvs'. Did you mean 'csv'"),
        ("a.csv", "x", {"input_format": "folder"}, "this is not a folder"),
        ("a.txt", "one\ntwo\n", {}, "plain lines, which have no labels"),
        ("a.txt", "foo;bar\none;two\n", {}, "Found: 'foo', 'bar'. Add `text_field"),
        ("a.jsonl", "\n", {}, "has no documents"),
        ("a.csv", "", {}, "has no documents"),
    ],
)
def test_refusals(write, name, content, options, message):
    with pytest.raises(CorpusError, match=message):
        read_corpus(write(name, content), **options)


def test_messages_name_keywords_that_the_command_line_can_reword():
    for path in Path(awacate.corpus.__file__).parent.rglob("*.py"):
        code = path.read_text(encoding="utf-8").replace("{role}", "label")
        code = re.sub(r'(?s)""".*?"""', "", code)  # Readers' docstrings are shown as help.
        assert not re.findall(r"--[a-z][\w-]+", code), path
        assert not re.findall(r"`\w+=", for_command_line(code)), path
