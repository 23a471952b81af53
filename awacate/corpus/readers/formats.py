"""Chooses the reader for a source, importing as few as it can."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache
from itertools import chain, tee

from awacate.components import hooks, registry
from awacate.components.options import build
from awacate.corpus.io.source import Source
from awacate.errors import ConfigError, CorpusError, PluginError

from .base import Reader

_BY_CONTENT = (
    "desk",
    "database",
    "parquet",
    "arrow",
    "pdf",
    "docx",
    "zip",
    "tar",
    "xlsx",
    "reuters",
    "html",
    "xml",
    "jsonl",
    "json",
    "fasttext",
    "arff",
    "csv",
    "tsv",
)
"""The built-in readers, in the order that they try the content: most reliable test first."""
_BINARY = b"%PDF-", b"PAR1\x15", b"ARROW1\0\0", b"\xff\xff\xff\xff"
"""How the formats begin that are no lines of text, even in a pipe."""


def reader_for(source: Source) -> Reader:
    """By `input_format`, else by the name's ending, else by the content."""
    if source.url:
        return _named("database")
    if source.is_folder:
        if source.options.input_format in (None, "folder"):
            return _named("folder")
        raise source.error("this is a folder. Name its files, or leave out `input_format=`.")
    if source.options.input_format:
        return _named(source.options.input_format.lower())
    suffix = source.suffix
    plain = source.path is None or suffix == ".txt"
    if plain and not source.labelled and not source.options.named_fields:
        if source.start.startswith(_BINARY):
            return next(r for r in map(_named, _BY_CONTENT) if r.recognises(source))
        is_fasttext = not source.live and _named("fasttext").recognises(source)
        return _named("fasttext" if is_fasttext else "lines")

    if suffix == ".jsonl" and source.start.removeprefix(BOM_UTF8).lstrip().startswith(b"["):
        return _named("json")
    entries = registry.entries("reader")
    if any(suffix == f".{entry.name}" for entry in entries):
        return _named(suffix[1:])
    # Other packages' readers are imported last, and only if ours make nothing of the file.
    ranks = {("awacate", name): rank for rank, name in enumerate(_BY_CONTENT)}
    ours = sorted(
        (e for e in entries if (e.package, e.name) in ranks), key=lambda e: ranks[e.package, e.name]
    )
    by_suffix, by_content = tee(_working(ours + [e for e in entries if e.package != "awacate"]))
    fitting = chain(
        (
            reader
            for reader in (by_suffix if suffix and not plain else ())
            if suffix in reader.suffixes
        ),
        (reader for reader in by_content if reader.recognises(source)),
    )
    if reader := next(fitting, None):
        return reader
    if plain or not suffix:
        return _named("lines")
    raise source.error(
        "cannot tell its format. Give `input_format=` one of: "
        f"{', '.join(entry.name for entry in entries)}."
    )


def _named(name: str) -> Reader:
    try:
        return _made(registry.find("reader", name))
    except ConfigError as error:
        raise CorpusError(f"`input_format={name!r}`: {error}") from None


@cache
def _made(entry: registry.Entry) -> Reader:
    reader: Reader = build("reader", f"{entry.package}:{entry.name}")
    return reader


def _working(entries: list[registry.Entry]) -> Iterator[Reader]:
    for entry in entries:
        try:
            yield _made(entry)
        except (ConfigError, PluginError) as error:
            hooks.notice(f"Going on without one reader: {error}")
