"""The limits that Linux sets on a container, a systemd service or a Slurm job.

loky and psutil do not look in a process's own control group, which is where the last two are.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MEMBERSHIP, _ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def memory_limits() -> Iterator[int]:
    """In bytes. Past `memory.high` a process is not killed, but it hardly moves."""
    for folder in _groups("memory"):
        for name in "memory.max", "memory.high", "memory.limit_in_bytes":
            yield from _numbers(folder / name)


def cpu_limits() -> Iterator[int]:
    """In processors, rounded up."""
    for folder in _groups("cpu"):
        for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
            match _numbers(*(folder / name for name in names)):
                case quota, period if quota > 0:  # Version 1 writes -1 for none.
                    yield -(-quota // period)


def _groups(controller: str) -> Iterator[Path]:
    """This process's group and all above it. A container may see only its own, as the root."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text("utf-8", "surrogateescape").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # Version 2 names none.
                root, own = _ROOT / controller if controllers else _ROOT, Path(path.lstrip("/"))
                yield from (root / group for group in (own, *own.parents))


def _numbers(*files: Path) -> list[int]:
    try:
        return [int(word) for file in files for word in file.read_bytes().split()]
    except (OSError, ValueError):  # It is absent, or says "max".
        return []
