"""The live model, which `serve` can follow, and the earlier ones, in a folder beside the desk."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import attrs

from awacate.evaluation.estimate import estimate, margin
from awacate.runtime.files import replacing
from awacate.system.model.file import MODEL
from awacate.system.model.model import Model, load
from awacate.web.live_model import fingerprint_of

from . import categories
from .file import DeskError, DeskFile, as_json, column, now, one, revise, settings

KEPT = 10
"""Of the desk's own models that have been live."""
_WEAKEST, _FEWEST_OF_A_LANGUAGE = 7, 5


@attrs.frozen
class Models:
    """The live one is whatever is at `live`, so a crash cannot leave the two at odds."""

    file: DeskFile
    live: Path

    @property
    def folder(self) -> Path:
        return self.file.path.with_name(f"{self.file.path.name}-models")

    def path(self, fingerprint: str) -> Path:
        return self.folder / f"{fingerprint}.awacate"

    def check_path(self, fingerprint: str) -> Path:
        """Of that model's twin, trained without the documents that models are tested on."""
        return self.folder / f"{fingerprint}.check.awacate"

    def live_fingerprint(self) -> str | None:
        return (
            fingerprint_of(self.live) if self.live.exists() and self.live.stat().st_size else None
        )

    def take_stock(self) -> str | None:
        """Keep a live model that came from elsewhere, or bring back the last if there is none."""
        self.folder.mkdir(exist_ok=True)
        if not (fingerprint := self.live_fingerprint()):
            with self.file.reading() as db:
                earlier = column(
                    db,
                    "SELECT fingerprint FROM models WHERE live_at NOT NULL ORDER BY live_at DESC",
                )
            if fingerprint := next((own for own in earlier if self.path(own).exists()), None):
                self.put_live(fingerprint)
        elif not self.path(fingerprint).exists():
            self._adopt(load(self.live), fingerprint)
        return fingerprint

    def keep(self, model: Model, twin: Model | None, problems: Sequence[str]) -> str:
        """Returns its fingerprint."""
        model.save(new := self.folder / "new.awacate")
        fingerprint = fingerprint_of(new)
        if twin:
            twin.save(self.check_path(fingerprint))
        new.replace(self.path(fingerprint))
        about = summary(model)
        with self.file.writing() as db:
            _list(db, fingerprint, True, about, problems)
        return fingerprint

    def put_live(self, fingerprint: str) -> None:
        with self.file.reading() as db:
            is_listed = one(db, "SELECT 1 FROM models WHERE fingerprint = ?", fingerprint)
        if not (is_listed and self.path(fingerprint).exists()):
            raise DeskError(f"that model is no longer in {self.folder.name}. Choose another.")
        _copy(self.path(fingerprint), self.live)
        with self.file.writing() as db:
            db.execute("UPDATE models SET live_at = ? WHERE fingerprint = ?", (now(), fingerprint))

    def listed(self, db: Connection) -> list[dict[str, Any]]:
        """The newest first."""
        return [
            {
                "number": number,
                "fingerprint": fingerprint,
                "at": at,
                "is_own": bool(is_own),
                "problems": json.loads(problems),
                "was_live": bool(live_at),
                "is_kept": self.path(fingerprint).exists(),
                **json.loads(about),
            }
            for number, fingerprint, at, is_own, about, problems, live_at in db.execute(
                "SELECT * FROM models ORDER BY number DESC LIMIT 200"
            )
        ]

    def prune(self) -> None:
        """Those from elsewhere stay for good, and the newest stays even if it was held back."""
        with self.file.reading() as db:
            gone = column(
                db,
                """
                SELECT fingerprint FROM models WHERE is_own
                AND number < (SELECT max(number) FROM models) AND number NOT IN
                (SELECT number FROM models WHERE live_at NOT NULL ORDER BY live_at DESC LIMIT ?)
                """,
                KEPT,
            )
        unwanted = {*gone, "new"} - {self.live_fingerprint()}
        for path in self.folder.iterdir():
            if path.name.partition(".")[0] in unwanted:
                path.unlink()

    def _adopt(self, model: Model, fingerprint: str) -> None:
        about = summary(model)
        with self.file.writing() as db:
            if not one(db, "SELECT 1 FROM models WHERE fingerprint = ?", fingerprint):
                _list(db, fingerprint, False, about, [])
                db.execute("UPDATE models SET live_at = at WHERE fingerprint = ?", [fingerprint])
                categories.add_from_model(db, model)
                if not settings.get(db, "config"):  # Or its rules and fields would be lost.
                    calibrated = {} if model.state.labeller.rescales else {"decision": "calibrated"}
                    settings.put(db, "config", model.config | calibrated)
                if model.multi_label:
                    settings.put(db, "multi_label", True)
                    revise(db)
        _copy(self.live, self.path(fingerprint))


def summary(model: Model) -> dict[str, Any]:
    """How good it is, going by its held-out documents."""
    found = {"learnt_from": sum(model.languages.values()), "expected": None}
    if not (expected := estimate(model)):
        return found
    measured = [(c.f1, -c.tp - c.fn, a) for a, c in expected.categories.items() if c.tp + c.fn]
    languages = [(e.micro_f1, -e.documents, code) for code, e in expected.by_language().items()]
    enough = min(_FEWEST_OF_A_LANGUAGE, expected.documents / len(languages))
    return found | {
        "expected": expected.summary() | {"margin": margin(model, expected)},
        "weakest": [
            {"label": label, "f1": f1, "documents": -size}
            for f1, size, label in sorted(measured)[:_WEAKEST]
        ],
        "languages": [
            {"language": code, "f1": f1, "documents": -size}
            for f1, size, code in sorted(own for own in languages if -own[1] >= enough)[:_WEAKEST]
        ],
    }


def _list(
    db: Connection, fingerprint: str, is_own: bool, about: dict[str, Any], problems: Sequence[str]
) -> None:
    db.execute(
        "INSERT OR IGNORE INTO models VALUES (NULL, ?, ?, ?, ?, ?, NULL)",
        (fingerprint, now(), is_own, as_json(about), as_json(problems)),
    )


def _copy(source: Path, target: Path) -> None:
    with source.open("rb") as old, replacing(target, MODEL) as new:
        shutil.copyfileobj(old, new)
