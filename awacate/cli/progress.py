"""Notices and progress bars, as implementations of the hooks."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from awacate.components import hooks

from .terminal import printable, tell
from .wording import for_command_line


class Notices:
    """Prints each notice once."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    @hooks.hookimpl
    def awacate_notice(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._show(for_command_line(message))

    def _show(self, message: str) -> None:
        tell(message)


class Bars(Notices):
    """Also draws a bar for each stage while it runs."""

    def __init__(self) -> None:
        from threading import RLock

        from rich import progress
        from rich.console import Console

        super().__init__()
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._running: list[tuple[str, Any]] = []
        self._lock = RLock()

    @hooks.hookimpl
    def awacate_stage_started(self, stage: str, total: int | None) -> None:
        with self._lock:
            self._running.append((stage, self._bars.add_task(stage, total=total)))
            self._bars.start()

    @hooks.hookimpl
    def awacate_stage_advanced(self, stage: str, steps: int) -> None:
        with self._lock:
            self._bars.advance(dict(self._running)[stage], steps)

    @hooks.hookimpl
    def awacate_stage_finished(self, stage: str) -> None:
        with self._lock:
            task = dict(self._running)[stage]
            self._running.remove((stage, task))
            self._bars.remove_task(task)
            if not self._running:
                self._bars.stop()

    def _show(self, message: str) -> None:
        self._bars.console.out(printable(message), highlight=False)


@contextmanager
def reporting() -> Iterator[None]:
    with hooks.listening(Bars() if sys.stderr.isatty() else Notices()):
        for name, (package, reason) in hooks.broken.items():
            hooks.notice(f"The hooks {name!r} of {package} are broken and left out: {reason}")
        yield
