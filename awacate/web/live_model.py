"""A model file that may be replaced while it is in use."""

import hashlib
import threading
import time
import weakref
from functools import cached_property
from pathlib import Path

import attrs
import msgspec

from awacate.components import hooks
from awacate.corpus import Document
from awacate.identifiers import py3langid_model
from awacate.inspection.model import describe_model
from awacate.runtime.memory import release
from awacate.system.model.model import Model, load

_SECONDS_BETWEEN_LOOKS = 0.25
_WARM_UP = ["A few words, and a naïve one. Ọ̀rọ̀ 球队赢得比赛", ""]

Stamp = tuple[int, int, int] | None


@attrs.frozen
class Served:
    model: Model
    fingerprint: str
    """The start of the file's SHA-256."""

    @cached_property
    def description(self) -> bytes:
        """As JSON. The page asks for it with every text, and it may list thousands of labels."""
        return msgspec.json.encode({"fingerprint": self.fingerprint, **describe_model(self.model)})


class LiveModel:
    """Loads and warms each new version aside, and only then switches to it."""

    def __init__(self, path: Path) -> None:
        self._path, self._stamp = path, _stamp(path)
        self._served, self._refreshing = _warmed(path), threading.Lock()
        self._watcher = self._start_watching()

    def current(self) -> Served:
        if not self._watcher.is_alive():  # Threads do not survive a fork.
            self._refreshing = threading.Lock()
            self._watcher = self._start_watching()
        return self._served

    def refresh(self) -> None:
        with self._refreshing:
            self._refresh()

    def _refresh(self) -> None:
        if (stamp := _stamp(self._path)) == self._stamp:
            return
        try:
            served = _warmed(self._path)
        except Exception as error:  # Whatever is wrong with the new one, the old one still works.
            hooks.notice(
                f"Still serving {self._served.fingerprint}, as the new file fails: {error}"
            )
        else:
            if _stamp(self._path) == stamp:  # Else it changed again, and the next look has it.
                self._served = served
                hooks.notice(f"Now serving {served.fingerprint}.")
        self._stamp = stamp
        release()

    def _start_watching(self) -> threading.Thread:
        watcher = threading.Thread(
            target=_watch, args=[weakref.WeakMethod(self.refresh)], daemon=True
        )
        watcher.start()
        return watcher


def _watch(refresh: weakref.WeakMethod) -> None:  # type: ignore[type-arg]
    while method := refresh():
        method()
        del method  # So that the model can go when its application does.
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def fingerprint_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _warmed(path: Path) -> Served:
    model, fingerprint = load(path), fingerprint_of(path)
    py3langid_model.known_languages()
    known = [words[:200] for words in model.state.common_words.values()]
    fields = dict.fromkeys(model.fields, "a")
    model.classify([Document(text, fields=fields) for text in (*_WARM_UP, *known)], explain=True)
    model.identify(_WARM_UP)
    return Served(model, fingerprint)
