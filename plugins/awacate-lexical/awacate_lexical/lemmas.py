"""Dictionary forms."""

import attrs
import simplemma

from awacate import State
from awacate.processors import Stems


@attrs.frozen
class Lemmas(Stems, name="lemmas"):
    """Drops function words, and gives the rest their dictionary form, by simplemma.

    Words stay as they are in a language that it has no dictionary for, such as Basque.
    """

    def stems(self, words: list[str], language: str, state: State) -> list[str]:
        language = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs"}.get(language, language)
        try:
            simplemma.is_known("a", language)
        except ValueError:
            return words
        return [word and simplemma.lemmatize(word, language) for word in words]
