"""The routes."""

import asyncio
import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException

from awacate.corpus import Document
from awacate.errors import AwacateError
from awacate.system.model.explanation import EXPLAINED_OF_A_TEXT
from awacate.system.model.policy import Policy

from . import dropped, messages, page
from .batching import Batcher, Job
from .guards import FINGERPRINT, Guard, Limits, body_of, require_token
from .lanes import PLAIN, Lanes, while_wanted
from .live_model import LiveModel, Served
from .openapi import described, refusals

_PAGE = "web/page.html", "web/page.css", "web/result.js", "web/page.js"


def create_app(
    model_file: str | os.PathLike[str],
    *,
    token: str | None = None,
    hosts: Collection[str] | None = None,
    limits: Limits | None = None,
) -> FastAPI:
    """An ASGI application, warm when it is returned, that follows the file as it is replaced.

    Callers must send `token`, if there is one, and use one of the names in `hosts`, if given.
    """
    live, lanes, limits = LiveModel(Path(model_file)), Lanes(), limits or Limits()
    batcher, readers = Batcher(lanes), ThreadPoolExecutor(2)
    app = FastAPI(
        title="Awacate", version=metadata.version("awacate"), docs_url=None, redoc_url=None
    )
    app.add_middleware(
        Guard, hosts=hosts, limits=limits, fingerprint=lambda: live.current().fingerprint
    )

    async def read(request: Request, form: TypeAdapter[Any]) -> tuple[Any, list[Document]]:
        require_token(request, token)
        asked = messages.parse(form, await body_of(request, limits), live.current().model.fields)
        if len(getattr(asked, "documents", ())) > limits.documents:
            raise HTTPException(413, f"Send at most {limits.documents:,} documents at a time.")
        return asked, asked.to_documents()

    @app.post(
        "/classify", **described(messages.CLASSIFY, messages.Prediction | messages.Predictions)
    )
    async def classify(request: Request) -> Response:
        """File one text, or several documents."""
        asked, documents = await read(request, messages.CLASSIFY)
        explained = (min(len(d.content), EXPLAINED_OF_A_TEXT) for d in documents)
        if asked.explain and sum(explained) > limits.explained_characters:
            raise HTTPException(
                413, f"Explain at most {limits.explained_characters:,} characters at a time."
            )
        served = live.current()
        policy = Policy(asked.min_precision, asked.label_precision, asked.min_recall, asked.exclude)
        job = Job(served.model, asked.top, policy, asked.explain, asked.names_in)
        try:
            found = await while_wanted(request, batcher.classify(job, documents))
        except AwacateError as error:
            raise HTTPException(409, str(error)) from None
        return _answer(asked, [prediction.to_dict() for prediction in found], served)

    @app.post("/identify", **described(messages.IDENTIFY, messages.Language | messages.Languages))
    async def identify(request: Request) -> Response:
        """Say which language each text is in."""
        (asked, documents), served = await read(request, messages.IDENTIFY), live.current()
        codes = await while_wanted(request, lanes.run(served.model.identify, documents, PLAIN))
        found = zip(documents, codes, strict=True)
        return _answer(asked, [{"id": d.id, "language": code} for d, code in found], served)

    @app.get(
        "/model",
        response_model=dict[str, Any],
        responses=refusals(401, 403),
    )
    def model(request: Request) -> Response:
        """The model's labels, languages, config and held-out measures."""
        require_token(request, token)
        served = live.current()
        return Response(
            served.description, 200, {FINGERPRINT: served.fingerprint}, "application/json"
        )

    @app.get("/health", responses=refusals(403))
    async def health() -> dict[str, str]:
        """It answers only once the model is warm."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return HTMLResponse(*page.rendered(*_PAGE))

    @app.post("/text", include_in_schema=False)
    async def text(request: Request) -> Any:
        """The texts of a file that is dropped on the page."""
        require_token(request, token)
        data, asked = await body_of(request, limits), request.query_params
        given = asked.get("name", "file"), data, asked.get("encoding"), limits
        reading = asyncio.get_running_loop().run_in_executor(readers, dropped.read, *given)
        return await while_wanted(request, reading)

    return app


def _answer(asked: Any, records: list[dict[str, Any]], served: Served) -> Response:
    content = {"predictions": records} if isinstance(asked, messages.Many) else records[0]
    return Response(
        msgspec.json.encode(content), 200, {FINGERPRINT: served.fingerprint}, "application/json"
    )
