"""Whether a text is made of words like those that were learnt, whatever the classifier."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from awacate.components.state import saved_as
from awacate.matrices import Array
from awacate.text import Batch, Folding, Terms, TokenisedTexts, Vocabulary
from awacate.text.keys import Keys
from awacate.text.terms import TermCounts

OPENING = 1000
"""The characters of a text that are looked at."""
LITTLE_EVIDENCE, UNFAMILIAR = "hardly any evidence", "unlike the training documents"
_FEWEST_DOCUMENTS = 2
"""A word is known if it is in this many."""
_FEWEST_WORDS = 2
_RAREST, _LENIENCE = 0.01, 0.6
"""A text is unfamiliar if its share of known words is well below that of nearly all others."""


@saved_as("familiarity")
@attrs.frozen(eq=False)
class Familiarity:
    words: Vocabulary
    limits: dict[str, tuple[float, float]]
    """By language, the commonest first: an ordinary text's fewest known words, and least share."""

    @classmethod
    def of(cls, samples: Mapping[str, TermCounts]) -> "Familiarity":
        """From the `word_counts` of some training texts of each language."""
        limits, known = {}, [np.empty(0, np.uint64)]
        for language, counts in samples.items():
            documents = counts.documents()
            known.append(counts.keys[documents >= _FEWEST_DOCUMENTS])
            # A training text is judged by the words of the others.
            number, share = _known(counts, documents > _FEWEST_DOCUMENTS)
            fewest = min(_FEWEST_WORDS, float(np.quantile(number, _RAREST, method="lower")))
            fewest = max(fewest, float(np.quantile(number, 0.1) >= 1))
            limits[language] = fewest, _LENIENCE * float(np.quantile(share, _RAREST))
        return cls(Vocabulary(np.unique(np.concatenate(known))), limits)

    def doubts(self, texts: TokenisedTexts, languages: Sequence[str]) -> list[str | None]:
        """For each text, why a person should look at it, if so."""
        counts = word_counts(openings(texts, np.arange(len(texts))))
        number, share = _known(counts, self.words.columns(counts.keys) >= 0)
        usual = next(iter(self.limits.values()))
        fewest, least = np.array([self.limits.get(code, usual) for code in languages]).T
        return [
            LITTLE_EVIDENCE if few else UNFAMILIAR if odd else None
            for few, odd in zip((number < fewest).tolist(), (share < least).tolist(), strict=True)
        ]


def openings(texts: TokenisedTexts, rows: Array) -> Batch:
    return texts.batch(rows, spans=np.tile([0, OPENING], (len(rows), 1, 1)))


def word_counts(batch: Batch) -> TermCounts:
    """Of the words that have letters."""
    keys = batch.word_keys(Folding()) * batch.tokens.word_has_letters
    return Terms("words", Keys.one_each(keys)).count(batch.tokens)


def _known(counts: TermCounts, is_known: Array) -> tuple[Array, Array]:
    """Each text's number of distinct known words, and their share of its distinct words."""
    number = np.diff(np.append(0, np.cumsum(is_known[counts.columns]))[counts.offsets])
    return number, number / np.maximum(np.diff(counts.offsets), 1)
