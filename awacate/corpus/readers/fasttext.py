"""fastText's lines."""

import re
from collections.abc import Iterator

import attrs

from awacate.corpus.io.source import Source

from .base import Reader, Record

_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?=\s))?(?!\S)")


@attrs.frozen
class FastText(Reader, name="fasttext"):
    """One document a line, with each label written as `__label__name`."""

    def records(self, source: Source) -> Iterator[Record]:
        for line in source.lines():
            if line.strip() or not source.labelled:
                parts = _LABEL.split(line)
                yield {"text": " ".join(parts[::2]).strip(), "labels": parts[1::2]}

    def recognises(self, source: Source) -> bool:
        return bool(_LABEL.search(source.opening)) and not source.opening.startswith(("{", "<"))
