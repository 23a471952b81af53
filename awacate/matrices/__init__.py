"""Sparse matrices of documents by terms, in blocks of rows."""

from .blocks import Array, Matrix, arrays_of, dense, join_columns, keep_columns, matrix, with_values
from .rows import Rows

__all__ = [
    "Array",
    "Matrix",
    "Rows",
    "arrays_of",
    "dense",
    "join_columns",
    "keep_columns",
    "matrix",
    "with_values",
]
