"""Runs the processors over documents, and counts the terms of each batch."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import attrs
import numpy as np

from awacate.components import hooks
from awacate.components.state import Fitted, saved_as
from awacate.matrices import Array, Matrix
from awacate.matrices.spill_store import InMemory, SpillStore, Stored
from awacate.processors.base import Block, DocumentProcessor
from awacate.runtime.threads import in_parallel
from awacate.text import Batch, Terms, Vocabulary
from awacate.text.term_index import IndexedCounts, TermIndex
from awacate.text.terms import TermCounts

from .documents import Documents


@attrs.frozen(eq=False)
class CountedTerms:
    scale: float
    min_documents: int
    counts: TermCounts | IndexedCounts
    """They are indexed in training, where they are read many times."""

    def matrix(self, vocabulary: Vocabulary, rows: Array) -> Matrix:
        if isinstance(self.counts, IndexedCounts):
            return self.counts.matrix(vocabulary, rows)
        return vocabulary.matrix(self.counts, rows)


@attrs.frozen(eq=False)
class CountedVectors:
    scale: float
    width: int
    stored: Stored


@attrs.frozen(eq=False)
class CountedBatch:
    rows: Array
    """Its documents' numbers in the corpus."""
    has_letters: Array
    terms: dict[str, CountedTerms]
    vectors: dict[str, CountedVectors]
    names: list[str]
    """Of all those blocks, in order."""


@attrs.frozen(eq=False)
class BatchPart:
    """The documents of a counted batch that belong to one fold or language."""

    batch: CountedBatch
    within: Array
    """Their numbers in the batch."""
    places: Array
    """Their numbers in the fold or language."""


@saved_as("processors")
@attrs.frozen(eq=False)
class Processors:
    """They never see labels, so they are fitted once, for all folds and languages."""

    shared: Fitted[DocumentProcessor]
    by_language: dict[str, Fitted[DocumentProcessor]]

    @classmethod
    def fit(
        cls, shared: DocumentProcessor, own: Mapping[str, DocumentProcessor], documents: Documents
    ) -> "Processors":
        batches = documents.batch_rows(by_language=bool(own) or shared.uses_language)

        def fit(processor: DocumentProcessor, language: str | None) -> Fitted[DocumentProcessor]:
            its = [b for b in batches if (b[0] == language if language else b[0] not in own)]
            return Fitted(processor, processor.fit(_Batches(documents, its)))

        present = dict.fromkeys(language for language, _ in batches if language in own)
        return cls(fit(shared, None), {code: fit(own[code], code) for code in present})

    def batch_rows(self, documents: Documents) -> list[tuple[str, Array]]:
        by_language = bool(self.by_language) or self.shared.component.uses_language
        return documents.batch_rows(by_language=by_language)

    def blocks(self, batch: Batch) -> dict[str, Block]:
        processor = self.by_language.get(batch.language, self.shared)
        return {block.name: block for block in processor.component.blocks(batch, processor.state)}

    def counts(self, documents: Documents) -> list[BatchPart]:
        """The documents' counts. No text is counted twice, whichever of them are asked for."""
        parts = [BatchPart(b, *documents.find(b.rows)) for b in documents.once(self, self._count)]
        return [part for part in parts if len(part.within)]

    def _count(self, documents: Documents) -> list[CountedBatch]:
        def count(task: tuple[str, Array]) -> CountedBatch:
            batch = documents.batch(*task)
            return count_batch(batch, task[1], self.blocks(batch), compact=documents.in_training)

        batches = self.batch_rows(documents)
        counted = in_parallel(count, batches)
        return _indexed(counted, len(batches)) if documents.in_training else list(counted)


def count_batch(
    batch: Batch, rows: Array, blocks: dict[str, Block], *, compact: bool = False
) -> CountedBatch:
    terms, vectors = {}, {}
    for name, block in blocks.items():
        if isinstance(block, Terms):
            counts = block.count(batch.tokens)
            counts = counts.compacted() if compact else counts
            terms[name] = CountedTerms(float(block.scale), block.min_documents, counts)
        else:
            values = np.asarray(block.values, np.float32)
            vectors[name] = CountedVectors(float(block.scale), values.shape[1], InMemory([values]))
    return CountedBatch(rows, batch.tokens.has_letters, terms, vectors, list(blocks))


def _indexed(batches: Iterator[CountedBatch], total: int) -> list[CountedBatch]:
    """Index the batches as they come, and keep them where the memory budget allows."""
    store, indexes, kept = SpillStore(), defaultdict[str, TermIndex](TermIndex), []
    with hooks.stage("Counting terms", total) as advance:
        for batch in batches:
            for name, terms in batch.terms.items():
                assert isinstance(terms.counts, TermCounts)
                batch.terms[name] = attrs.evolve(
                    terms, counts=indexes[name].add(terms.counts, store)
                )
            for name, vectors in batch.vectors.items():
                batch.vectors[name] = attrs.evolve(
                    vectors, stored=store.keep(*vectors.stored.read())
                )
            kept.append(batch)
            advance(1)
    for index in indexes.values():
        index.close(store)
    return kept


@attrs.frozen(eq=False)
class _Batches:
    """Batches that can be read more than once."""

    _documents: Documents
    _rows: list[tuple[str, Array]]

    def __iter__(self) -> Iterator[Batch]:
        return (self._documents.batch(*own) for own in self._rows)
