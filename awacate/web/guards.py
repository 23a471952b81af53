"""Who may call the service, and how much they may ask."""

import asyncio
import secrets
from collections.abc import Callable, Collection
from urllib.parse import urlsplit

import attrs
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

FINGERPRINT = "X-Model-Fingerprint"


@attrs.frozen(kw_only=True)
class Limits:
    body_bytes: int = 10_000_000
    documents: int = 1000
    explained_characters: int = 1_000_000
    waiting: int = 256
    """Requests that are being read, queued or answered."""
    seconds_for_body: float = 30


@attrs.define
class Guard:
    """ASGI middleware that turns away other sites' pages, and callers beyond the waiting limit."""

    app: ASGIApp
    hosts: Collection[str] | None
    limits: Limits
    fingerprint: Callable[[], str]
    _waiting: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault(FINGERPRINT, self.fingerprint())
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        is_work = scope["method"] == "POST"
        if problem := self._foreign(Headers(scope=scope)):
            return await JSONResponse({"detail": problem}, 403)(scope, receive, send)
        if is_work and self._waiting >= self.limits.waiting:
            busy = f"{self.limits.waiting} requests are waiting already. Try again shortly."
            return await JSONResponse({"detail": busy}, 503, {"Retry-After": "1"})(
                scope, receive, stamped
            )
        self._waiting += is_work
        try:
            await self.app(scope, receive, stamped)
        finally:
            self._waiting -= is_work

    def _foreign(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name, page = urlsplit(f"//{host}").hostname, origin and urlsplit(origin).netloc.lower()
        except ValueError:
            return "The Host or Origin header cannot be read."
        # Another site can point its own name at this machine, but cannot change that name.
        if self.hosts is not None and name not in self.hosts:
            return "This service answers only to localhost. Set AWACATE_TOKEN to use another name."
        if origin is not None and page != host:
            return "Pages of other sites may not call this service. Call it from your server."
        return None


def require_token(request: Request, token: str | None) -> None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if token and not (
        scheme.lower() == "bearer"
        and secrets.compare_digest(given.encode("latin-1"), token.encode())
    ):
        detail = "Send the service's token in the header `Authorization: Bearer TOKEN`."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


async def body_of(request: Request, limits: Limits) -> bytes:
    def refuse_over(size: int) -> None:
        if size > limits.body_bytes:
            raise HTTPException(413, f"The body is over the limit of {limits.body_bytes:,} bytes.")

    declared, body = request.headers.get("content-length", ""), bytearray()
    refuse_over(int(declared) if declared.isdecimal() else 0)
    try:
        async with asyncio.timeout(limits.seconds_for_body):
            async for chunk in request.stream():
                refuse_over(len(body) + len(chunk))
                body += chunk
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The body did not arrive in time.") from None
    return bytes(body)
