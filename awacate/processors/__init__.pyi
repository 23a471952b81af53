from .base import DocumentProcessor as DocumentProcessor
from .char_ngrams import CharNgrams as CharNgrams
from .lead import Lead as Lead
from .neutral_stems import NeutralStems as NeutralStems
from .phrases import Phrases as Phrases
from .stems import Stems as Stems
from .union import Union as Union
from .words import Words as Words
