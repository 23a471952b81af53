"""One JSON array of documents, read a document at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from awacate.corpus.io.source import Source
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large
from awacate.corpus.options import ReadOptions
from awacate.corpus.records.exports import export_of
from awacate.corpus.records.fields import simplified, usual_role
from awacate.corpus.records.paths import getter, paths_in
from awacate.errors import few

from .base import Reader, Record
from .jsonl import without_half_characters

_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD]")
_LONGEST_LITERAL = 20


@attrs.frozen
class JSONArray(Reader, name="json"):
    """An array of objects or of strings, which may be inside an object, or a pandas frame."""

    def records(self, source: Source) -> Iterator[Record]:
        stream, path = _Stream(source), source.options.record
        while first := stream.peek():
            if path and not source.inside:
                if (found := getter(path)(whole := stream.value())) is None:
                    paths = few(paths_in([whole]), 30) or "nothing nested"
                    raise source.error(f"`record={path!r}` leads nowhere. Found: {paths}.")
                values = found if isinstance(found, list) else _unwrapped(found, source.options)
            else:
                values = (
                    _items(stream) if first == "[" else _unwrapped(stream.value(), source.options)
                )
            yield from (value if type(value) is dict else _as_record(value) for value in values)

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
                may_be_cut = _SURROGATE.search(self._text, self._at, end)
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


def _as_record(value: Any) -> Any:
    match value:
        case str():
            return {"text": value}
        case [str(text), dict(annotations)]:  # spaCy's training examples.
            return {"text": text, **annotations}
        case [_, *_]:  # A row with no header, whose fields go by position.
            return {str(position): cell for position, cell in enumerate(value, 1)}
    return value


def _unwrapped(value: Any, options: ReadOptions) -> Iterable[Any]:
    """The records of an object, which may be one itself, or any of pandas' layouts."""
    named = set(map(simplified, options.text_field))

    def texts(record: Any) -> list[Any]:
        fields = record.items() if isinstance(record, dict) else ()
        return [v for k, v in fields if usual_role(k) == "text" or simplified(k) in named]

    if not isinstance(value, dict) or str in map(type, texts(value)) or export_of([value]):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return (dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"])
    arrays = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(arrays) == 1 or len(arrays := [own for own in arrays if texts(own[0])]) == 1:
        return arrays[0]
    kinds = set(map(type, value.values()))
    if kinds == {list} and len(set(map(len, value.values()))) == 1 and not arrays:
        return (dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True))
    if kinds != {dict} or len(value) < 2:
        return [value]
    if any(map(texts, value.values())) or all(map(str.isdecimal, value)):
        return value.values()
    rows = dict.fromkeys(row for column in value.values() for row in column)
    return ({name: column.get(row) for name, column in value.items()} for row in rows)
