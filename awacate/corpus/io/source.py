"""A file, folder or pipe, as readers see it: decoded lines, and their numbers for errors."""

from __future__ import annotations

import codecs
import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, TypeVar

import attrs

from awacate.components import hooks
from awacate.corpus.options import ReadOptions
from awacate.encoding import UTF8, encoding_of
from awacate.errors import CorpusError

from . import compression
from .blocks import first_bad_line, mostly_utf8, transcoded, whole_lines
from .spool import spooled

T = TypeVar("T")
Location = str | os.PathLike[str]
Opener = Callable[[], AbstractContextManager[IO[bytes]]]

STANDARD_INPUT = "-"
_CHUNK = 1 << 18
_HEAD_CHUNKS = 16
_SAMPLE_CHUNKS = 4


@attrs.define(slots=False, eq=False)
class Source:
    """Most readers need only `lines()`, and `error()` to refuse one."""

    name: str
    path: Path | None
    """`None` for standard input."""
    options: ReadOptions
    labelled: bool
    """Is it read for its labels, rather than to be classified?"""
    _open: Opener
    live: bool = False
    """A pipe, which can be read only once, and may keep a reader waiting."""
    inside: Source | None = None
    """The folder or archive that it is in."""
    format: str = attrs.field(default="", init=False)
    roles: dict[str, list[str]] = attrs.field(factory=dict, init=False)
    record: str | None = attrs.field(default=None, init=False)
    """What has been understood so far: its reader, its fields, and a document's XML element."""
    line: int | None = attrs.field(default=None, init=False)
    """Where the current record starts. `lines()` keeps it, and a reader may set it."""
    _encoding: str | None = attrs.field(default=None, init=False)
    _piped_utf8: bool = attrs.field(default=False, init=False)

    @classmethod
    def at(cls, location: Location, options: ReadOptions, *, labelled: bool) -> Source:
        """The source at a path, or standard input for `-`. Nothing is read yet."""
        if not isinstance(location, str | os.PathLike) or location == "":
            raise CorpusError(f"{location!r:.60} is not a path. Give a file, a folder or '-'.")
        if location == STANDARD_INPUT:
            source = cls("standard input", None, options, labelled, _standard_input, live=True)
        else:
            path = Path(os.path.expanduser(location))  # noqa: PTH111, as it never raises
            try:
                mode = path.stat().st_mode
            except OSError as error:
                raise unreadable(path, error) from None
            live = not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))
            source = cls(str(path), path, options, labelled, lambda: path.open("rb", 0), live)
        if labelled:  # Training needs the whole corpus, so a pipe is buffered like a file.
            source.spool()
        return source

    @property
    def is_folder(self) -> bool:
        return self.inside is None and self.path is not None and self.path.is_dir()

    @property
    def outermost(self) -> Source:
        return self.inside.outermost if self.inside else self

    @property
    def suffix(self) -> str:
        """The name's ending in lower case, with that of any compression taken off."""
        name = Path(self.path.name.lower() if self.path else "")
        if name.suffix in compression.SUFFIXES:
            return compression.SUFFIXES[name.suffix] or Path(name.stem).suffix
        return name.suffix

    def spool(self) -> None:
        """Buffer the whole of a pipe, so that it can be read again."""
        if self.live:
            self._open, self.live = spooled(self.chunks()), False

    def seekable(self) -> AbstractContextManager[IO[bytes]]:
        """The bytes as a file that can be read in any order."""
        self.spool()
        with self._open() as file:
            is_packed = compression.MAGIC.match(file.read(16))
        return spooled(self.chunks())() if is_packed else self._open()

    def size(self) -> int:
        """In bytes, as it is stored."""
        self.spool()
        with self._open() as file:
            return file.seek(0, os.SEEK_END)

    @cached_property
    def start(self) -> bytes:
        """The first bytes, to tell a format by. They stay unread."""
        chunks = self.chunks()
        first = next(chunks, b"")
        if self.live:
            self._unread = chain([first], chunks)
        return first[: _CHUNK // 4]

    def utf8_chunks(self, *, markup: bool = False) -> Iterator[bytes]:
        """The text in UTF-8, cut between any two characters, for a format with no lines.

        `markup` may declare its own encoding, which then needs no notice.
        """
        self.spool()
        self._check_start(self.start)
        if not self._encoding and (line := first_bad_line(self.chunks())):
            self._leave_utf8(self._sample(), line, markup=markup)
        try:
            for chunk in transcoded(self.chunks(), self._encoding or "utf-8"):
                yield chunk.removeprefix(codecs.BOM_UTF8)
        except UnicodeError:
            raise self._wrong_encoding() from None

    def error(self, problem: str) -> CorpusError:
        """The error to raise about the current record."""
        return CorpusError(f"{self.name}{f', line {self.line}' if self.line else ''}: {problem}")

    def read(self) -> bytes:
        """All the bytes, for a format that is not made of lines."""
        return b"".join(self.chunks())

    def lines(self) -> Iterator[str]:
        """The lines, each with its `\\n`, whatever the encoding and the line ends."""
        return self.parsed_lines(bytes.decode, otherwise=lambda line: [line])

    def parsed_lines(
        self, parse: Callable[[bytes], T], otherwise: Callable[[str], Iterable[T]]
    ) -> Iterator[T]:
        """`parse` of each line's UTF-8, or what `otherwise` makes of a line that it refuses.

        `parse` must refuse bytes that are not UTF-8. Then no text needs to be decoded twice.
        """
        blocks, number = self._blocks(self.chunks()), 0
        try:
            while block := next(blocks, b""):
                lines = io.BytesIO(block)
                for line in lines:
                    self.line = number = number + 1
                    try:
                        parsed = parse(line)
                    except (ValueError, RecursionError):
                        try:
                            text = line.decode()
                        except UnicodeDecodeError:
                            self._leave_utf8(block if self.live else self._sample(), number)
                            blocks = self._recoded(chain([line + lines.read()], blocks))
                            number -= 1
                        else:
                            yield from otherwise(text.removeprefix("\ufeff"))
                    else:
                        yield parsed
                self._piped_utf8 = self._piped_utf8 or (self.live and not block.isascii())
        except UnicodeError:
            self.line = number + 1
            raise self._wrong_encoding() from None

    @cached_property
    def head(self) -> list[str]:
        """The first lines, to tell a format by. They stay unread, and accents may be wrong."""
        seen: list[bytes] = []
        chunks = self.chunks()

        def remembered() -> Iterator[bytes]:
            for chunk in chunks:
                seen.append(chunk)
                yield chunk

        try:
            block = next(self._blocks(islice(remembered(), _HEAD_CHUNKS)), b"")
        except UnicodeError:
            raise self._wrong_encoding() from None
        if self.live:
            self._unread = chain(seen, chunks)
        return [line.decode(errors="replace") for line in io.BytesIO(block).readlines(_CHUNK // 4)]

    @property
    def opening(self) -> str:
        """The first line that is not blank, without the spaces around it."""
        return next(filter(None, map(str.strip, self.head)), "")

    @cached_property
    def _unread(self) -> Iterator[bytes]:
        return self._from_the_start()

    def chunks(self) -> Iterator[bytes]:
        """The bytes, decompressed if they need it."""
        return self._unread if self.live else self._from_the_start()

    def _from_the_start(self) -> Iterator[bytes]:
        try:
            with self._open() as stream:
                yield from compression.unpacked(iter(partial(stream.read, _CHUNK), b""), self.name)
        except OSError as error:
            raise unreadable(self.name, error) from None

    def _blocks(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        start = next(chunks, b"")
        self._check_start(start)
        return self._recoded(chain([start], chunks))

    def _check_start(self, start: bytes) -> None:
        """Refuse a binary file, and settle an encoding in which even ASCII would be misread."""
        self._encoding = self._encoding or self.options.encoding
        if not self._encoding:
            if not (found := encoding_of(start[: _CHUNK // 4], whole=False)):
                raise self._not_text()
            self._encoding = None if found.extends_ascii else found.name

    def _recoded(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        return whole_lines(
            transcoded(chunks, self._encoding) if self._encoding else chunks, self.name
        )

    def _sample(self) -> bytes:
        """The first chunk, which may declare an encoding, and the next that are not ASCII."""
        chunks = self.chunks()
        accented = (chunk for chunk in chunks if not chunk.isascii())
        return next(chunks) + b"".join(islice(accented, _SAMPLE_CHUNKS))

    def _leave_utf8(self, sample: bytes, line: int, *, markup: bool = False) -> None:
        """Change to the sample's encoding, now that a line has turned out not to be UTF-8."""
        if self._piped_utf8 or mostly_utf8(sample) or (found := encoding_of(sample)) == UTF8:
            self.line = line
            raise self.error(
                "this line is not UTF-8, though others are. Mend it, or give `encoding=`."
            )
        if not found:
            raise self._not_text()
        self._encoding = found.name
        if not (markup and found.declared):
            hooks.notice(
                f"{self.name} is not UTF-8, and is read as {found.name}. "
                "If that is wrong, give `encoding=`."
            )

    def _wrong_encoding(self) -> CorpusError:
        return self.error(f"this is not {self._encoding} text. Give its encoding with `encoding=`.")

    def _not_text(self) -> CorpusError:
        return CorpusError(f"{self.name} is not a text file. Save it as CSV or JSON Lines.")


def unreadable(name: object, error: OSError) -> CorpusError:
    advice = "Check the path" if isinstance(error, FileNotFoundError) else "Check it and try again"
    return CorpusError(f"cannot read {name}: {error.strerror or error}. {advice}.")


def _standard_input() -> AbstractContextManager[IO[bytes]]:
    if sys.stdin is None:
        raise OSError("it is closed")
    # Unbuffered, a read returns what has arrived, and holds no lock when the program exits.
    return nullcontext(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
