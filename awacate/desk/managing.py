"""What the page calls to show the desk as a whole, and to change its categories and settings."""

import base64
import re
import tempfile
from pathlib import Path
from sqlite3 import Connection
from typing import Annotated, Any

from pydantic import Field

from awacate.components import hooks
from awacate.corpus.taxonomy.reading import read_scheme
from awacate.errors import AwacateError
from awacate.evaluation.reports.wording import language as language_name
from awacate.web.messages import Strict

from . import categories
from .api import Name
from .file import DeskError, findings, languages, one, revise, settings
from .filing import USUAL_PRECISION
from .suggestions import seek_examples
from .workspace import Workspace

_LISTED = 50
_ENDINGS = re.compile(r"(?:\.\w{1,10}){1,2}$", re.ASCII)
Text = Annotated[str, Field(max_length=1000)]


class Nothing(Strict):
    pass


class Page(Strict):
    page: Text = ""


class Typed(Strict):
    text: Text = ""
    counts: bool = False


class NewCategory(Strict):
    name: Text
    keywords: list[Text] | None = Field(None, max_length=200)


class NewCategories(Strict):
    categories: list[NewCategory] = Field(max_length=10_000)


class Vocabulary(Strict):
    name: Text
    base64: str


class Change(Strict):
    who: Name
    label: str
    to: Text = ""


class Settings(Strict):
    multi_label: bool | None = None
    precision: float | None = Field(None, gt=0, lt=1)


class Chosen(Strict):
    fingerprint: Text


def state(workspace: Workspace, asked: Page) -> dict[str, Any]:
    workspace.dealer.keep(asked.page)
    with workspace.file.reading() as db:
        given = dict(db.execute("SELECT given_by, sum(documents) FROM tallies GROUP BY 1"))
        queued = dict(db.execute("SELECT reason, count(*) FROM queue GROUP BY 1"))
        sql = (
            "SELECT number, json_extract(summary, '$.expected.micro_f1') FROM models "
            "WHERE fingerprint = ?"
        )
        number, f1 = db.execute(sql, [workspace.fingerprint]).fetchone() or (None, None)
        return {
            "name": workspace.file.path.name,
            "documents": sum(given.values()),
            "labelled": given.get("person", 0),
            "filed": given.get("model", 0),
            "waiting": queued.get("unsure", 0),
            "suspects": queued.get("suspect", 0),
            "categories": len(workspace.categories(db).by_label),
            "languages": {code: language_name(code) for code in languages(db)},
            "multi_label": settings.get(db, "multi_label", False),
            "precision": settings.get(db, "precision", USUAL_PRECISION),
            "model": number and {"number": number, "f1": f1},
            "is_working": workspace.scheduler.is_working,
        }


def overview(workspace: Workspace, asked: Nothing) -> dict[str, Any]:
    with workspace.file.reading() as db:
        known, models = workspace.categories(db), workspace.models.listed(db)
        monitoring = findings.get(db, "monitoring")
        problems = [own for own in findings.get(db, "problems", {}).values() if own]
        if workspace.scheduler.has_died:
            problems.append("The last retraining failed. The desk's terminal may say why.")
        live = next((own for own in models if own["fingerprint"] == workspace.fingerprint), None)
        labels = [own["label"] for own in (live or {}).get("weakest", ())]
        for mix in (monitoring, monitoring["training"]) if monitoring else ():
            labels += mix["labels"]
        return {
            "live": live,
            "path": workspace.models.live.name,
            "models": models,
            "fair": one(
                db, "SELECT count(*) FROM documents WHERE given_by = 'person' AND is_fair = 1"
            ),
            "spot_checks": _spot_checks(db),
            "curve": findings.get(db, "curve"),
            "monitoring": monitoring,
            "problems": problems,
            "names": {label: known.name(label) for label in labels},
        }


def _spot_checks(db: Connection) -> dict[str, int]:
    """Of the documents that a model filed, those that people met in the random sample."""
    checked, right = db.execute(
        """
        SELECT count(*), coalesce(sum(NOT EXISTS (
            SELECT value FROM json_each(before.labels) EXCEPT SELECT value FROM json_each(s.labels)
        )), 0)
        FROM decisions before
        CROSS JOIN documents d ON d.number = before.document
        CROSS JOIN decisions s ON s.number = d.decision AND s.replaces = before.number
        WHERE before.action IN (SELECT number FROM actions WHERE how = 'model')
            AND before.given_by = 'model' AND d.given_by = 'person' AND d.is_fair
        """
    ).fetchone()
    return {"checked": checked, "right": right}


def find_categories(workspace: Workspace, asked: Typed) -> dict[str, Any]:
    with workspace.file.reading() as db:
        known, count = workspace.categories(db), "SELECT count(*) FROM assignments WHERE label = ?"
        found = [
            {"label": own.label, "name": own.name, "keywords": own.keywords}
            | ({"documents": one(db, count, own.label)} if asked.counts else {})
            for own in known.search(asked.text, _LISTED)
        ]
    return {
        "categories": found,
        "is_new": bool(asked.text.strip()) and not known.current(asked.text),
    }


def add_categories(workspace: Workspace, asked: NewCategories) -> dict[str, Any]:
    with workspace.file.writing() as db:
        labels = categories.add(db, [(own.name, own.keywords) for own in asked.categories])
        seek_examples(db, categories.Categories(db))
    return {"labels": labels}


def load_vocabulary(workspace: Workspace, asked: Vocabulary) -> None:
    with tempfile.TemporaryDirectory() as folder, hooks.quietly():
        # Only the ending is used: a name must never lead to a file of this machine.
        path = Path(folder, "vocabulary" + "".join(_ENDINGS.findall(asked.name)))
        try:
            path.write_bytes(base64.b64decode(asked.base64))
            scheme = read_scheme(path, None)
        except (AwacateError, ValueError) as error:
            raise DeskError(str(error).replace(str(path), asked.name)) from None
    assert scheme
    with workspace.file.writing() as db:
        categories.load_vocabulary(db, scheme)


def rename(workspace: Workspace, asked: Change) -> None:
    with workspace.file.writing() as db:
        categories.rename(db, asked.label, asked.to, asked.who)


def merge(workspace: Workspace, asked: Change) -> None:
    with workspace.file.writing() as db:
        categories.merge(db, asked.label, asked.to, asked.who)


def remove(workspace: Workspace, asked: Change) -> None:
    with workspace.file.writing() as db:
        categories.remove(db, asked.label)


def change_settings(workspace: Workspace, asked: Settings) -> None:
    with workspace.file.writing() as db:
        if asked.multi_label not in (None, settings.get(db, "multi_label", False)):
            revise(db)
        for name, value in asked.model_dump(exclude_none=True).items():
            settings.put(db, name, value)
    workspace.scheduler.is_asked = True


def retrain(workspace: Workspace, asked: Nothing) -> None:
    with workspace.file.writing() as db:
        revise(db)
    workspace.scheduler.is_asked = True


def put_back(workspace: Workspace, asked: Chosen) -> None:
    workspace.put_back(asked.fingerprint)
