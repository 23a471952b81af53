"""The interface of language identifiers."""

from abc import abstractmethod
from collections.abc import Sequence

import attrs
from numpy.random import Generator

from awacate.components.component import Component, State
from awacate.components.options import option
from awacate.corpus import UNDETERMINED
from awacate.errors import PluginError
from awacate.text import Batch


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

    def languages_of(self, texts: Sequence[str], state: State) -> list[str]:
        """`identify` for whole texts. One with no letters is undetermined."""
        batch = Batch([self.excerpt_of(text) for text in texts])
        languages = list(self.identify(batch, state))
        if len(languages) != len(texts) or not all(isinstance(code, str) for code in languages):
            raise PluginError(f"identify() of {self.title} must return a string for each text.")
        return [
            language if has_letters else UNDETERMINED
            for language, has_letters in zip(languages, batch.tokens.has_letters, strict=True)
        ]

    def excerpt_of(self, text: str) -> str:
        """Four stretches spread over a long text, so that no header, table or quote decides."""
        if len(text) <= self.excerpt:
            return text
        length, step = self.excerpt // 4, len(text) // 4
        # Starting after a space keeps half words, and the ends of URLs, out.
        starts = [max(at, text.find(" ", at, at + length)) for at in (step, 2 * step, 3 * step)]
        return " ".join([text[start : start + length] for start in (0, *starts)])
