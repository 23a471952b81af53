"""fastText's lines."""

import re
from collections.abc import Iterator

import attrs

from awacate.corpus.io.source import Source

from .base import Reader, Record

_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?=\s))?(?!\S)")
_QUOTED = re.compile(r'"__label__[^\s"]+ ')
"""Doccano writes its lines as CSV does, so one with a comma, a quote or a break is in quotes."""


@attrs.frozen
class FastText(Reader, name="fasttext"):
    """One document a line, with each label written as `__label__name`."""

    def records(self, source: Source) -> Iterator[Record]:
        lines = source.lines()
        is_quoted = not source.live and any(map(_QUOTED.match, source.head))
        for line in lines:
            is_quoted = is_quoted or bool(_QUOTED.match(line))
            whole = _unquoted(line, lines, source) if is_quoted and line[:1] == '"' else line
            if whole.strip() or not source.labelled:
                parts = _LABEL.split(whole.partition(" __comment__")[0])
                yield {"text": " ".join(parts[::2]).strip(), "labels": parts[1::2]}

    def recognises(self, source: Source) -> bool:
        # Doccano starts a text that has no label with a space.
        lines = (line for line in source.head if line.strip())
        if next(lines, "").startswith((" ", '" ')) and any(
            line.startswith("__label__") or _QUOTED.match(line) for line in lines
        ):
            return True
        opening = source.opening
        found = _LABEL.search(opening) or _QUOTED.match(opening)
        return bool(found) and not opening.startswith(("{", "<"))


def _unquoted(first: str, rest: Iterator[str], source: Source) -> str:
    start, lines, quotes = source.line, [first], first.count('"')
    while quotes % 2 and (line := next(rest, None)) is not None:
        lines.append(line)
        quotes += line.count('"')
    source.line = start
    whole = "".join(lines).rstrip()
    if quotes % 2 or not whole.endswith('"') or '"' in whole[1:-1].replace('""', ""):
        raise source.error("the quote that starts this line does not end its text. Mend it.")
    return whole[1:-1].replace('""', '"')
