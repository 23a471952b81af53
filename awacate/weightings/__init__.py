"""Weightings turn a block's counts into what a learner takes."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .auto import AutoWeighting as AutoWeighting
    from .base import Weighting as Weighting
    from .counts import Binary as Binary
    from .counts import Counts as Counts
    from .tfidf import TfIdf as TfIdf
else:
    __getattr__ = lazy_exports(__file__, __name__)
