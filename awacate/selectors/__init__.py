"""Selectors keep the terms that say most about the labels."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .base import Contingency as Contingency
    from .base import FeatureSelector as FeatureSelector
    from .chain import Chain as Chain
    from .chi2 import ChiSquare as ChiSquare
    from .frequency import DocumentFrequency as DocumentFrequency
    from .frequency import MinFrequency as MinFrequency
    from .frequency import TermFrequency as TermFrequency
    from .information_gain import InformationGain as InformationGain
else:
    __getattr__ = lazy_exports(__file__, __name__)
