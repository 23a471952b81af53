"""A file, folder or pipe, as readers see it: decoded lines, and their numbers for errors."""

from __future__ import annotations

import codecs
import io
import os
import re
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
from awacate.corpus.records.exports import Export
from awacate.corpus.records.labels import LabelNames
from awacate.encoding import SAMPLE_BYTES, encoding_of, is_ascii
from awacate.errors import CorpusError

from . import compression
from .blocks import mostly_utf8, transcoded, whole_lines
from .spool import spooled
from .urls import URL, is_url

T = TypeVar("T")
Location = str | os.PathLike[str]
Opener = Callable[[], AbstractContextManager[IO[bytes]]]

STANDARD_INPUT = "-"
_SQLITE = re.compile(r"sqlite(?:3|\+pysqlite)?:///([^?]+).*")
_CHUNK = 1 << 18
_HEAD_CHUNKS = 16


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
    url: URL | None = None
    """Of a database, which has no bytes to read."""
    format: str = attrs.field(default="", init=False)
    roles: dict[str, list[str]] = attrs.field(factory=dict, init=False)
    record: str | None = attrs.field(default=None, init=False)
    """What has been understood so far: its reader, its fields, and its table or XML element."""
    label_names: LabelNames = attrs.field(factory=LabelNames, kw_only=True)
    """Shared by the sources that are read together."""
    export: Export | None = attrs.field(default=None, init=False)
    """The tool that wrote it, which may give one document several records."""
    line: int | None = attrs.field(default=None, init=False)
    """Where the current record starts. `lines()` keeps it, and a reader may set it."""
    _encoding: str | None = attrs.field(default=None, init=False)

    @classmethod
    def at(cls, location: Location, options: ReadOptions, *, labelled: bool) -> Source:
        """The source at a path or a URL, or standard input for `-`. Nothing is read yet."""
        if not isinstance(location, str | os.PathLike) or location == "":
            raise CorpusError(f"{location!r:.60} is not a path. Give a file, a folder or '-'.")
        if is_url(location):
            if not (file := _SQLITE.fullmatch(url := str(location))):
                return cls(repr(URL(url)), None, options, labelled, io.BytesIO, url=URL(url))
            location = file[1]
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

    def utf8_chunks(self) -> Iterator[bytes]:
        """The text in UTF-8, cut between any two characters, for a format with no lines."""
        line = 1
        try:
            for chunk in transcoded(self._as_utf8(self.chunks()), "utf-8"):
                yield chunk.removeprefix(codecs.BOM_UTF8)
                line += chunk.count(b"\n")
        except UnicodeError:
            raise self._wrong_encoding(line) from None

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
        number = 0
        try:
            for block in self._blocks(self.chunks()):
                for line in io.BytesIO(block):
                    self.line = number + 1
                    try:
                        parsed = parse(line)
                    except (ValueError, RecursionError):
                        yield from otherwise(line.decode().removeprefix("\ufeff"))
                    else:
                        yield parsed
                    number += 1
        except UnicodeError:
            raise self._wrong_encoding(number + 1) from None

    @cached_property
    def head(self) -> list[str]:
        """The first lines, to tell a format by. They stay unread."""
        seen: list[bytes] = []
        chunks = self.chunks()

        def remembered() -> Iterator[bytes]:
            for chunk in chunks:
                seen.append(chunk)
                yield chunk

        try:
            block = next(self._blocks(islice(remembered(), _HEAD_CHUNKS)), b"")
        except UnicodeError:
            raise self._wrong_encoding(None) from None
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
        return whole_lines(self._as_utf8(chunks), self.name)

    def _as_utf8(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """The encoding is settled where it first matters, which in a pipe may be late."""
        self._encoding, opening = self._encoding or self.options.encoding, b""
        while not self._encoding and (chunk := next(chunks, b"")):
            if is_ascii(chunk):
                opening = opening or chunk
                yield chunk
                continue
            while len(chunk) < 2 * SAMPLE_BYTES and not (self.live and b"\n" in chunk[-4:]):
                if not (more := next(chunks, b"")):
                    break
                chunk += more
            self._encoding, chunks = self._detect(opening + chunk), chain([chunk], chunks)
        is_utf8 = self._encoding in (None, "utf-8")  # Whoever parses it checks that.
        yield from chunks if is_utf8 else transcoded(chunks, str(self._encoding))

    def _detect(self, sample: bytes) -> str:
        if not (found := encoding_of(sample)):
            raise CorpusError(f"{self.name} is not a text file. Save it as CSV or JSON Lines.")
        if not found.name.lower().startswith("utf") and mostly_utf8(sample):
            return "utf-8"  # So that the stray byte is refused, and not all else misread.
        if found.is_guessed:
            hooks.notice(
                f"{self.name} is not UTF-8, and is read as {found.name}. "
                "If that is wrong, give `encoding=`."
            )
        return found.name

    def _wrong_encoding(self, line: int | None) -> CorpusError:
        self.line = line
        if self._encoding == "utf-8" and not self.options.encoding:
            return self.error(
                "this line is not UTF-8, though others are. Mend it, or give `encoding=`."
            )
        return self.error(f"this is not {self._encoding} text. Give its encoding with `encoding=`.")


def unreadable(name: object, error: OSError) -> CorpusError:
    advice = "Check the path" if isinstance(error, FileNotFoundError) else "Check it and try again"
    return CorpusError(f"cannot read {name}: {error.strerror or error}. {advice}.")


def _standard_input() -> AbstractContextManager[IO[bytes]]:
    if sys.stdin is None:
        raise OSError("it is closed")
    # Unbuffered, a read returns what has arrived, and holds no lock when the program exits.
    return nullcontext(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
