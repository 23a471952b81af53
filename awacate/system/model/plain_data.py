"""Splits what components have learnt into JSON and arrays, and joins it again."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from awacate.components.component import Component
from awacate.components.options import build, describe, options_of
from awacate.components.state import RECORDS, Fitted
from awacate.errors import PluginError
from awacate.matrices import Array
from awacate.text import Vocabulary


def flatten(state: Any) -> tuple[Any, list[Array]]:
    """JSON in which each object is `{type: contents}`, and the arrays that it numbers."""
    arrays: list[Array] = []
    names = {cls: name for name, cls in RECORDS.items()}
    written: dict[int, int] = {}

    def record(value: Any, where: str) -> Any:
        """One that is met again, as processors that classifiers share are, is written once."""
        if id(value) in written:
            return {"again": written[id(value)]}
        if isinstance(value, Fitted):
            where = f"in {value.component.component_title}, state"
        saved = [n for n, f in options_of(type(value)).items() if f.metadata.get("saved", True)]
        fields = {name: flat(getattr(value, name), where) for name in saved}
        written[id(value)] = len(written)
        return {"record": [names[type(value)], fields]}

    def stored(array: Array, where: str) -> int:
        if array.dtype.hasobject:
            raise _unsaveable(where, "an array of Python objects")
        arrays.append(array)
        return len(arrays) - 1

    def flat(value: Any, where: str) -> Any:
        if isinstance(value, np.ndarray):
            return {"array": stored(np.asarray(value), where)}
        if isinstance(value, np.generic):
            return {"scalar": stored(np.asarray(value), where)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, bytes):
            return {"bytes": stored(np.frombuffer(value, np.uint8), where)}
        if isinstance(value, Component):
            return {"component": [value.component_kind, describe(value, qualified=True)]}
        if type(value) in names:
            return record(value, where)
        if isinstance(value, Vocabulary):
            return {"vocabulary": stored(value.keys, where)}
        if hasattr(value, "tocsr"):
            rows = value.tocsr()
            parts = [stored(part, where) for part in (rows.data, rows.indices, rows.indptr)]
            return {"sparse": [type(value).__name__, list(map(int, rows.shape)), *parts]}
        if isinstance(value, list | tuple):
            items = [flat(item, where) for item in value]
            return items if isinstance(value, list) else {"tuple": items}
        if isinstance(value, dict):
            return {"dict": [[flat(k, where), flat(v, f"{where}/{k}")] for k, v in value.items()]}
        raise _unsaveable(where, f"a {type(value).__name__}")

    return flat(state, "state"), arrays


def restore(tree: Any, array: Callable[[int], Array]) -> Any:
    """The inverse of `flatten`."""
    records: list[Any] = []

    def restored(tree: Any) -> Any:
        match tree:
            case {"array": number}:
                return array(number)
            case {"scalar": number}:
                return array(number)[()]
            case {"bytes": number}:
                return array(number).tobytes()
            case {"vocabulary": number}:
                return Vocabulary(array(number).ravel())
            case {"sparse": [name, shape, *parts]}:
                layout, _, family = name.partition("_")
                make = sparse.csr_matrix if family == "matrix" else sparse.csr_array
                rows = make(tuple(map(array, parts)), shape=tuple(shape))
                rows.check_format(full_check=True)  # Kernels trust these indices.
                return rows.asformat(layout)
            case {"component": [kind, table]}:
                return build(kind, table)
            case {"record": [name, fields]}:
                made = RECORDS[name](**{key: restored(value) for key, value in fields.items()})
                records.append(made)
                return made
            case {"again": number}:
                return records[number]
            case {"tuple": items}:
                return tuple(restored(items))
            case {"dict": pairs}:
                return dict(restored(pairs))
            case list():
                return [restored(item) for item in tree]
            case dict():
                raise ValueError(f"unknown data of the type {', '.join(tree)}")
        return tree

    return restored(tree)


def _unsaveable(where: str, what: str) -> PluginError:
    return PluginError(
        f"{where} is {what}, which cannot be saved. What a component learns must be arrays, "
        "sparse matrices, numbers, strings, bytes, lists and dicts."
    )
