from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from awacate.components import hooks


@pytest.fixture
def write(tmp_path: Path) -> Callable[..., Path]:
    """Write a file byte for byte, with no translation of line ends."""

    def write(name: str, content: str | bytes, encoding: str = "utf-8") -> Path:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def notices() -> Iterator[list[str]]:
    heard: list[str] = []

    class Listener:
        @hooks.hookimpl
        def awacate_notice(self, message: str) -> None:
            heard.append(message)

    with hooks.listening(Listener()):
        yield heard
