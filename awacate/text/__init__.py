"""From texts to counted terms. Whatever depends only on a word is done once per distinct word."""

from .batch import Batch
from .folding import Folding
from .terms import Terms, Vectors
from .tokenised import TokenisedTexts
from .vocabulary import Tally, Vocabulary

__all__ = ["Batch", "Folding", "Tally", "Terms", "TokenisedTexts", "Vectors", "Vocabulary"]
