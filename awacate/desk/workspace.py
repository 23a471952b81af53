"""An open desk: its file, its live model and the work in the background."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from filelock import FileLock, Timeout

from awacate.system.model.model import Model
from awacate.web.live_model import LiveModel, Served

from .categories import Categories
from .file import DeskFile
from .models import Models
from .queue import Dealer
from .schedule import Scheduler
from .suggestions import Suggester


class Workspace:
    def __init__(self, file: DeskFile, model_file: Path) -> None:
        self.file, self.models, self.dealer = file, Models(file, model_file), Dealer()
        self._live: LiveModel | None = None
        self._lock = threading.Lock()
        self.models.take_stock()
        self.scheduler = Scheduler(self.models, self.follow_model)
        self.follow_model()
        with file.reading() as db:
            self._suggester = Suggester(Categories(db))

    @property
    def served(self) -> Served | None:
        return self._live.current() if self._live else None

    @property
    def model(self) -> Model | None:
        return served.model if (served := self.served) else None

    @property
    def fingerprint(self) -> str:
        return served.fingerprint if (served := self.served) else "none"

    def categories(self, db: Connection) -> Categories:
        return self.suggester(db).known

    def suggester(self, db: Connection) -> Suggester:
        """Kept until the categories change, as there may be thousands."""
        with self._lock:
            if (known := self._suggester.known.fresh(db)) is not self._suggester.known:
                self._suggester = Suggester(known)
            return self._suggester

    def put_back(self, fingerprint: str) -> None:
        self.models.put_live(fingerprint)
        self.follow_model()
        self.scheduler.is_asked = True

    def follow_model(self) -> None:
        """Switch to the file's model now, if it has another."""
        if self._live:
            self._live.refresh()
        elif self.models.live_fingerprint():
            self._live = LiveModel(self.models.live)


@contextmanager
def opened(file: DeskFile, model_file: Path) -> Iterator[Workspace | None]:
    """`None` if another process has it open: both would retrain, and deal the same documents."""
    with ExitStack() as stack:
        workspace = None
        with suppress(Timeout):
            stack.enter_context(FileLock(Models(file, model_file).folder / "lock", timeout=0))
            workspace = Workspace(file, model_file)
            stack.enter_context(workspace.scheduler)
        yield workspace
