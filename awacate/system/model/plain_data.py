"""Splits what components have learnt into JSON and arrays, and joins it again."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from awacate.components.component import State
from awacate.errors import PluginError
from awacate.matrices import Array
from awacate.text import Vocabulary


def flatten(state: State) -> tuple[Any, list[Array]]:
    """JSON in which each object is `{type: contents}`, and the arrays that it numbers."""
    arrays: list[Array] = []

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
        case {"tuple": items}:
            return tuple(restore(items, array))
        case {"dict": pairs}:
            return dict(restore(pairs, array))
        case list():
            return [restore(item, array) for item in tree]
        case dict():
            raise ValueError(f"unknown data of the type {', '.join(tree)}")
    return tree


def _unsaveable(where: str, what: str) -> PluginError:
    return PluginError(
        f"{where} is {what}, which cannot be saved. What a component learns must be arrays, "
        "sparse matrices, numbers, strings, bytes, lists and dicts."
    )
