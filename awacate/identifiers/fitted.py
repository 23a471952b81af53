"""Identifiers that learn their languages from the user's own texts."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.components.options import option
from awacate.corpus import UNDETERMINED
from awacate.matrices import Array, Matrix, Rows
from awacate.text import Batch, Folding, Tally, Terms
from awacate.text.keys import ngram_keys
from awacate.text.terms import TermCounts

from . import py3langid_model
from .base import LanguageIdentifier
from .novelty import novelty_of, usual_limit
from .pretrained import Pretrained
from .samples import read_samples

LETTERS = Folding(drop_digits=True)
_MOST_EXAMPLES = 1000
"""Of each declared language."""
_MOST_GUESSES = 600
_MOST_TERMS = 1 << 19
_SURE = 0.5
_FAR_LIKELIER = 4
_FEW_WORDS = 50
"""In characters. So little, such as a name or two, may look foreign in any language."""
_USUAL_NOVELTY = 0.4
"""A text with a larger share of unknown n-grams is checked, however thin the profiles are."""


@attrs.frozen
class FittedIdentifier(LanguageIdentifier):
    """Learns from each document's declared language, else from `pretrained`'s word on a sample.

    A text unlike every fitted language is handed to `pretrained`.
    """

    samples: Path | None = option(
        None, "Learn from this folder instead: a file such as es.txt, or a folder, a language."
    )

    @abstractmethod
    def terms(self, batch: Batch) -> TermCounts:
        """The n-grams of each text."""

    @abstractmethod
    def profiles(self, totals: Array) -> State:
        """Learn from the counts, languages by terms."""

    @abstractmethod
    def closeness(self, counts: Matrix, state: State) -> Array:
        """Texts by languages; higher is closer."""

    def fit(self, texts: Sequence[str], declared: Sequence[str | None], rng: Generator) -> State:
        if self.samples:
            samples = read_samples(self.samples, self.excerpt, _MOST_EXAMPLES)
            examples = {language: Batch(own) for language, own in samples.items()}
        else:
            examples = self._examples(texts, declared, rng)
        if not examples:
            return {"languages": []}
        tally, counted = Tally(_MOST_TERMS), []
        for excerpts in examples.values():
            counts = self.terms(excerpts)
            tally.add(counts.keys, counts.documents())
            counted.append(counts)
        vocabulary = tally.vocabulary()
        totals = np.vstack([Rows.of(vocabulary.matrix(counts)).totals() for counts in counted])
        return {
            "languages": list(examples),
            "vocabulary": vocabulary,
            "met": np.ascontiguousarray(totals.T > 0),
            "limits": np.array([usual_limit(counts) for counts in counted]),
            **self.profiles(totals),
        }

    def identify(self, batch: Batch, state: State) -> Sequence[str]:
        if not state["languages"]:
            return Pretrained().identify(batch, {})
        counts, vocabulary = self.terms(batch), state["vocabulary"]
        best = self.closeness(vocabulary.matrix(counts), state).argmax(axis=1)
        languages = [state["languages"][number] for number in best]
        novelty = novelty_of(counts, vocabulary.columns(counts.keys), state["met"], best)
        limits = state["limits"][best]
        doubtful = (novelty > np.minimum(limits, _USUAL_NOVELTY)) & batch.tokens.has_letters
        for number in doubtful.nonzero()[0]:
            other, probability, own = py3langid_model.guess(batch.texts[number], languages[number])
            if languages[number] in py3langid_model.known_languages():
                is_other = probability >= _SURE or (
                    probability > _FAR_LIKELIER * own and len(batch.texts[number]) > _FEW_WORDS
                )
            else:  # For a language that py3langid lacks, it always answers with a related one.
                is_other = probability >= _SURE and novelty[number] > (1 + limits[number]) / 2
            if is_other:
                languages[number] = other
        return languages

    def _examples(
        self, texts: Sequence[str], declared: Sequence[str | None], rng: Generator
    ) -> dict[str, Batch]:
        """Excerpts by language, the languages in alphabetical order."""
        examples: dict[str, list[int]] = defaultdict(list)
        undeclared, guessed = [], defaultdict(list)
        for row in rng.permutation(len(texts)).tolist():
            if not (language := declared[row]):
                undeclared.append(row)
            elif len(examples[language]) < _MOST_EXAMPLES:
                examples[language].append(row)
        asked = np.array(sorted(undeclared[:_MOST_GUESSES]), int)
        for row, excerpt in zip(asked.tolist(), self.excerpts(texts, asked).texts, strict=True):
            language, probability, _ = py3langid_model.guess(excerpt)
            if probability >= _SURE:
                guessed[language].append(row)
        for language, rows in guessed.items():
            # A few texts in a hundred are mistaken for a neighbouring language.
            if language in examples or len(rows) >= max(3, len(asked) // 50):
                examples[language] += rows
        return {
            language: self.excerpts(texts, np.sort(examples[language]))
            for language in sorted(examples)
            if language != UNDETERMINED
        }


def letter_ngrams(batch: Batch, shortest: int, longest: int) -> TermCounts:
    keys = ngram_keys(batch.strings(LETTERS), shortest, longest)
    return Terms("n-grams", keys).count(batch.tokens)
