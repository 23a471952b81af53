"""A cache of compiled kernels that loads fast, mends itself and may be read-only.

All that rests on numba's private names is in this file. If they change, `kernel` does without it.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching
from numba.core.cpu import CPUTargetOptions

from awacate.components import hooks

OPTIONS = {"no_cfunc_wrapper": True} if hasattr(CPUTargetOptions, "no_cfunc_wrapper") else {}


class Folder(caching.FunctionCache):  # type: ignore[misc]
    """A kernel's files in the first of numba's folders that can be written."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:  # numba's own way first imports its whole compiler: a third of a second.
            from numba.core.runtime import rtsys

            rtsys.initialize(context)  # Compiled code needs only the allocator.
            return self._load_overload(signature, context)
        except Exception:
            return super().load_overload(signature, context)

    def forget(self) -> None:
        with suppress(OSError, AttributeError):
            Path(self._cache_file._index_path).unlink()


class _FirstFolder(Folder):
    """Those in numba's first choice, even if it cannot be written, as in an image built by root."""

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = tuple(
            type(locator.__name__, (locator,), {"ensure_cache_path": lambda self: None})
            for locator in caching.CacheImpl._locator_classes
        )


class _Cache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], own: Folder | None) -> None:
        self._function, self._own = function, own

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._own:
            try:
                if (compiled := self._own.load_overload(signature, context)) is not None:
                    return compiled
            except Exception:  # An empty or cut file. Unpickling may raise anything.
                self._own.forget()
        with suppress(Exception):
            first = _FirstFolder(self._function)
            if (compiled := first.load_overload(signature, context)) is not None:
                return compiled
        _announce_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._own:
            _announce_not_kept("no folder can be written")
            return
        try:
            self._own.save_overload(signature, compiled)
        except Exception as error:
            # The index is written first, and may now point to the file of other code.
            self._own.forget()
            _announce_not_kept(getattr(error, "strerror", None) or repr(error))


def attach(compiled: Any, own: Folder | None) -> None:
    if not isinstance(compiled._cache, caching.NullCache):  # Setting it would pass in silence.
        raise TypeError("numba keeps its cache elsewhere")
    compiled._cache = _Cache(compiled.py_func, own)


@cache
def _announce_compiling() -> None:
    hooks.notice_always("Compiling for this machine. It takes some seconds, and is done once.")


@cache
def _announce_not_kept(reason: str) -> None:
    hooks.notice_always(
        f"The compiled code cannot be kept ({reason}), so the next run will compile it again. "
        "Set NUMBA_CACHE_DIR to a folder with room."
    )
