"""Compiles hot loops with numba, once, wherever a folder can be written.

A kernel may call only kernels of its own file: numba's cache does not notice a change in another.
"""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

from awacate.components import hooks

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own imports its whole compiler before it loads anything: a third of a second."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        from numba.core.runtime import rtsys

        rtsys.initialize(context)  # Compiled code needs only the allocator.
        try:
            if (compiled := self._load_overload(signature, context)) is not None:
                return compiled
        except Exception:  # An empty or cut file. Unpickling may raise anything.
            self._forget()
        _announce_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception as error:
            # The index is written first, and may now point to the file of other code.
            self._forget()
            _announce_not_kept(getattr(error, "strerror", None) or repr(error))

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def kernel(function: F) -> F:
    """Compile `function` on first call. It releases the GIL, so threads run it side by side."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:  # Neither the package's folder nor a home folder can be written.
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _private_folder()
        with suppress(RuntimeError):
            compiled._cache = _Cache(function)
        numba.config.CACHE_DIR = usual
    return cast(F, compiled)


@cache
def _private_folder() -> str:
    """A temporary folder that only this user can write to, as the cache holds code to run."""
    if not hasattr(os, "getuid"):
        return ""
    try:
        folder = Path(tempfile.gettempdir(), f"awacate-kernels-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return ""
    private = found.st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700
    return str(folder) if private else ""


@cache
def _announce_compiling() -> None:
    hooks.notice_always("Compiling for this machine. It takes some seconds, and is done once.")


@cache
def _announce_not_kept(reason: str) -> None:
    hooks.notice_always(
        f"The compiled code cannot be kept ({reason}), so the next run will compile it again. "
        "Set NUMBA_CACHE_DIR to a folder with room."
    )
