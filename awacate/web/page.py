"""A page as one file, which may run only its own script and call only its own service."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from string import Template

from awacate.system.model.explanation import EXPLAINED_OF_A_TEXT

_SHARED = (
    *("evaluation/reports/theme.css", "web/controls.css"),
    *("web/elements.js", "web/calls.js", "web/marks.js"),
)


@cache
def rendered(template: str, *parts: str) -> tuple[str, int, dict[str, str]]:
    """Its content, status and headers. The `parts` are style sheets and scripts in the package."""

    def read(name: str) -> str:
        return files("awacate").joinpath(name).read_text("utf-8")

    def joined(ending: str) -> str:
        return "\n".join(read(name) for name in (*_SHARED, *parts) if name.endswith(ending))

    def allowed(source: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

    style, script = joined(".css"), f'"use strict";\n{joined(".js")}'
    policy = (
        f"default-src 'none'; style-src {allowed(style)}; script-src {allowed(script)}; "
        "connect-src 'self'; img-src data:; frame-ancestors 'none'; "
        "base-uri 'none'; form-action 'none'"
    )
    content = Template(read(template)).substitute(
        style=style, script=script, explained=EXPLAINED_OF_A_TEXT
    )
    return content, 200, {"Content-Security-Policy": policy}
