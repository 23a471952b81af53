"""Results as pandas or polars frames, and as tables in a notebook."""

from collections.abc import Iterator
from html import escape
from importlib import import_module
from itertools import islice
from typing import Any

_ROWS_SHOWN = 30


class Tabular:
    """Neither library is needed until a frame is asked for."""

    __slots__ = ()

    def records(self) -> Iterator[dict[str, Any]]:
        """Its rows, each with the same keys."""
        raise NotImplementedError

    def to_pandas(self) -> Any:
        return import_module("pandas").DataFrame(list(self.records()))

    def to_polars(self) -> Any:
        rows = list(self.records())
        return import_module("polars").DataFrame(rows, infer_schema_length=None, strict=False)

    def _caption(self) -> str:
        return ""

    def _repr_html_(self) -> str:
        rows = list(islice(self.records(), _ROWS_SHOWN + 1))
        cut = f" The first {_ROWS_SHOWN} are shown." * (len(rows) > _ROWS_SHOWN)
        header = "".join(f"<th>{escape(name)}</th>" for row in rows[:1] for name in row)
        body = "".join(
            f"<tr>{''.join(f'<td>{escape(_shown(value))}</td>' for value in row.values())}</tr>"
            for row in rows[:_ROWS_SHOWN]
        )
        # Else a notebook would typeset what stands between dollar signs.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(self._caption())}{cut}'
            f"</caption><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
        )


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
