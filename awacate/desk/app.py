"""The desk as an ASGI application."""

from collections.abc import Collection
from importlib import metadata

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from awacate.errors import AwacateError
from awacate.web import page
from awacate.web.guards import Guard, Limits
from awacate.web.openapi import refusals

from . import api, labelling, managing
from .file import ConflictError, StorageError
from .routing import Routes
from .workspace import Workspace

_PAGE = [
    f"desk/page/{name}"
    for name in (
        *("desk.html", "desk.css", "shell.js", "picker.js", "start.js", "label.js", "browse.js"),
        *("categories.js", "charts.js", "overview.js", "main.js"),
    )
]
_OF_THE_PAGE = (
    *(labelling.next_document, labelling.open_document, labelling.label, labelling.skip),
    *(
        labelling.undo,
        labelling.browse,
        managing.state,
        managing.overview,
        managing.find_categories,
    ),
    *(managing.add_categories, managing.load_vocabulary, managing.rename, managing.merge),
    *(managing.remove, managing.change_settings, managing.retrain, managing.put_back),
)
_STATUSES: dict[type, int] = {ConflictError: 409, StorageError: 507}
_LIMITS = Limits(body_bytes=50_000_000)
"""A vocabulary of a national library must fit."""


def create_app(
    workspace: Workspace, *, token: str | None = None, hosts: Collection[str] | None = None
) -> FastAPI:
    app = FastAPI(
        title="Awacate desk", version=metadata.version("awacate"), docs_url=None, redoc_url=None
    )
    app.add_middleware(
        Guard, hosts=hosts, limits=_LIMITS, fingerprint=lambda: workspace.fingerprint
    )
    routes = Routes(app, workspace, token, _LIMITS)
    api.add_routes(routes)
    for handler in _OF_THE_PAGE:
        routes.post(f"/page/{handler.__name__}", handler)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return HTMLResponse(*page.rendered(*_PAGE))

    @app.get("/health", responses=refusals(403))
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.exception_handler(AwacateError)
    async def refuse(request: Request, error: AwacateError) -> Response:
        status = _STATUSES.get(type(error), 422)
        return JSONResponse({"detail": str(error)}, status)

    @app.exception_handler(RequestValidationError)
    async def refuse_query(request: Request, error: RequestValidationError) -> Response:
        problems = (f"{own['loc'][-1]}: {own['msg']}." for own in error.errors())
        return JSONResponse({"detail": " ".join(problems)}, 422)

    return app
