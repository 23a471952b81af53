"""Checks what a component returns, so that a fault is blamed on the one that made it."""

import math
from typing import Any

from scipy.sparse import csr_array

from awacate.components.component import Component
from awacate.errors import PluginError

from .blocks import Array, Matrix, dense
from .shortlist import Shortlist

_ROUNDING = 1e-4


def checked(component: Component, method: str, result: Any, shape: tuple[int, ...]) -> Array:
    """`result` as a dense array of `shape`, with no NaN."""
    values = dense(result)
    _check(component, method, values.shape, values, shape)
    return values


def checked_scores(
    component: Component, method: str, result: Any, shape: tuple[int, ...]
) -> Shortlist:
    """As `checked`, where a shortlist may stand for the array."""
    if not isinstance(result, Shortlist):
        return Shortlist.of(checked(component, method, result, shape))
    _check(component, method, result.shape, result.values, shape)
    return result


def checked_sparse(
    component: Component, method: str, result: Any, shape: tuple[int, ...]
) -> Matrix:
    """`result` as a sparse matrix of `shape`, with no NaN."""
    if not hasattr(result, "tocsr"):
        result = checked(component, method, result, shape)
    rows: Matrix = result if type(result) is csr_array else csr_array(result)
    _check(component, method, rows.shape, rows.data, shape)
    return rows


def require_probabilities(component: Component, method: str, values: Array) -> None:
    """Minus infinity may stand among them, for no evidence."""
    wrong = (values > 1 + _ROUNDING) | ((values < -_ROUNDING) & (values > -math.inf))
    if wrong.any():
        raise PluginError(
            f"{method}() of {component.component_title} must return probabilities, as it declares, "
            f"but returned {values[wrong][0]:.3g}. Apply a softmax, or change what it declares."
        )


def _check(
    component: Component, method: str, found: tuple[int, ...], values: Array, shape: tuple[int, ...]
) -> None:
    if values.dtype.kind not in "biuf":
        problem = "something other than an array of numbers"
    elif found != shape:
        problem = f"the shape {found}, where {shape} was needed"
    elif values.size and not (highest := values.item(values.argmax())) < math.inf:
        problem = (
            f"{'NaN' if math.isnan(highest) else 'an infinite number'}. Look for a division by "
            "zero: a document or a term may have no entries"
        )
    else:
        return
    raise PluginError(f"{method}() of {component.component_title} returned {problem}.")
