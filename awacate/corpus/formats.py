"""Chooses the reader for a source, importing as few as it can."""

from collections.abc import Iterator
from itertools import chain, tee

from awacate.components import hooks, registry
from awacate.components.errors import ConfigError, CorpusError, PluginError
from awacate.components.options import build

from .reader import Reader
from .source import Source

_OWN_PACKAGE = "awacate"


def reader_for(source: Source) -> Reader:
    """By `--input-format`, else by the name's ending, else by the content."""
    if source.path is not None and source.path.is_dir():
        if source.options.input_format in (None, "folder"):
            return _named("folder")
        raise source.error("this is a folder. Name its files, or leave out --input-format.")
    if source.options.input_format:
        return _named(source.options.input_format.lower())
    suffix = source.path.suffix.lower() if source.path else ""
    plain = source.path is None or suffix == ".txt"
    if plain and not source.labelled:
        return _named("lines")

    entries = registry.entries("reader")
    if any(suffix == f".{entry.name}" for entry in entries):
        return _named(suffix[1:])
    # Other packages' readers are imported last, and only if ours make nothing of the file.
    entries.sort(key=lambda entry: entry.package != _OWN_PACKAGE)
    by_suffix, by_content = tee(_working(entries))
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
        "cannot tell its format. Give --input-format with one of: "
        f"{', '.join(entry.name for entry in entries)}."
    )


def _named(name: str) -> Reader:
    try:
        registry.find("reader", name)
    except ConfigError as error:
        raise CorpusError(f"--input-format: {error}") from None
    reader: Reader = build("reader", name)
    return reader


def _working(entries: list[registry.Entry]) -> Iterator[Reader]:
    for entry in entries:
        try:
            yield _named(f"{entry.package}:{entry.name}")
        except (ConfigError, PluginError) as error:
            hooks.notice(f"Going on without one reader: {error}")
