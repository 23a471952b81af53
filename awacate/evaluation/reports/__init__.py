"""Self-contained HTML pages. They have no scripts and fetch nothing, and all text is escaped."""

import os
import re
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from awacate.runtime.files import Kind, start_of, write_whole

from . import wording

_START = re.compile(r"<!doctype html>.*<title>[^<]* · Awacate</title>".encode(), re.DOTALL)
REPORT = Kind("a report of Awacate's", lambda path: bool(_START.match(start_of(path))))


def save(
    template: str,
    path: str | os.PathLike[str],
    about: dict[str, str | None] | None = None,
    **facts: Any,
) -> None:
    """`about` says what was measured, by heading. The date is added."""
    about = (about or {}) | {"Date": f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}"}
    page = _templates().get_template(template).render(about=about, **facts)
    write_whole(Path(path), REPORT, page.encode(errors="replace"))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["percent"] = lambda share: f"{100 * share:.1f}"
    templates.filters["thousands"] = "{:,}".format
    templates.filters["seconds"] = wording.seconds
    templates.filters["language"] = wording.language
    templates.filters["direction"] = wording.direction
    templates.globals["ticks"] = _ticks
    return templates


def _ticks(points: list[tuple[float, float]]) -> list[int]:
    """Five steps up to 100 that reach below the lowest point."""
    lowest = min((y for _, y in points), default=0)
    step = next(step for step in (1, 2, 4, 5, 10, 15, 20) if 100 - 5 * step <= lowest)
    return list(range(100 - 5 * step, 101, step))
