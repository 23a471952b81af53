"""Splits, measures and comparisons."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .base import Evaluator as Evaluator
    from .cross_validation import CrossValidation as CrossValidation
    from .holdout import CategoryHoldout as CategoryHoldout
    from .holdout import Holdout as Holdout
    from .holdout import TimeHoldout as TimeHoldout
else:
    __getattr__ = lazy_exports(__file__, __name__)
