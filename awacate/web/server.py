"""Runs the application on uvicorn."""

import gc
import ipaddress
import os
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from awacate.errors import AwacateError

from .connections import TimedConnection

TOKEN = "AWACATE_TOKEN"
_SECONDS_TO_FINISH = 60


def serve(
    create_app: Callable[..., ASGIApp], host: str, port: int, ready: Callable[[str], None]
) -> None:
    """Serve until a signal, then finish the requests in hand. `ready` is given the address.

    `create_app` is given the `token` and the `hosts` to answer to.
    """
    token = os.environ.get(TOKEN, "").strip() or None
    if not token and not _is_loopback(host):
        raise AwacateError(
            f"other machines could reach {host!r}, so it needs a token. Set {TOKEN} to a long "
            "random text, or leave out --host."
        )
    app = create_app(token=token, hosts=None if token else {host, "localhost", "127.0.0.1", "::1"})
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise AwacateError(
            f"cannot listen on {host}, port {port}: {error}. Try another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = server_of(app)
    gc.collect()
    gc.freeze()  # What is loaded by now stays, and need never be searched for cycles again.
    with listener:
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        server.run([listener])


def server_of(app: ASGIApp) -> uvicorn.Server:
    options = uvicorn.Config(
        app,
        http=TimedConnection,
        access_log=False,
        log_level="warning",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(options)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
