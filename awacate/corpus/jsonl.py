"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from typing import Any

import attrs
import msgspec

from .reader import Reader, Record
from .source import Source

_BLANK = object()


@attrs.frozen
class JSONLines(Reader, name="jsonl"):
    """One JSON object a line. Blank lines are passed over."""

    suffixes = (".ndjson", ".jsonlines")

    def records(self, source: Source) -> Iterator[Record]:
        decode = msgspec.json.Decoder().decode

        def parse(line: bytes) -> Any:
            try:
                return decode(line)
            except (msgspec.DecodeError, RecursionError):
                return _as_python_writes_it(line.decode("utf-8-sig"), source)

        return (record for record in source.parsed_lines(parse) if record is not _BLANK)

    def recognises(self, source: Source) -> bool:
        first = next(filter(None, map(str.strip, source.head)), "")
        return first.startswith("{") and first[1:].lstrip().startswith('"')


def _as_python_writes_it(line: str, source: Source) -> Any:
    """Python's own JSON allows NaN, and half an emoji where a text was cut short."""
    if not line.strip():
        return _BLANK
    try:
        return json.loads(json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at column {min(error.pos + 1, len(line))}"
    except RecursionError:
        problem = "nested too deeply"
    raise source.error(
        f"this is not valid JSON ({problem}). Mend the line: each must be one whole object."
    )
