"""Compiles hot loops with numba, once, wherever a folder can be written.

A kernel may call only kernels of its own file: numba's cache does not notice a change in another.
"""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

_jit = partial(numba.njit, nogil=True, error_model="numpy")


def kernel(function: F) -> F:
    """Compile `function` on first call. It releases the GIL, so threads run it side by side."""
    try:
        from .kernel_cache import OPTIONS, Folder, attach

        compiled = _jit(function, **OPTIONS)
        attach(compiled, _where_writable(lambda: Folder(function)))
    except (ImportError, AttributeError, TypeError):  # numba has changed its private names.
        compiled = _where_writable(lambda: _jit(function, cache=True)) or _jit(function)
    return cast(F, compiled)


def _where_writable(make_cache: Callable[[], T]) -> T | None:
    with suppress(RuntimeError):  # Neither the package's folder nor a home folder can be written.
        return make_cache()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _private_folder()
    try:
        return make_cache()
    except RuntimeError:
        return None
    finally:
        numba.config.CACHE_DIR = usual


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
