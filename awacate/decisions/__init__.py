"""Decisions turn scores into labels."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .base import Decision as Decision
    from .calibrated import Calibrated as Calibrated
    from .threshold import Threshold as Threshold
else:
    __getattr__ = lazy_exports(__file__, __name__)
