"""The routes for a content system: documents and corrections in, decisions out."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from awacate.corpus import Document, language_code
from awacate.corpus.records.dates import to_date
from awacate.system.model.prediction import Prediction
from awacate.web.messages import Id, Strict
from awacate.web.openapi import refusals

from . import decisions, documents, filing
from .decisions import Decision, Giver, How
from .export import Format, exported
from .file import DeskError, settings
from .routing import Routes
from .workspace import Workspace

MOST_AT_ONCE = 1000
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"\S")]
Labels = Annotated[list[str], Field(max_length=1000, description="Empty for no category.")]


class NewDocument(Strict):
    """Other keys are kept, as its fields."""

    model_config = ConfigDict(extra="allow")

    text: str
    id: Id | None = Field(None, description="Posting it again replaces its text.")
    title: str | None = None
    language: str | None = Field(None, max_length=64)
    date: str | None = Field(None, max_length=64, examples=["2024-12-31T09:30:00Z"])
    fields: dict[str, Any] = Field({})

    def to_document(self, place: int) -> Document:
        try:
            date = to_date(self.date)
        except ValueError as error:
            raise DeskError(f"documents.{place}.date: {error}") from None
        language = language_code(self.language) if self.language else None
        fields = (self.model_extra or {}) | self.fields
        id = None if self.id == "" else self.id
        document = Document(self.text, None, id, self.title, language, date, fields=fields)
        if not document.content.strip():
            raise DeskError(f"documents.{place} has no text. Leave it out.")
        if "labels" in fields:
            raise DeskError(
                f"documents.{place} has labels. Post it without, and those to /corrections."
            )
        return document


class NewDocuments(Strict):
    documents: list[NewDocument] = Field(max_length=MOST_AT_ONCE)


class Filed(BaseModel):
    id: str | int
    labels: list[str]
    given_by: Giver
    review: bool = Field(description="Whether it waits for a person.")
    reason: str | None


class AllFiled(BaseModel):
    documents: list[Filed]


class Correction(Strict):
    id: Id
    labels: Labels


class Corrections(Strict):
    who: Name
    corrections: list[Correction] = Field(max_length=MOST_AT_ONCE)


class Corrected(BaseModel):
    recorded: int = Field(description="Those that already stood are not recorded again.")


class Decided(BaseModel):
    decision: int
    id: str | int
    labels: list[str] | None = Field(description="Null where a label was taken back.")
    given_by: Giver
    who: str
    at: datetime
    how: How
    source: str | None = Field(description="The file that the document came in. Null if posted.")


class Decisions(BaseModel):
    decisions: list[Decided]
    cursor: int = Field(description="Give it as `since` next time.")


def post_documents(workspace: Workspace, asked: NewDocuments) -> dict[str, Any]:
    """Add documents. The model files those that it is sure of, and the others join the queue."""
    posted = [own.to_document(place) for place, own in enumerate(asked.documents)]
    with workspace.file.reading() as db:
        precision = settings.get(db, "precision", filing.USUAL_PRECISION)
    served = workspace.served
    entries = documents.prepared(posted, served.model.state.identifier if served else None)
    found = filing.predict(served.model if served else None, posted, precision)
    with workspace.file.writing() as db:
        stored = documents.store(db, entries, None)
        before = documents.numbered(
            db, (number for number, outcome in stored if outcome != "added")
        )
        undecided = {
            number: prediction
            for (number, outcome), prediction in zip(stored, found, strict=True)
            if outcome == "added" or before[number].labels is None
        }
        filing.apply(db, workspace.categories(db), served.fingerprint if served else "", undecided)
        after = documents.numbered(db, (number for number, _ in stored))
    return {"documents": [_filed(after[n], undecided.get(n)) for n, _ in stored]}


def _filed(document: Document, prediction: Prediction | None) -> dict[str, Any]:
    waits = document.labels is None
    return {
        "id": document.id,
        "labels": document.labels or [],
        "given_by": "nobody" if waits else "model" if document.labelled_by == "model" else "person",
        "review": waits,
        "reason": prediction.reason if waits and prediction else None,
    }


def post_corrections(workspace: Workspace, asked: Corrections) -> dict[str, Any]:
    """Give people's labels to documents of the desk. If one is wrong, none is recorded."""
    with workspace.file.writing() as db:
        known, wanted = workspace.categories(db), {}
        for correction in asked.corrections:
            wanted[documents.with_id(db, correction.id)] = known.required(correction.labels)
        new = [
            Decision(number, wanted[number])
            for number, own in documents.numbered(db, wanted).items()
            if own.labels is None
            or own.labelled_by == "model"
            or {*own.labels} != {*wanted[number]}
        ]
        decisions.record(db, asked.who, "correction", new)
    return {"recorded": len(new)}


def add_routes(routes: Routes) -> None:
    app, file, guarded = routes.app, routes.workspace.file, [Depends(routes.require_token)]
    routes.post("/documents", post_documents, AllFiled)
    routes.post("/corrections", post_corrections, Corrected)

    @app.get(
        "/decisions",
        dependencies=guarded,
        response_model=Decisions,
        responses=refusals(401, 403, 422),
    )
    def get_decisions(
        since: Annotated[int, Query(ge=0, le=2**53)] = 0,
        limit: Annotated[int, Query(ge=1, le=10_000)] = MOST_AT_ONCE,
    ) -> dict[str, Any]:
        """All labels given or taken back after a cursor, in order. A document's last stands."""
        with file.reading() as db:
            found = decisions.since(db, since, limit)
        return {"decisions": found, "cursor": found[-1]["decision"] if found else since}

    kinds = {"csv": "text/csv", "jsonl": "application/x-ndjson"}
    answers = {200: {"content": {kind: {} for kind in kinds.values()}}, **refusals(401, 403, 422)}

    @app.get("/export", dependencies=guarded, response_class=Response, responses=answers)
    def export(format: Format = "jsonl") -> Response:
        """Every document, with the labels that stand."""
        saved_as = {"Content-Disposition": f'attachment; filename="desk.{format}"'}
        return StreamingResponse(exported(file, format), 200, saved_as, kinds[format])
