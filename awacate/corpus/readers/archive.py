"""A zip or tar archive of a folder, read in place."""

import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import attrs

from awacate.corpus.document import Document
from awacate.corpus.io.compression import as_file
from awacate.corpus.io.source import Source
from awacate.corpus.limits import check_expansion
from awacate.corpus.reading import documents_of

from .base import Reader
from .members import Member, documents_in, is_clutter, source_of


@attrs.frozen
class Zip(Reader, name="zip"):
    """Read as the folder that it holds, or as its one file."""

    def records(self, source: Source) -> Iterator[Document]:
        try:
            with source.seekable() as file, zipfile.ZipFile(file) as archive:
                infos = [info for info in archive.infolist() if not info.is_dir()]
                check_expansion(
                    source.name, file.seek(0, os.SEEK_END), sum(i.file_size for i in infos)
                )
                paths = [_zip_name(info) for info in infos]
                names = _short_names(paths)
                members = [
                    Member(names[path], partial(archive.open, info))
                    for path, info in zip(paths, infos, strict=True)
                    if path in names
                ]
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
            sizes = {info.name: info.size for info, _ in _tar_files(source)}
            check_expansion(source.name, source.size(), sum(sizes.values()))
            names = _short_names(list(sizes))
            members = (
                Member(names[info.name], partial(io.BytesIO, read()))
                for info, read in _tar_files(source)
                if info.name in names
            )
            # Sorted as a folder is, so that the same files train the same model.
            ordered = iter(sorted(members, key=_as_listed)) if source.labelled else members
            yield from _documents(ordered, len(names), source)
        except tarfile.TarError as error:
            raise _damaged(source, error) from None

    def recognises(self, source: Source) -> bool:
        return source.start[257:262] == b"ustar"


def _tar_files(source: Source) -> Iterator[tuple[tarfile.TarInfo, Callable[[], bytes]]]:
    """Links are passed over, so that nothing outside the archive is read."""
    with tarfile.open(
        fileobj=as_file(source.chunks()), mode="r|", errors="replace", tarinfo=_Header
    ) as archive:
        for info in archive:
            if info.isfile() and (file := archive.extractfile(info)):
                yield info, file.read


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


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 names without the flag that says so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _as_listed(member: Member) -> list[str]:
    return member.name.split("/")


def _damaged(source: Source, error: Exception) -> Exception:
    source.line = None
    return source.error(f"this archive cannot be read ({error}). Copy it again, or unpack it.")
