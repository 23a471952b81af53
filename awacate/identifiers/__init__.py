"""Identifiers say which language a text is in."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .adaptive import Adaptive as Adaptive
    from .base import LanguageIdentifier as LanguageIdentifier
    from .pretrained import Pretrained as Pretrained
    from .profiles import BeesleyIdentifier as BeesleyIdentifier
    from .profiles import CavnarTrenkle as CavnarTrenkle
else:
    __getattr__ = lazy_exports(__file__, __name__)
