"""The page at `/`: one file, which may run only its own script and call only this service."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from string import Template

from awacate.system.model.explanation import EXPLAINED_OF_A_TEXT

_SCRIPTS = "elements.js", "calls.js", "result.js", "page.js"


@cache
def rendered() -> tuple[str, int, dict[str, str]]:
    """Its content, status and headers."""

    def read(name: str, package: str = "awacate.web") -> str:
        return files(package).joinpath(name).read_text("utf-8")

    def allowed(source: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

    style = read("theme.css", "awacate.evaluation.reports") + read("page.css")
    script = '"use strict";\n' + "\n".join(map(read, _SCRIPTS))
    policy = (
        f"default-src 'none'; style-src {allowed(style)}; script-src {allowed(script)}; "
        "connect-src 'self'; img-src data:; frame-ancestors 'none'; "
        "base-uri 'none'; form-action 'none'"
    )
    content = Template(read("page.html")).substitute(
        style=style, script=script, explained=EXPLAINED_OF_A_TEXT
    )
    return content, 200, {"Content-Security-Policy": policy}
