"""A folder of texts: one document a file, labelled by the folder that it is in."""

import os
from collections.abc import Iterator
from operator import attrgetter

import attrs

from awacate.components import encoding, hooks
from awacate.components.errors import CorpusError, counted, few

from .reader import Reader, Record
from .source import Source, unreadable

_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"}
_CORPUS_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
_SPLITS = {"train", "training", "test", "dev", "val", "valid", "validation"}


@attrs.frozen
class Folder(Reader, name="folder"):
    """One document a file. Its id is its path, and its label the first folder of that path."""

    def records(self, source: Source) -> Iterator[Record]:
        if source.path is None or not source.path.is_dir():
            raise source.error("this is not a folder. Leave out --input-format.")
        not_text, not_utf8, labels = [], [], set()
        for name, path in _checked(_files(str(source.path), "", frozenset()), source):
            text, used = _read(path, source.options.encoding)
            if text is None:
                not_text.append(name)
                continue
            if used:
                not_utf8.append(f"{name} as {used}")
            label = name.partition("/")[0] if "/" in name else None
            labels.add(label)
            yield {"id": name, "text": text, "label": label}
        if not_text:
            hooks.notice(
                f"{source.name}: left out {counted(len(not_text), 'file')} with no text to read: "
                f"{few(not_text, 3)}."
            )
        if not_utf8:
            hooks.notice(
                f"{source.name}: read {counted(len(not_utf8), 'file')} in an encoding other than "
                f"UTF-8: {few(not_utf8, 3)}."
            )
        if source.labelled and labels == {None}:
            raise source.error("its files have no labels. Put them in one folder per label.")
        if source.labelled and labels and labels <= _SPLITS:
            hooks.notice(
                f"{source.name}: the labels are {few(sorted(map(str, labels)))}. If those are "
                "parts of a corpus, give one of them instead."
            )


def _checked(files: Iterator[tuple[str, str]], source: Source) -> Iterator[tuple[str, str]]:
    """Leave out files that hold many documents each, and refuse a folder of nothing else."""
    corpora, others = [], 0
    for name, path in files:
        if name.lower().endswith(_CORPUS_SUFFIXES):
            corpora.append(name)
        else:
            others += 1
            yield name, path
    advice = f"{few(corpora, 3)} would be one document each. To read their rows, name the files."
    if len(corpora) > others:
        raise source.error(f"in a folder, {advice}")
    if corpora:
        hooks.notice(f"{source.name}: left out {counted(len(corpora), 'file')}: {advice}")


def _files(folder: str, prefix: str, parents: frozenset[str]) -> Iterator[tuple[str, str]]:
    """The relative name and the path of each file, in the same order on every system."""
    real = os.path.realpath(folder)
    if real in parents:  # A link back up.
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=attrgetter("name"))
        for entry in entries:
            if _is_clutter(entry.name):
                continue
            name = prefix + encoding.decode(os.fsencode(entry.name))
            if entry.is_dir():
                yield from _files(entry.path, f"{name}/", parents | {real})
            elif entry.is_file() or not os.path.exists(entry):  # noqa: PTH110
                yield name, entry.path  # A broken link is reported when it is read.
    except OSError as error:
        raise unreadable(error.filename or folder, error) from None


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER


def _read(path: str, named: str | None) -> tuple[str | None, str | None]:
    """A file's text, if it is text, and its encoding, if that had to be detected."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123, as a Path costs as much again
            data = file.readall()
    except OSError as error:
        raise unreadable(path, error) from None
    detected = None
    if named or encoding.may_be_wide(data) or (text := encoding.as_utf8(data)) is None:
        detected = None if named else encoding.detect(data)
        if not (used := named or detected):
            return None, None
        try:
            text = data.decode(used).removeprefix("\ufeff")
        except UnicodeError:
            raise CorpusError(
                f"{path} is not {used} text. Give its encoding with --encoding, or remove it."
            ) from None
    return text.replace("\r\n", "\n"), detected
