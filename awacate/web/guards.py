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
            called, page = urlsplit(f"//{host}"), urlsplit(origin or "")
        except ValueError:
            return "The Host or Origin header cannot be read."
        if origin is not None and page.netloc.lower() != host and not _is_same_origin(headers):
            return "Pages of other sites may not call this service. Call it from your server."
        # Another site can point its own name at this machine, but cannot change that name. Where
        # a proxy has rewritten Host, the name is still in Origin.
        names = {called.hostname, page.hostname if origin else called.hostname}
        if self.hosts is not None and not names.issubset(self.hosts):
            return "This service answers only to localhost. Set AWACATE_TOKEN to use another name."
        return None


def _is_same_origin(headers: Headers) -> bool:
    """Whether a page calls the address that it came from, whatever a proxy has done to Host."""
    if site := headers.get("sec-fetch-site"):
        return site == "same-origin"
    # Browsers leave that out over plain HTTP. But another site's page can add a header of its own
    # only after a preflight request, which is refused.
    return "x-awacate-page" in headers


def require_token(request: Request, token: str | None) -> None:
    if not token:
        return
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not given:
        detail = "Send the service's token in the header `Authorization: Bearer TOKEN`."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    # Headers are decoded as Latin-1. Some clients send that, and others UTF-8.
    right = token.encode(errors="surrogateescape")
    if not any(secrets.compare_digest(given.encode(way), right) for way in ("latin-1", "utf-8")):
        challenge = 'Bearer error="invalid_token"'
        raise HTTPException(401, "That token is wrong.", {"WWW-Authenticate": challenge})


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
