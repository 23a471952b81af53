"""Stop words and Snowball stems."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any, ClassVar

import attrs
import Stemmer

from awacate.components.component import State
from awacate.components.options import WordList, option
from awacate.corpus import language_code
from awacate.errors import ConfigError, PluginError
from awacate.text import Batch
from awacate.text.keys import Keys, string_keys
from awacate.text.strings import Strings

from .base import Block, WordProcessor
from .probe_words import probe_words

# Codes that Snowball knows by another name. It takes the other ISO 639-1 codes as they are.
_SNOWBALL_NAMES = {"nn": "no", "arb": "ar", "arz": "ar", "ary": "ar"}


@attrs.frozen
class Stems(WordProcessor, name="stems"):
    """Drops function words and stems the rest, by the rules of the document's language.

    Words stay as they are in a language that Snowball has no stemmer for.
    """

    library: ClassVar[str] = "PyStemmer"
    """The package that `probe` tries."""

    language: str | None = option(None, "Treat every document as being in this language.")
    function_words: bool = option(True, "Drop the language's articles, pronouns and the like.")
    stop_words: WordList = option((), "More words to drop: a list, or a file of them.")

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if self.language is not None and not language_code(self.language):
            raise ConfigError(
                f"processor.language: {self.language!r} is no language. Write es or eu."
            )

    @property
    def uses_language(self) -> bool:
        return self.language is None

    def terms(self, word: str, language: str) -> Sequence[str]:
        """The word's stem. Stop words never come here."""
        return _stems([word], language)

    def fit(self, batches: Iterable[Batch]) -> State:
        own = self.language and language_code(self.language)
        languages = [own] if own else sorted({batch.language for batch in batches})
        return {
            # The model keeps the lists, so that it reads texts the same way if they ever change.
            "function_words": _function_words() if self.function_words else {},
            "probes": {language: self._digest(language) for language in languages},
            "library_version": version(self.library),
        }

    def prepare(self, state: State) -> State:
        for language, digest in state.get("probes", {}).items():  # Format 1 has none.
            if self._digest(language) != digest:
                then = state["library_version"]
                raise PluginError(
                    f"{self.component_title} was trained with {self.library} {then}, and the "
                    f"{self.library} {version(self.library)} here treats the language {language!r} "
                    f"differently. Install {self.library}=={then}, or train the model again."
                )
        return state

    def probe(self, language: str) -> Iterable[str]:
        """What `library` makes of fixed words. A model is refused if that changes."""
        stemmer = _stemmer(language)
        return stemmer.stemWords(probe_words()) if stemmer else ()

    def _digest(self, language: str) -> str:
        return hashlib.sha256("\n".join(self.probe(language)).encode()).hexdigest()[:16]

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        language = (self.language and language_code(self.language)) or batch.language
        folding = attrs.evolve(self.folding(language), language=language)
        # Stemmers need the accents, so they are folded afterwards.
        spelling = attrs.evolve(folding, fold_accents=False)
        listed = state["function_words"].get(_SNOWBALL_NAMES.get(language, language), "")
        dropped = set(spelling(" ".join([listed, *self.stop_words])).split())
        words = ["" if word in dropped else word for word in batch.words(spelling)]
        if not self.inherits(Stems, "terms"):
            terms = [[*map(folding, self.terms(word, language))] if word else () for word in words]
            return [self.word_block(batch, folding, self.keys_of(terms))]
        stems = folding("\n".join(["", *self.stems(words, language, state), ""]))
        keys = Keys.one_each(string_keys(Strings.from_lines(stems)))
        return [self.word_block(batch, folding, keys)]

    def stems(self, words: list[str], language: str, state: State) -> list[str]:
        """One stem for each word, all at once. A stop word comes as "", and must stay so."""
        return _stems(words, language)


def _stems(words: list[str], language: str) -> list[str]:
    stemmer = _stemmer(language)
    return stemmer.stemWords(words) if stemmer else words


def _stemmer(language: str) -> Any:
    try:
        # A stemmer is not thread-safe, and costs less than a microsecond to make.
        return Stemmer.Stemmer(_SNOWBALL_NAMES.get(language, language), 0)
    except (KeyError, UnicodeError):
        return None


@cache
def _function_words() -> dict[str, str]:
    lists = sorted(files(__package__).joinpath("function_words").iterdir(), key=str)
    return {file.name.removesuffix(".txt"): file.read_text("utf-8") for file in lists}
