"""Starts the work in the background, in a process of its own, when there is enough that is new."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from typing import NamedTuple

import psutil

from awacate.components import single_file
from awacate.errors import AwacateError

from .file import findings, one, settings
from .models import Models

_SECONDS_BETWEEN_LOOKS = 0.25
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19)
_MANY_LABELS, _MANY_DOCUMENTS = 10, 200
_SECONDS_OF_QUIET, _SECONDS_AT_MOST = 15, 300


class Progress(NamedTuple):
    """How far the desk has come."""

    decision: int = 0
    """The last that is not a model's."""
    revision: int = 0
    document: int = 0

    @classmethod
    def of(cls, db: Connection) -> "Progress":
        return cls(
            one(db, "SELECT max(number) FROM decisions WHERE given_by != 'model'") or 0,
            settings.get(db, "revision", 0),
            one(db, "SELECT max(number) FROM documents") or 0,
        )

    @classmethod
    def at_last(cls, db: Connection, work: str) -> "Progress":
        return cls(*findings.get(db, f"progress at {work}", ()))

    def note(self, db: Connection, work: str) -> None:
        findings.put(db, f"progress at {work}", self)

    def has_other_labels(self, earlier: "Progress") -> bool:
        return self[:2] != earlier[:2]

    def labels_since(self, db: Connection) -> int:
        sql = "SELECT count(*) FROM decisions WHERE given_by != 'model' AND number > ?"
        return int(one(db, sql, self.decision))

    def is_far_behind(self, db: Connection) -> bool:
        return self.revision != Progress.of(db).revision or self.labels_since(db) >= _MANY_LABELS


class Scheduler:
    def __init__(self, models: Models, at_each_look: Callable[[], None]) -> None:
        self._models, self._at_each_look, self._stopping = models, at_each_look, threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._tried: Progress | None = None
        self._seen, self._changed_at, self._started_at = Progress(), 0.0, 0.0
        self.is_asked = False
        self.has_died = False

    def __enter__(self) -> "Scheduler":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        if self._process:
            self._process.kill()
            self._process.communicate()

    @property
    def is_working(self) -> bool:
        return self.is_asked or self._process is not None

    def _watch(self) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(AwacateError, OSError):  # The editors hear of it when they next save.
                self._look()
                self._at_each_look()

    def _look(self) -> None:
        with self._models.file.reading() as db:
            progress = Progress.of(db)
            if has_changed := progress != self._seen:
                self._seen, self._changed_at = progress, time.monotonic()
            is_due = self._is_due(db, progress)
        if self._process and self._process.poll() is not None:
            self._process.communicate()
            self.has_died, self._process = self._process.returncode != 0, None
        if is_due and not self._process:
            self._start(progress)
        if has_changed:
            self._models.file.checkpoint()

    def _is_due(self, db: Connection, progress: Progress) -> bool:
        if self.is_asked or not (tried := self._tried):
            return True
        time_now = time.monotonic()
        is_quiet = time_now > self._changed_at + _SECONDS_OF_QUIET
        is_late = time_now > self._started_at + _SECONDS_AT_MOST
        return progress != tried and (
            is_late
            or tried.is_far_behind(db)
            or (is_quiet and progress.has_other_labels(tried))
            or (is_quiet and progress.document >= tried.document + _MANY_DOCUMENTS)
        )

    def _start(self, progress: Progress) -> None:
        paths = self._models.file.path, self._models.live, *single_file.loaded
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "awacate.desk.background", *(p.absolute() for p in paths)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
        )
        with suppress(psutil.Error):  # From here, before its libraries have started their threads.
            psutil.Process(self._process.pid).nice(_LOW_PRIORITY)
        self._tried, self._started_at, self.is_asked = progress, time.monotonic(), False
