"""One JSON array of documents, read a document at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

import attrs

from awacate.corpus.io.source import Source
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large
from awacate.corpus.records.fields import usual_role

from .base import Reader, Record
from .jsonl import without_half_characters

_SPACE = re.compile(r"\s*")
_LONGEST_LITERAL = 20


@attrs.frozen
class JSONArray(Reader, name="json"):
    """An array of objects or of strings. It may be the one array in an object."""

    def records(self, source: Source) -> Iterator[Record]:
        stream = _Stream(source)
        while first := stream.peek():
            values = _items(stream) if first == "[" else _unwrapped(stream.value())
            yield from ({"text": value} if isinstance(value, str) else value for value in values)

    def recognises(self, source: Source) -> bool:
        return bool(re.match(r'\[\s*(\{\s*("|$)|".*",|$)|\{$', source.opening))


class _Stream:
    """JSON values, from text that comes in chunks."""

    def __init__(self, source: Source) -> None:
        self._source, self._chunks = source, map(bytes.decode, source.utf8_chunks())
        self._text, self._at, self._line = "", 0, 1
        self._decode = json.JSONDecoder(strict=False).raw_decode

    def peek(self) -> str:
        """The next character that is not a space; "" at the end."""
        while True:
            self._move_to(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def value(self) -> Any:
        self.peek()
        self._source.line = self._line
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                near_the_end = error.pos > len(self._text) - _LONGEST_LITERAL
                if not ((near_the_end or "Unterminated" in error.msg) and self._read_more()):
                    self._move_to(error.pos)
                    raise self.error(error.msg.removesuffix(" at")) from None
            except RecursionError:
                raise self.error("nested too deeply") from None
            else:
                may_be_cut = self._text.find("\\ud", self._at, end) >= 0
                self._move_to(end)
                return without_half_characters(value) if may_be_cut else value

    def error(self, problem: str) -> Exception:
        self._source.line = self._line
        return self._source.error(f"this is not valid JSON ({problem}). Mend it there.")

    def _move_to(self, place: int) -> None:
        self._line += self._text.count("\n", self._at, place)
        self._at = place

    def _read_more(self) -> bool:
        """Double the buffer, so that a long value is parsed only a few times."""
        parts = [self._text[self._at :]]
        if len(parts[0]) > MOST_DOCUMENT_BYTES:
            raise too_large(f"{self._source.name}, line {self._line}")
        wanted = min(len(parts[0]), MOST_DOCUMENT_BYTES - len(parts[0]))
        while wanted >= 0 and (more := next(self._chunks, None)) is not None:
            parts.append(more)
            wanted -= len(more)
        if len(parts) > 1:
            self._text, self._at = "".join(parts), 0
        return len(parts) > 1


def _items(stream: _Stream) -> Iterator[Any]:
    stream.take("[")
    while not stream.take("]"):
        yield stream.value()
        if not stream.take(",") and stream.peek() != "]":
            raise stream.error("expecting ',' or ']'")


def _unwrapped(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return [value]
    arrays = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    has_text = any(usual_role(k) == "text" and isinstance(v, str) for k, v in value.items())
    return arrays[0] if len(arrays) == 1 and not has_text else [value]
