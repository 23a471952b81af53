"""Distances between a text and frequency profiles, for the `profile` learner and identifiers."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .base import Distance as Distance
    from .cavnar_trenkle import OutOfPlace as OutOfPlace
    from .chi2 import ChiSquareDistance as ChiSquareDistance
    from .likelihood import Beesley as Beesley
    from .likelihood import KullbackLeibler as KullbackLeibler
    from .presence import Presence as Presence
else:
    __getattr__ = lazy_exports(__file__, __name__)
