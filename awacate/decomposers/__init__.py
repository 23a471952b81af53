"""Decomposers make a learner serve any number of labels, and many labels to a document."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .auto import AutoDecomposer as AutoDecomposer
    from .base import Decomposer as Decomposer
    from .ecoc import ECOC as ECOC
    from .one_to_all import OneToAll as OneToAll
    from .pairwise import Pairwise as Pairwise
else:
    __getattr__ = lazy_exports(__file__, __name__)
