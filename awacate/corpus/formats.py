"""Chooses the reader for a source, importing as few as it can."""

from collections.abc import Iterator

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
    # Other packages' readers are imported only for a file that ours make nothing of.
    for ours in (True, False):
        readers = list(_working([e for e in entries if (e.package == _OWN_PACKAGE) == ours]))
        found = next((reader for reader in readers if suffix in reader.suffixes), None)
        if found := found or next((each for each in readers if each.recognises(source)), None):
            return found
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
