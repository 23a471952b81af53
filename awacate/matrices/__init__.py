"""Sparse matrices of documents by terms, in blocks of rows."""

from .blocks import (
    Array,
    Matrix,
    arrays_of,
    dense,
    join_columns,
    matrix,
    ranks_in_runs,
    row_slices,
    with_values,
)
from .products import by_term, differences, overlap, product, row_sums, to_unit_length
from .rows import Rows
from .shortlist import Shortlist

__all__ = [
    "Array",
    "Matrix",
    "Rows",
    "Shortlist",
    "arrays_of",
    "by_term",
    "dense",
    "differences",
    "join_columns",
    "matrix",
    "overlap",
    "product",
    "ranks_in_runs",
    "row_slices",
    "row_sums",
    "to_unit_length",
    "with_values",
]
