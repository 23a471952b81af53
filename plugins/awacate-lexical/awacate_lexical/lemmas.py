"""Dictionary forms."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import ClassVar

import attrs
import simplemma
from simplemma.strategies import DefaultDictionaryFactory

from awacate import State
from awacate.processors import Stems
from awacate.processors.probe_words import probe_words


@attrs.frozen
class Lemmas(Stems, name="lemmas"):
    """Drops function words, and gives the rest their dictionary form, by simplemma.

    Words stay as they are in a language that it has no dictionary for, such as Basque.
    """

    library: ClassVar[str] = "simplemma"

    def prepare(self, state: State) -> State:
        # Dictionaries are slow to load, and a release always has the same ones.
        same = state.get("library_version") == version(self.library)
        return state if same else super().prepare(state)

    def probe(self, language: str) -> Iterable[str]:
        """A sample of the dictionary's own words, and made-up ones for the rules."""
        if not (code := _code(language)):
            return ()
        known = sorted(DefaultDictionaryFactory().get_dictionary(code))
        words = known[:: 1 + len(known) // 5000] + probe_words()[::40]
        return [str(len(known)), *(simplemma.lemmatize(word, code) for word in words)]

    def stems(self, words: list[str], language: str, state: State) -> list[str]:
        code = _code(language)
        return [word and simplemma.lemmatize(word, code) for word in words] if code else words


def _code(language: str) -> str | None:
    """simplemma's name for a language, if it has a dictionary."""
    code = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs"}.get(language, language)
    try:
        simplemma.is_known("a", code)
    except ValueError:
        return None
    return code
