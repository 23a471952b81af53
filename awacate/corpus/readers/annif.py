"""Annif's corpora: a text and its subjects on each line, or in two files side by side."""

import re
from collections.abc import Iterator

import attrs

from awacate.corpus.io.source import Source

from .base import Reader, Record

SUBJECT_FILES = ".tsv", ".key"
"""Beside a `.txt` file, the better first."""
_URIS = re.compile(r"[^\t]*\t(?:<\w+:[^<>\s]+>\s*)+")
_QUOTED = re.compile(r'"((?:[^"]*"")+[^"]*)"')
_SUBJECT = re.compile(r"<(\w+:[^<>\s]+)>(?:\s|$)")


@attrs.frozen
class Annif(Reader, name="annif"):
    """Annif's short texts: on each line a text, a tab, and its subjects' URIs."""

    def records(self, source: Source) -> Iterator[Record]:
        for line in source.lines():
            text, tab, subjects = line.partition("\t")
            if line.strip():
                labels = [uri.strip("<>") for uri in subjects.split()] if tab else None
                if quoted := _QUOTED.fullmatch(text):  # A spreadsheet has saved it.
                    text = quoted[1].replace('""', '"')
                yield {"text": text.removesuffix("\n"), "labels": labels}

    def recognises(self, source: Source) -> bool:
        return bool(_URIS.fullmatch(source.opening))


def subjects_in(content: str, suffix: str) -> tuple[str, ...] | None:
    """Each line's URI, or else its name. `None` if this is some other table."""
    lines = list(filter(None, map(str.strip, content.splitlines())))
    uris = list(map(_SUBJECT.match, lines))
    if suffix == ".tsv" and not all(uris):
        return None
    return tuple(
        dict.fromkeys(uri[1] if uri else own for uri, own in zip(uris, lines, strict=True))
    )
