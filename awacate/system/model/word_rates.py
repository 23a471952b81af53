"""How common each word was in training, to tell later what is new. It holds only hashes."""

import attrs
import numpy as np

from awacate.components.state import saved_as
from awacate.matrices import Array
from awacate.text import Batch, Folding, Terms, TokenisedTexts, Vocabulary
from awacate.text.keys import Keys, string_keys
from awacate.text.strings import Strings
from awacate.text.terms import TermCounts
from awacate.text.vocabulary import commonest

from .familiarity import openings

_MOST_DOCUMENTS, _MOST_WORDS, _FEWEST_DOCUMENTS = 8000, 30_000, 3
_STEM = 6
"""Words that start with the same so many letters count as one, which suits any language."""


@saved_as("word rates")
@attrs.frozen(eq=False)
class WordRates:
    words: Vocabulary
    documents: Array
    """For each word, how many texts of the sample have it in their opening."""
    sample: int

    @classmethod
    def of(cls, texts: TokenisedTexts, rows: Array) -> "WordRates":
        """The first `rows` must be a fair sample."""
        counts = stem_counts(openings(texts, rows := rows[:_MOST_DOCUMENTS]))
        documents = counts.documents()
        kept = commonest(documents, _FEWEST_DOCUMENTS, _MOST_WORDS)
        return cls(Vocabulary(counts.keys[kept]), documents[kept].astype(np.uint16), len(rows))

    def at_most(self, keys: Array) -> Array:
        """The documents that had each word. One that was not kept gets the most that it can."""
        rarest = self.documents.min() if len(self.words) == _MOST_WORDS else _FEWEST_DOCUMENTS - 1
        return np.asarray(np.append(self.documents, rarest)[self.words.columns(keys)], float)


def stem_keys(batch: Batch) -> Array:
    words = batch.strings(Folding())
    stems = Strings(words.characters, words.starts, np.minimum(words.ends, words.starts + _STEM))
    return np.asarray(string_keys(stems) * batch.tokens.word_has_letters)


def stem_counts(batch: Batch) -> TermCounts:
    return Terms("stems", Keys.one_each(stem_keys(batch))).count(batch.tokens)
