"""Character n-grams."""

from collections.abc import Iterable, Sequence

import attrs

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.text import Batch, Folding, Terms
from awacate.text.keys import Keys, ngram_keys, running_ngram_keys

from .base import Block, WordProcessor, cluster_runs


@attrs.frozen
class CharNgrams(WordProcessor, name="char-ngrams"):
    """Each run of characters is a term, with a blank before and after each word.

    Within words, a word too short for an n-gram stays whole. Scripts without spaces give runs of
    their clusters instead, each one shorter, as a cluster says more than a letter. With sizes from
    3 or less, those include single clusters.
    """

    sizes: tuple[int, int] = option(
        (3, 5), "The fewest and the most characters.", minimum=1, maximum=12, ascending=True
    )
    across_words: bool = option(False, "Let n-grams run on into the next word.")
    min_documents: int = option(1, "Learn only n-grams found in this many documents.", minimum=1)

    def fit(self, batches: Iterable[Batch]) -> State:
        return {"sizes": self.sizes}  # A model of format 1 may have learnt with wider ones.

    def terms(self, word: str, language: str) -> Sequence[str]:
        """The word's n-grams."""
        padded, (shortest, longest) = f" {word} ", self.sizes
        sizes = range(min(shortest, len(padded)), longest + 1)
        ngrams = (padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1))
        return [ngram for ngram in ngrams if ngram != " "]

    @shortcut("terms")
    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        folding = self.folding(batch.language)
        words, (shortest, longest) = batch.strings(folding), state["sizes"]
        if self.across_words:
            running = running_ngram_keys(words, batch.tokens, shortest, longest)
            return [Terms("char-ngrams", None, running, self.min_documents)]
        return [self._block(batch, folding, ngram_keys(words, shortest, longest), state["sizes"])]

    def word_block(self, batch: Batch, folding: Folding, keys: Keys) -> Terms:
        return self._block(batch, folding, keys, self.sizes)

    def _block(self, batch: Batch, folding: Folding, keys: Keys, sizes: tuple[int, int]) -> Terms:
        of_tokens = cluster_runs(batch, folding, sizes[0] - 1 if sizes[0] > 3 else 1, sizes[1] - 1)
        return Terms("char-ngrams", keys, of_tokens, self.min_documents)
