"""Writes a file so that the one it replaces is never lost."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from awacate.errors import AwacateError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on the disk."""
    check_writable(path)
    target = path.resolve()
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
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


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def check_writable(path: Path, inputs: Iterable[str] = ()) -> None:
    """Refuse an output that could not be written, or that is an input or lies among them."""
    target = path.resolve()
    if not target.parent.is_dir():
        problem = f"the folder {path.parent} does not exist. Make it, or choose another"
    elif target.exists() and not target.is_file():
        problem = "it is a folder or a device. Name a file"
    elif not os.access(target.parent, os.W_OK):
        problem = f"you may not write in {path.parent}. Choose another folder"
    elif target.exists() and any(Path(i).is_file() and target.samefile(i) for i in inputs):
        problem = "it is also an input, and would be lost. Choose another name"
    elif any(Path(i).is_dir() and target.is_relative_to(Path(i).resolve()) for i in inputs):
        problem = "it is inside the corpus, and would be read as a document. Choose another folder"
    else:
        return
    raise AwacateError(f"cannot write {path}: {problem}.")
