"""From texts to weighted rows: processor, vocabulary, selector and weighting."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.components import hooks
from awacate.components.component import State
from awacate.corpus import UNDETERMINED
from awacate.errors import CorpusError
from awacate.matrices import Array, Matrix, Rows, join_columns
from awacate.matrices.checks import checked_sparse
from awacate.matrices.spill_store import SpillStore
from awacate.processors.base import Block, DocumentProcessor
from awacate.runtime.memory import release
from awacate.runtime.threads import in_parallel
from awacate.text import Batch, Tally, Terms, Vectors, Vocabulary
from awacate.text.batch import batch_slices, lengths_of
from awacate.text.terms import Counts

from .config.settings import Stages

_SHARED = ""
"""Stands for every language that has no processor of its own."""


@attrs.frozen(eq=False)
class Batches:
    """Texts in batches of one language each. Every reading tokenises anew, to keep memory low."""

    texts: Sequence[str]
    groups: list[tuple[str, list[int]]]
    """Each batch's language, and its texts' numbers."""

    def batch(self, group: tuple[str, list[int]]) -> Batch:
        language, numbers = group
        return Batch([self.texts[number] for number in numbers], language)

    def __iter__(self) -> Iterator[Batch]:
        return map(self.batch, self.groups)


@attrs.frozen(eq=False)
class Features:
    """Makes the rows of one classifier. Blocks of the same name share their vocabulary."""

    stages: Stages
    own_processors: Mapping[str, DocumentProcessor]
    """The languages that have one."""
    language_blind: bool

    def batches(self, texts: Sequence[str], languages: Sequence[str]) -> Batches:
        numbers: dict[str, list[int]] = defaultdict(list)
        if self.language_blind or not (self.own_processors or self.stages.processor.uses_language):
            numbers[UNDETERMINED] = list(range(len(texts)))
        else:
            for number, language in enumerate(languages):
                numbers[language].append(number)
        lengths = lengths_of(texts)
        groups = [
            (language, own[span])
            for language, own in numbers.items()
            for span in batch_slices([lengths[number] for number in own])
        ]
        return Batches(texts, groups)

    def fit(self, batches: Batches, labels: Matrix, max_terms: int) -> tuple[State, Rows]:
        """Learn the features. `labels` and the rows returned are in the order of the batches."""
        state: State = {"processors": self._fit_processors(batches), "blocks": {}}
        counted, tallies = self._count_all(batches, state, max_terms)
        release()
        sizes = [len(numbers) for _, numbers in batches.groups]
        columns = []
        with hooks.stage("Weighting terms", len(counted)) as advance:
            for name, block in state["blocks"].items():
                parts = _drained(counted[name], sizes)
                if name in tallies:
                    columns.append(self._fit_terms(block, tallies.pop(name), parts, labels))
                else:
                    columns.append(Rows(_dense_part(block, *part) for part in parts))
                advance(1)
            if not any(rows.shape[1] for rows in columns):
                raise CorpusError(
                    "the training texts gave no terms to learn from. Check that the right field "
                    "holds the text (--text-field), and that no selector drops every term."
                )
            release()
            by_batch = zip(*(rows.drain() for rows in columns), strict=True)
            return state, Rows(in_parallel(partial(self._joined, state), by_batch))

    def transform(self, batch: Batch, state: State) -> tuple[Matrix, Array]:
        """The batch's rows, and whether each text has any evidence."""
        found, size = self.process(batch, state), len(batch.texts)
        parts, evidence = [], np.zeros(size, bool)
        for name, block in state["blocks"].items():
            given = found.get(name)
            if "vocabulary" in block:
                counts = given.count(batch.tokens) if isinstance(given, Terms) else None
                parts.append(_counts_part(block["vocabulary"], counts, size))
                evidence |= block["vocabulary"].has_evidence(parts[-1])
                if counts and "dropped" in block and not evidence.all():
                    evidence |= block["dropped"].has_evidence(block["dropped"].matrix(counts))
            else:
                parts.append(_dense_part(block, given, size))
                evidence |= batch.tokens.has_letters & (np.diff(parts[-1].indptr) > 0)
        return self._joined(state, parts), evidence

    def process(self, batch: Batch, state: State) -> dict[str, Block]:
        owner = batch.language if batch.language in state["processors"] else _SHARED
        processor = self.own_processors.get(owner, self.stages.processor)
        return {block.name: block for block in processor.blocks(batch, state["processors"][owner])}

    def _fit_processors(self, batches: Batches) -> State:
        groups: dict[str, list[tuple[str, list[int]]]] = defaultdict(list, {_SHARED: []})
        for group in batches.groups:
            groups[group[0] if group[0] in self.own_processors else _SHARED].append(group)
        return {
            owner: self.own_processors.get(owner, self.stages.processor).fit(
                Batches(batches.texts, own)
            )
            for owner, own in groups.items()
        }

    def _count_all(
        self, batches: Batches, state: State, max_terms: int
    ) -> tuple[dict[str, dict[int, Any]], dict[str, Tally]]:
        """Each block's counts or vectors by batch, and its tally. Notes the blocks in `state`."""

        def count(group: tuple[str, list[int]]) -> list[tuple[Block, Any, Any]]:
            """Each block without its keys, what brings its counts back, and what to tally."""
            batch = batches.batch(group)
            found: list[tuple[Block, Any, Any]] = []
            for block in self.process(batch, state).values():
                if isinstance(block, Terms):
                    counts = block.count(batch.tokens)
                    bare = Terms(block.name, min_documents=block.min_documents, scale=block.scale)
                    found.append((bare, counts.shelved(store), (counts.keys, counts.documents())))
                else:
                    found.append((block, block, None))
            return found

        store = SpillStore()
        counted: dict[str, dict[int, Any]] = defaultdict(dict)
        tallies: dict[str, Tally] = {}
        with hooks.stage("Counting terms", len(batches.groups)) as advance:
            for number, found in enumerate(in_parallel(count, batches.groups)):
                for block, kept, tallied in found:
                    noted = state["blocks"].setdefault(block.name, {"scale": float(block.scale)})
                    counted[block.name][number] = kept
                    if isinstance(block, Vectors):
                        noted["width"] = np.shape(block.values)[1]
                    else:
                        if block.name not in tallies:
                            tallies[block.name] = Tally(max_terms, block.min_documents)
                        tallies[block.name].add(*tallied)
                advance(1)
        return counted, tallies

    def _fit_terms(
        self, block: State, tally: Tally, parts: Iterator[tuple[Any, int]], labels: Matrix
    ) -> Rows:
        """Fill in a block's vocabulary and weighting. Returns its counts."""
        vocabulary = tally.vocabulary()
        del tally
        rows = Rows(
            in_parallel(
                lambda part: _counts_part(vocabulary, part[0] and part[0](), part[1]), parts
            )
        )
        if self.stages.selector and len(vocabulary):
            kept = self.stages.selector.columns(rows, labels)
            # A text that has only these is still no gibberish.
            block["dropped"] = Vocabulary(np.delete(vocabulary.keys, kept))
            rows, vocabulary = rows.only_columns(kept), Vocabulary(vocabulary.keys[kept])
        weighting = self.stages.weighting.for_input(self.stages.learner.takes)
        block.update(vocabulary=vocabulary, weighting=weighting.fit(rows, labels))
        return rows

    def _joined(self, state: State, parts: Sequence[Matrix]) -> Matrix:
        weighting = self.stages.weighting.for_input(self.stages.learner.takes)
        blocks = state["blocks"].values()
        weighted = [
            checked_sparse(
                weighting, "weigh", weighting.weigh(part, block["weighting"]), part.shape
            )
            if "vocabulary" in block
            else part
            for block, part in zip(blocks, parts, strict=True)
        ]
        return join_columns(weighted, [block["scale"] for block in blocks])


def _drained(by_batch: dict[int, Any], sizes: list[int]) -> Iterator[tuple[Any, int]]:
    """What each batch gave for a block, if anything, with the batch's size."""
    return ((by_batch.pop(number, None), size) for number, size in enumerate(sizes))


def _counts_part(vocabulary: Vocabulary, counts: Counts | None, size: int) -> Matrix:
    if counts is None:
        return csr_array((size, len(vocabulary)), dtype=np.float32)
    return vocabulary.matrix(counts)


def _dense_part(block: State, vectors: Any, size: int) -> Matrix:
    if vectors is None:
        return csr_array((size, block["width"]), dtype=np.float32)
    return csr_array(np.asarray(vectors.values, np.float32))
