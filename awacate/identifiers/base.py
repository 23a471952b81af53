"""The interface of language identifiers."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import chain

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import Component, State
from awacate.components.options import option
from awacate.corpus import UNDETERMINED
from awacate.errors import PluginError
from awacate.matrices import Array
from awacate.text import Batch, TokenisedTexts

from .excerpts import Excerpts, excerpt_spans


@attrs.frozen
class LanguageIdentifier(Component, kind="identifier"):
    """Names each text's language: ISO 639-1 where there is such a code, else 639-3, or `und`."""

    excerpt: int = option(400, "How many characters of a text to look at.", minimum=20)

    def fit(self, texts: Sequence[str], declared: Sequence[str | None], rng: Generator) -> State:
        """Learn from the training texts. A text's declared language is `None` if it has none."""
        return {}

    @abstractmethod
    def identify(self, batch: Batch, state: State) -> Sequence[str]:
        """The language of each of `batch.texts`, which are excerpts."""

    def languages_of(
        self, texts: Sequence[str], state: State, rows: Array | None = None
    ) -> list[str]:
        """`identify` for whole texts, or those of `rows`. One with no letters is undetermined."""
        batch = self.excerpts(texts, np.arange(len(texts)) if rows is None else rows)
        languages = list(self.identify(batch, state))
        if len(languages) != len(batch) or not all(isinstance(code, str) for code in languages):
            raise PluginError(
                f"identify() of {self.component_title} must return a string for each text."
            )
        return [
            language if has_letters else UNDETERMINED
            for language, has_letters in zip(languages, batch.tokens.has_letters, strict=True)
        ]

    def excerpts(self, texts: Sequence[str], rows: Array) -> Batch:
        """Of the texts `rows`, which must ascend."""
        texts = texts if isinstance(texts, TokenisedTexts) else TokenisedTexts(texts)
        whole = [texts[row] for row in rows.tolist()]
        found = [excerpt_spans(text, self.excerpt) for text in whole]
        if all(own == [0, len(text)] for text, own in zip(whole, found, strict=True)):
            return texts.batch(rows)
        width = max(map(len, found))
        spans = np.fromiter(
            chain.from_iterable(own + [0] * (width - len(own)) for own in found), int
        )
        spans = spans.reshape(len(rows), -1, 2)
        return Batch(Excerpts(whole, spans), tokens=texts.batch(rows, spans=spans).tokens)
