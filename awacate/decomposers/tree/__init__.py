"""A tree of labels, for thousands of them."""

from .decomposer import Tree

__all__ = ["Tree"]
