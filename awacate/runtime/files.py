"""Writes a file so that nothing is lost: no input, no file of another kind, no earlier version."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from awacate.components.options import files_read
from awacate.errors import AwacateError

_ACCESS_LIST = "system.posix_acl_access"


class Kind(NamedTuple):
    """What an output is. It may replace only an empty file, or one that it `recognises`."""

    name: str
    recognises: Callable[[Path], bool]


@contextmanager
def replacing(path: Path, kind: Kind) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on the disk."""
    _check_writable(path, kind)
    target = path.resolve()
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                _copy_access(target, partial, file.fileno())
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise AwacateError(
            f"cannot write {path}: {error.strerror or error}. Any earlier file there is unchanged."
        ) from error
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, kind: Kind, content: bytes) -> None:
    with replacing(path, kind) as file:
        file.write(content)


def start_of(path: Path, length: int = 4096) -> bytes:
    with path.open("rb") as file:
        return file.read(length)


def check_outputs(
    outputs: Iterable[tuple[Path | None, Kind]], inputs: Iterable[str | Path | None]
) -> None:
    """Refuse a command's outputs before its work starts, but after its configs have been read.

    Those, the files that they name and the plugins' files count as `inputs` by themselves.
    """
    # os.path's never raises, unlike Path's.
    read = [0 if i == "-" else Path(os.path.expanduser(i)) for i in inputs if i]  # noqa: PTH111
    folders = [i.resolve() for i in read if isinstance(i, Path) and i.is_dir()]
    written: list[Path | int] = [1, 2]
    for path, kind in outputs:
        if path is None:
            continue
        if any(_same(path, other) for other in [*read, *files_read]):
            raise _refusal(path, "it is also an input, and would be lost. Choose another name")
        if any(map(path.resolve().is_relative_to, folders)):
            raise _refusal(
                path,
                "it is inside the corpus, and would be read as a document. Choose another folder",
            )
        _check_writable(path, kind)
        if any(_same(path, other) for other in written):
            raise _refusal(path, "another output goes there too. Give each its own name")
        written.append(path)


def _check_writable(path: Path, kind: Kind) -> None:
    try:
        target = path.resolve()
        if not target.parent.is_dir():
            problem = f"the folder {path.parent} does not exist. Make it, or choose another"
        elif path.exists() and not target.is_file():
            problem = "it is a folder or a device. Name a file"
        elif not os.access(target.parent, os.W_OK):
            problem = f"you may not write in {path.parent}. Choose another folder"
        elif target.exists() and target.stat().st_size and not kind.recognises(target):
            problem = f"it is not {kind.name}, and would be lost. Choose another name, or remove it"
        else:
            return
    except OSError as error:
        problem = f"what is there cannot be read ({error.strerror}). Choose another name"
    raise _refusal(path, problem)


def _refusal(path: Path, problem: str) -> AwacateError:
    return AwacateError(f"cannot write {path}: {problem}.")


def _same(path: Path, other: Path | int) -> bool:
    """`other` may be the number of a standard stream, which a shell may have led to a file."""
    try:
        return os.path.samefile(path, other)  # noqa: PTH121, as that takes no number
    except OSError:
        return isinstance(other, Path) and os.path.realpath(path) == os.path.realpath(other)


def _copy_access(old: Path, new: Path, descriptor: int) -> None:
    """Whoever could read the old file can read the new, as far as this user may arrange it."""
    shutil.copymode(old, new)
    if hasattr(os, "setxattr"):
        with suppress(OSError):  # Most files have no access control list.
            os.setxattr(descriptor, _ACCESS_LIST, os.getxattr(old, _ACCESS_LIST))
    if hasattr(os, "fchown"):
        found = old.stat()
        for owner in -1, found.st_uid:  # Only root may set the owner, but a member sets the group.
            with suppress(OSError):
                os.fchown(descriptor, owner, found.st_gid)
