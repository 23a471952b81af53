"""Stems for any language, with no rules (Mayfield and McNamee, 2003)."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import attrs
import numpy as np

from awacate.components.component import State
from awacate.components.options import option
from awacate.runtime.threads import in_parallel
from awacate.text import Batch, Tally, Terms
from awacate.text.keys import NO_KEY, Keys, ngram_keys
from awacate.text.terms import TermCounts

from .base import Block, WordProcessor

_MOST_NGRAMS = 1 << 22
_UNSEEN = np.iinfo(np.int32).max


@attrs.frozen
class NeutralStems(WordProcessor, name="neutral-stems"):
    """Each word becomes its padded n-gram with the highest IDF, as affixes are the common ones.

    The first wins a tie. N-grams that training never met are passed over. A short word stays whole.
    """

    calls_terms: ClassVar[bool] = False

    size: int = option(6, "The characters in an n-gram.", minimum=2, maximum=12)

    def fit(self, batches: Iterable[Batch]) -> State:
        def count(batch: Batch) -> TermCounts:
            return Terms("n-grams", self._ngrams(batch)).count(batch.tokens)

        tally = Tally(_MOST_NGRAMS)
        for counts in in_parallel(count, batches):
            tally.add(counts.keys, counts.documents())
        ngrams = tally.vocabulary()
        return {"ngrams": ngrams, "documents": tally.documents(ngrams)}

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        ngrams = self._ngrams(batch)
        places = state["ngrams"].columns(ngrams.keys)
        documents = np.full(len(places), _UNSEEN, np.int64)
        documents[places >= 0] = state["documents"][places[places >= 0]]
        has_any = np.diff(ngrams.offsets) > 0
        ranked = documents << 32 | np.arange(len(documents))
        stems = np.full(len(has_any), NO_KEY)
        rarest = np.minimum.reduceat(ranked, ngrams.offsets[:-1][has_any])
        stems[has_any] = ngrams.keys[rarest & 0xFFFFFFFF]
        return [self.word_block(batch, self.folding(batch.language), Keys.one_each(stems))]

    def _ngrams(self, batch: Batch) -> Keys:
        return ngram_keys(batch.strings(self.folding(batch.language)), self.size, self.size)
