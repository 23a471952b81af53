"""Lemmas and WordNet concepts as features for Awacate."""

from .concepts import Concepts
from .lemmas import Lemmas

__all__ = ["Concepts", "Lemmas"]
