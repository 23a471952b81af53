"""`awacate serve`, and what the other commands that serve a page share with it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from awacate.errors import needing

from .terminal import tell

host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs AWACATE_TOKEN."
)
port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="0 picks a free one.  [default: 8000]",
)


@click.command()
@click.argument("model_file", metavar="MODEL", type=Path)
@host_option
@port_option
def serve(model_file: Path, host: str, port: int) -> None:
    """Serve a model over HTTP, with a page to try it on. Replace the file to switch models."""
    server()(model_file, host, port, announce)


def server() -> Callable[[Path, str, int, Callable[[str], None]], None]:
    with needing("serve", "serving"):
        from awacate.web import create_app
        from awacate.web.server import serve
    return lambda model_file, *where: serve(partial(create_app, model_file), *where)


def announce(address: str) -> None:
    tell(f"Ready at {address} (Ctrl-C stops it).")


def open_in_browser(address: str) -> None:
    import threading
    import webbrowser

    announce(address)
    # A browser in a terminal would not return until it had the page.
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
