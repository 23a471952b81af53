"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import attrs
import msgspec

from awacate.corpus.io.source import Source

from .base import Reader, Record


@attrs.frozen
class JSONLines(Reader, name="jsonl"):
    """One JSON object a line. Blank lines are passed over."""

    suffixes = (".ndjson", ".jsonlines")

    def records(self, source: Source) -> Iterator[Record]:
        decode = msgspec.json.Decoder().decode
        return source.parsed_lines(decode, otherwise=partial(_as_python_writes_it, source))

    def recognises(self, source: Source) -> bool:
        return source.opening.startswith("{") and source.opening[1:].lstrip().startswith('"')


def _as_python_writes_it(source: Source, line: str) -> list[Any]:
    """Python's own JSON allows NaN, and a lone surrogate where an emoji was cut in two."""
    if not line.strip():
        return []
    try:
        return [without_half_characters(json.loads(line))]
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at column {min(error.pos + 1, len(line))}"
    except RecursionError:
        problem = "nested too deeply"
    raise source.error(
        f"this is not valid JSON ({problem}). Mend the line: each must be one whole object."
    )


def without_half_characters(value: Any) -> Any:
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
