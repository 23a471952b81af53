"""A zip or tar archive of a folder, read in place."""

import io
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import attrs

from awacate.components import hooks
from awacate.corpus.document import Document
from awacate.corpus.io.compression import as_file
from awacate.corpus.io.source import Source
from awacate.corpus.limits import check_expansion
from awacate.corpus.reading import documents_of
from awacate.encoding import decode
from awacate.errors import counted, few

from .base import Reader
from .members import Member, documents_in, is_clutter, source_of
from .names import as_text, in_zip

T = TypeVar("T")
_Entry = tuple[bytes, T | bytes]
"""A path, and the file that is there or else what a symbolic link there says."""

_MOST_LINKS = 40
_UTF8_FLAG = 0x800
_UNICODE_PATH = 0x7075


@attrs.frozen
class Zip(Reader, name="zip"):
    """Read as the folder that it holds, or as its one file."""

    def records(self, source: Source) -> Iterator[Document]:
        try:
            with source.seekable() as file, zipfile.ZipFile(file) as archive:
                files = _files(list(_zip_entries(archive)), source, in_zip)
                unpacked = sum(info.file_size for _, info in files)
                check_expansion(source.name, source.size(), unpacked)
                members = [Member(name, partial(archive.open, info)) for name, info in files]
                yield from _documents(iter(sorted(members, key=_as_listed)), len(members), source)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise _damaged(source, error) from None

    def recognises(self, source: Source) -> bool:
        return source.start.startswith(b"PK\3\4") and b"xl/" not in source.start


@attrs.frozen
class Tar(Reader, name="tar"):
    """Read as the folder that it holds, or as its one file."""

    def records(self, source: Source) -> Iterator[Document]:
        source.spool()
        try:
            files = _files(_tar_entries(source), source, decode)
            check_expansion(source.name, source.size(), sum(info.size for _, info in files))
            members = _tar_members(files, source)
            # Sorted as a folder is, so that the same files train the same model.
            ordered = iter(sorted(members, key=_as_listed)) if source.labelled else members
            yield from _documents(ordered, len(files), source)
        except tarfile.TarError as error:
            raise _damaged(source, error) from None

    def recognises(self, source: Source) -> bool:
        return source.start[257:262] == b"ustar"


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[_Entry[zipfile.ZipInfo]]:
    for info in archive.infolist():
        if stat.S_ISLNK(info.external_attr >> 16):
            with archive.open(info) as link:
                yield _zip_path(info), link.read(4096)
        elif info.file_size or not info.orig_filename.endswith(("/", "\\")):
            yield _zip_path(info), info


def _zip_path(info: zipfile.ZipInfo) -> bytes:
    """As it is stored, or from its Unicode Path field, which Python 3.11 does not read."""
    path = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # The checksum tells whether the file has been renamed since the field was written.
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(path)):
            return field[5:] or path
    return path


def _tar(source: Source) -> tarfile.TarFile:
    file = as_file(source.chunks())
    return tarfile.open(fileobj=file, mode="r|", encoding="utf-8", tarinfo=_Header)


def _tar_entries(source: Source) -> list[_Entry[tarfile.TarInfo]]:
    """What unpacking would leave: of a file that was added again, the later one."""
    found: dict[bytes, tarfile.TarInfo | bytes] = {}
    with _tar(source) as archive:
        for info in archive:
            path = info.name.encode(errors="surrogateescape")
            link = info.linkname.encode(errors="surrogateescape")
            if info.isfile():
                found[path] = info
            elif info.islnk():
                found[path] = found.get(link, b"")
            elif info.issym():
                found[path] = link
    return list(found.items())


def _tar_members(files: list[tuple[str, tarfile.TarInfo]], source: Source) -> Iterator[Member]:
    """The stream cannot go back, so a file is given under all its names at once."""
    names = defaultdict(list)
    for name, info in files:
        names[info.offset].append(name)
    with _tar(source) as archive:
        for info in archive:
            if info.offset in names and (file := archive.extractfile(info)):
                opener = partial(io.BytesIO, file.read())
                yield from (Member(name, opener) for name in names[info.offset])


class _Header(tarfile.TarInfo):
    """By itself, tarfile takes a missing or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None


def _documents(members: Iterator[Member], count: int, source: Source) -> Iterator[Document]:
    if count != 1:
        return documents_in(members, source)
    return chain.from_iterable(documents_of(source_of(next(members), source), source.labelled))


def _files(
    entries: list[_Entry[T]], source: Source, read: Callable[[bytes], str]
) -> list[tuple[str, T]]:
    """Each file under its name in the folder. A link is followed, but never out of the archive."""
    paths = as_text([path for path, _ in entries], source.name, read)
    names, files, lost = _short_names(paths), [], []
    has_links = any(isinstance(found, bytes) for _, found in entries)
    targets = {posixpath.normpath(path): found for path, found in entries if has_links}
    for text, (path, found) in zip(paths, entries, strict=True):
        if text not in names:
            continue
        for _ in range(_MOST_LINKS):
            if not isinstance(found, bytes):
                files.append((names[text], found))
                break
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), found))
            found = targets.get(path, b"")
        else:
            lost.append(names[text])
    if lost:
        hooks.notice(
            f"{source.name}: left out {counted(len(lost), 'link')} to no file in the archive: "
            f"{few(lost, 3)}. To read them, pack the files themselves."
        )
    return files


def _short_names(paths: list[str]) -> dict[str, str]:
    """Each path that is not clutter, without the folders that they all start with."""
    steps = {
        path: [s for s in path.replace("\\", "/").split("/") if s not in ("", ".", "..")]
        for path in paths
    }
    steps = {path: own for path, own in steps.items() if own and not any(map(is_clutter, own))}
    while len(tops := {own[0] for own in steps.values() if len(own) > 1}) == 1:
        # Keep a lone folder that is a label: it has no subfolders, and files lie beside it.
        depths = {len(own) for own in steps.values()}
        if 1 in depths and max(depths) < 3:
            break
        steps = {
            path: own[1:] if own[0] in tops and len(own) > 1 else own for path, own in steps.items()
        }
    return {path: "/".join(own) for path, own in steps.items()}


def _as_listed(member: Member) -> list[str]:
    return member.name.split("/")


def _damaged(source: Source, error: Exception) -> Exception:
    source.line = None
    return source.error(f"this archive cannot be read ({error}). Copy it again, or unpack it.")
