"""Turns a stream of bytes in any encoding into blocks of whole lines in UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large

_FIRST_LINE_END = re.compile(rb"\n|\r[^\n]")


def transcoded(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """The same text in UTF-8. All that comes before a bad byte is yielded before it raises."""
    decoder = codecs.getincrementaldecoder(encoding)()
    for chunk in chunks:
        state = decoder.getstate()
        try:
            yield decoder.decode(chunk).encode()
        except UnicodeDecodeError as error:
            decoder.setstate(state)
            good = len(chunk) - (len(error.object) - error.start)
            yield decoder.decode(chunk[: max(good, 0)]).encode()
            raise
    yield decoder.decode(b"", final=True).encode()


def mostly_utf8(data: bytes) -> bool:
    """Whether it has invalid bytes, but no more than valid characters beyond ASCII."""
    valid = data.decode(errors="ignore")
    invalid = len(data) - len(valid.encode())
    return 0 < invalid <= len(valid) - len(valid.encode("ascii", "ignore"))


def whole_lines(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Cut the chunks at line ends, which all become `\\n`, and drop a byte-order mark.

    A lone `\\r` ends a line only in a file whose first line it ends. Elsewhere it is text.
    """
    unfinished: list[bytes] = []
    line_end, waiting = b"", 0
    for chunk in chunks:
        if not line_end and (found := _FIRST_LINE_END.search(chunk)):
            line_end = found[0][:1]
        # A `\r` at the very end may be half of a `\r\n`.
        cut = (chunk.rfind(b"\r", 0, -1) if line_end == b"\r" else chunk.rfind(b"\n")) + 1
        if not cut:
            unfinished.append(chunk)
            waiting += len(chunk)
            if waiting > MOST_DOCUMENT_BYTES:
                raise too_large(name)
            continue
        cut += line_end == b"\r" and chunk[cut] == ord("\n")
        yield _tidied(b"".join([*unfinished, memoryview(chunk)[:cut]]), line_end)
        unfinished, waiting = [chunk[cut:]], 0
    if rest := _tidied(b"".join(unfinished), line_end):
        yield rest


def _tidied(block: bytes, line_end: bytes) -> bytes:
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(line_end or b"\r", b"\n")
    return block.removeprefix(codecs.BOM_UTF8)
