"""Package exports that are imported on first use, so that a run pays only for what it needs."""

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def lazy_exports(file: str, package: str) -> Callable[[str], Any]:
    """Make a `__getattr__` that serves what the file imports for type checkers, as `X as X`."""
    modules: dict[str, str] = {}

    def find(name: str) -> Any:
        if not modules:
            modules.update(
                (alias.name, "." * node.level + (node.module or ""))
                for node in ast.walk(ast.parse(Path(file).read_bytes()))
                if isinstance(node, ast.ImportFrom)
                for alias in node.names
                if alias.asname
            )
        if name == "__all__":
            return sorted(modules)
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(modules[name], package), name)

    return find
