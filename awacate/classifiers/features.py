"""From counted terms to a learner's rows: the vocabulary, the selector and the weighting."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.components import hooks
from awacate.components.state import Fitted, saved_as
from awacate.errors import CorpusError
from awacate.matrices import Array, Matrix, Rows, join_columns
from awacate.matrices.checks import checked_sparse
from awacate.runtime.threads import in_parallel
from awacate.selectors.base import FeatureSelector
from awacate.text import Vocabulary
from awacate.text.term_index import IndexedCounts
from awacate.weightings.base import Weighting

from .counting import BatchPart


@saved_as("term features")
@attrs.frozen(eq=False)
class TermFeatures:
    scale: float
    vocabulary: Vocabulary
    weighting: Fitted[Weighting]
    unselected: Vocabulary | None
    """The terms that the selector removed. They are no features, but still count as evidence."""

    @property
    def width(self) -> int:
        return len(self.vocabulary)

    def values(self, part: BatchPart, name: str) -> Matrix:
        return _counts(self.vocabulary, name, part)

    def has_evidence(self, part: BatchPart, name: str, values: Matrix) -> Array:
        found = self.vocabulary.has_evidence(values)
        if self.unselected and not found.all():
            found |= self.unselected.has_evidence(_counts(self.unselected, name, part))
        return found

    def weigh(self, values: Matrix) -> Matrix:
        weighting, state = self.weighting.component, self.weighting.state
        return checked_sparse(weighting, "weigh", weighting.weigh(values, state), values.shape)


@saved_as("vector features")
@attrs.frozen(eq=False)
class VectorFeatures:
    scale: float
    width: int

    def values(self, part: BatchPart, name: str) -> Matrix:
        if vectors := part.batch.vectors.get(name):
            return csr_array(vectors.stored.read()[0][part.within])
        return csr_array((len(part.within), self.width), dtype=np.float32)

    def has_evidence(self, part: BatchPart, name: str, values: Matrix) -> Array:
        return np.asarray(part.batch.has_letters[part.within] & (np.diff(values.indptr) > 0))

    def weigh(self, values: Matrix) -> Matrix:
        return values


@saved_as("features")
@attrs.frozen(eq=False)
class Features:
    """The blocks of columns, by name. Languages share the blocks that have the same name."""

    blocks: dict[str, TermFeatures | VectorFeatures]

    @property
    def width(self) -> int:
        return sum(block.width for block in self.blocks.values())

    def transform(self, part: BatchPart) -> tuple[Matrix, Array]:
        """The rows of some documents, and whether each has any evidence."""
        values = {name: block.values(part, name) for name, block in self.blocks.items()}
        found = (block.has_evidence(part, n, values[n]) for n, block in self.blocks.items())
        evidence = next(found)
        while (
            np.count_nonzero(evidence) < len(evidence) and (more := next(found, None)) is not None
        ):
            evidence |= more
        return self.join(list(values.values())), evidence

    def join(self, values: Sequence[Matrix]) -> Matrix:
        blocks = self.blocks.values()
        weighted = [block.weigh(own) for block, own in zip(blocks, values, strict=True)]
        return join_columns(weighted, [block.scale for block in blocks])


def fit_features(
    parts: list[BatchPart],
    labels: Matrix,
    selector: FeatureSelector | None,
    weighting: Weighting,
    max_terms: int,
) -> tuple[Features, Rows]:
    """Learn from these documents alone. `labels` and the rows are in the order of `parts`.

    It lets go of the parts' counts as it uses them.
    """
    parts[:] = [
        attrs.evolve(p, batch=attrs.evolve(p.batch, terms=dict(p.batch.terms))) for p in parts
    ]
    first = {name: part.batch for part in reversed(parts) for name in part.batch.names}
    names = list(dict.fromkeys(name for part in parts for name in part.batch.names))
    of_terms = [name for name in names if name in first[name].terms]
    blocks: dict[str, TermFeatures | VectorFeatures] = {}
    columns = []
    with hooks.stage("Weighting terms", len(names)) as advance:
        learn = partial(_vocabulary, parts, max_terms)
        vocabularies = dict(zip(of_terms, in_parallel(learn, of_terms), strict=True))
        for name in names:
            if name in of_terms:
                scale, vocabulary = first[name].terms[name].scale, vocabularies.pop(name)
                rows = Rows(in_parallel(partial(_counts, vocabulary, name, last=True), parts))
                unselected = None
                if selector and len(vocabulary):
                    kept = selector.columns(rows, labels)
                    unselected = Vocabulary(np.delete(vocabulary.keys, kept))
                    rows, vocabulary = rows.only_columns(kept), Vocabulary(vocabulary.keys[kept])
                fitted = Fitted(weighting, weighting.fit(rows, labels))
                blocks[name] = TermFeatures(scale, vocabulary, fitted, unselected)
            else:
                vectors = first[name].vectors[name]
                blocks[name] = VectorFeatures(vectors.scale, vectors.width)
                rows = Rows(blocks[name].values(part, name) for part in parts)
            columns.append(rows)
            advance(1)
        features = Features(blocks)
        if not features.width:
            raise CorpusError(
                "the training texts gave no terms to learn from. Check that `text_field=` names "
                "the field with the text, and that no selector drops every term."
            )
        by_batch = zip(*(rows.drain() for rows in columns), strict=True)
        return features, Rows(in_parallel(features.join, by_batch))


def _vocabulary(parts: list[BatchPart], max_terms: int, name: str) -> Vocabulary:
    blocks = [(part.batch.terms[name], part.within) for part in parts if name in part.batch.terms]
    counts = [(cast(IndexedCounts, block.counts), within) for block, within in blocks]
    return counts[0][0].index.vocabulary(counts, max_terms, blocks[0][0].min_documents)


def _counts(vocabulary: Vocabulary, name: str, part: BatchPart, *, last: bool = False) -> Matrix:
    if block := (part.batch.terms.pop if last else part.batch.terms.get)(name, None):
        return block.matrix(vocabulary, part.within)
    return csr_array((len(part.within), len(vocabulary)), dtype=np.float32)
