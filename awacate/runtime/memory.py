"""How much memory a run may take, and has taken."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any

import attrs

from awacate.errors import ConfigError

from .cgroups import memory_limits
from .threads import limiting_threads

MB = 1_000_000
_FLOOR, _FOR_A_THREAD = 350 * MB, 100 * MB
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SIZE = re.compile(r"(\d+(?:[.,]\d+)?)\s*([kmgt])(i?)b?", re.IGNORECASE)


@attrs.frozen
class Budget:
    ceiling: int
    """Of resident memory, in bytes."""
    folder: Path | None
    """Where to spill, if not the system's temporary folder."""
    is_given: bool

    def require(self, more: int, what: str, otherwise: str = "use the preset fast") -> None:
        """Refuse work that needs `more` bytes than are resident now, if they do not fit."""
        if resident_bytes() + more > self.ceiling:
            release()
        if (needed := resident_bytes() + more) > self.ceiling:
            source = "the budget is" if self.is_given else "this process can have only"
            raise ConfigError(
                f"{what} needs about {-(-needed // (10 * MB)) * 10 + 10}MB of memory, and {source} "
                f"{self.ceiling // MB}MB. Give `using_memory()` at least that, or {otherwise}."
            )


_budget: ContextVar[Budget | None] = ContextVar("budget", default=None)


def budget() -> Budget:
    """The one in force, or else all the memory that is available to the process."""
    return _budget.get() or Budget(_available_bytes(), None, is_given=False)


def given_budget() -> Budget | None:
    return found if (found := _budget.get()) and found.is_given else None


@contextmanager
def using_memory(
    size: str | None = None, temp_dir: str | os.PathLike[str] | None = None
) -> Iterator[None]:
    """Keep under a ceiling such as "600MB" inside a `with` block, spilling to `temp_dir`."""
    if temp_dir and not (Path(temp_dir).is_dir() and os.access(temp_dir, os.W_OK)):
        raise ConfigError(
            f"{temp_dir} is not a folder that can be written to. Give another `temp_dir=`."
        )
    found = budget()
    if size and not found.is_given:  # The outermost budget holds, so a caller's beats a config's.
        found = attrs.evolve(found, ceiling=parse_size(size), is_given=True)
    token = _budget.set(attrs.evolve(found, folder=Path(temp_dir)) if temp_dir else found)
    try:
        # Each thread has a batch in hand, so a small budget has room for few.
        with limiting_threads(max(1, (found.ceiling - _FLOOR) // _FOR_A_THREAD)):
            yield
    finally:
        _budget.reset(token)


def parse_size(size: object) -> int:
    if not (found := _SIZE.fullmatch(str(size).strip())):
        raise ConfigError(f"memory must be a size such as 600MB or 2GB, not {size!r}.")
    unit = (1024 if found[3] else 1000) ** (1 + "kmgt".index(found[2].lower()))
    return int(float(found[1].replace(",", ".")) * unit)


def release() -> None:
    """Hand freed memory back to the system, which glibc is slow to do by itself."""
    _tell_glibc("malloc_trim", 0)


def reuse_freed_memory(*, keep_spare: bool) -> None:
    """Let each thread reuse what the others have freed. For a program, not a library, to choose.

    With `keep_spare`, some freed memory is kept for the next batch, as new pages are slow to get.
    """
    _tell_glibc("mallopt", _M_ARENA_MAX, 1)
    if keep_spare:
        _tell_glibc("mallopt", _M_MMAP_THRESHOLD, 16 * MB)
        _tell_glibc("mallopt", _M_TRIM_THRESHOLD, 64 * MB)


def _tell_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # Another C library.
            getattr(ctypes.CDLL(None), function)(*arguments)


def resident_bytes() -> int:
    return int(_process(os.getpid()).memory_info().rss)


@lru_cache(maxsize=1)
def _process(pid: int) -> Any:
    import psutil

    return psutil.Process(pid)


def peak_bytes() -> int:
    """The most resident memory since the program started."""
    if sys.platform == "linux":  # getrusage would include the parent's peak from before the exec.
        found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        return 1024 * int(found[1]) if found else 0
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def _available_bytes() -> int:
    import psutil

    return int(min([psutil.virtual_memory().available + resident_bytes(), *memory_limits()]))
