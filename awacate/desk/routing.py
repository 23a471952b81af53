"""Makes routes of plain functions, with the service's guards around them."""

from collections.abc import Callable
from typing import Any, get_type_hints

import attrs
import msgspec
from fastapi import FastAPI, Request, Response
from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool

from awacate.web import messages
from awacate.web.guards import Limits, body_of, require_token
from awacate.web.openapi import described

from .workspace import Workspace


@attrs.frozen
class Routes:
    app: FastAPI
    workspace: Workspace
    token: str | None
    limits: Limits

    def require_token(self, request: Request) -> None:
        require_token(request, self.token)

    def post(self, path: str, handler: Callable[[Workspace, Any], Any], answer: Any = None) -> None:
        """The body is the handler's argument `asked`. Only one with an `answer` is public."""
        form: TypeAdapter[Any] = TypeAdapter(get_type_hints(handler)["asked"])

        def work(body: bytes) -> Response:
            found = handler(self.workspace, messages.parse(form, body))
            return Response(msgspec.json.encode(found or {}), media_type="application/json")

        async def route(request: Request) -> Response:
            self.require_token(request)
            return await run_in_threadpool(work, await body_of(request, self.limits))

        about = described(form, answer, 507) if answer else {"include_in_schema": False}
        self.app.post(path, name=handler.__name__, description=handler.__doc__, **about)(route)
