"""Processors turn words into terms."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .base import DocumentProcessor as DocumentProcessor
    from .char_ngrams import CharNgrams as CharNgrams
    from .lead import Lead as Lead
    from .neutral_stems import NeutralStems as NeutralStems
    from .phrases import Phrases as Phrases
    from .stems import Stems as Stems
    from .union import Union as Union
    from .words import Words as Words
else:
    __getattr__ = lazy_exports(__file__, __name__)
