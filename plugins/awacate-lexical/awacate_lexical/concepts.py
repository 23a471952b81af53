"""WordNet's sets of synonyms."""

from collections.abc import Iterable
from pathlib import Path

import attrs

import awacate
from awacate import Batch, State

from .lemmas import Lemmas

_DEBIAN_FOLDER = Path("/usr/share/wordnet")
_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")


@attrs.frozen
class Concepts(Lemmas, name="concepts"):
    """Gives each English lemma its commonest WordNet sense, so that synonyms are one term.

    Other words, and other languages, keep their lemmas. Only training needs WordNet.
    """

    wordnet: Path | None = awacate.option(
        None, "The folder with WordNet's index.noun, if not that of Debian's wordnet-base."
    )

    def fit(self, batches: Iterable[Batch]) -> State:
        return super().fit(batches) | {"senses": _read_senses(self.wordnet or _DEBIAN_FOLDER)}

    def prepare(self, state: State) -> State:
        fields = state["senses"].split()
        return super().prepare(state) | {
            "senses": dict(zip(fields[::2], fields[1::2], strict=True))
        }

    def stems(self, words: list[str], language: str, state: State) -> list[str]:
        lemmas = super().stems(words, language, state)
        senses = state["senses"] if language == "en" else {}
        return [senses.get(lemma.lower(), lemma) for lemma in lemmas]


def _read_senses(folder: Path) -> str:
    """Lemmas and their synsets, in turn. Of a lemma's parts of speech, the best attested wins."""
    best: dict[str, tuple[int, str]] = {}
    for index in (folder / f"index.{part}" for part in _PARTS_OF_SPEECH):
        try:
            for line in index.read_text("utf-8").splitlines():
                # lemma, pos, synset_cnt, ..., tagsense_cnt, then the synsets from the commonest.
                if not line.startswith(" ") and (fields := line.split())[0].isalnum():
                    attested, first = fields[-int(fields[2]) - 1 :][:2]
                    if int(attested) > best.get(fields[0], (-1,))[0]:
                        best[fields[0]] = int(attested), f"{fields[1]}#{_letters(first)}"
        except (OSError, ValueError, IndexError) as error:
            raise awacate.ConfigError(
                f"cannot read WordNet's {index} ({error}). Install Debian's wordnet-base, or set "
                "processor.wordnet to WordNet's dict folder."
            ) from None
    return " ".join(f"{lemma} {synset}" for lemma, (_, synset) in best.items())


def _letters(offset: str) -> str:
    """Spelt with no digits, so that `drop_digits` leaves a concept whole."""
    return offset.translate(str.maketrans("0123456789", "abcdefghij"))
