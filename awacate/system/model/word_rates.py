"""How common each word was in training, to tell later what is new. It holds only hashes."""

from collections import Counter
from collections.abc import Hashable, Sequence

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.components.state import saved_as
from awacate.matrices import Array, Matrix
from awacate.text import Batch, Folding, Terms, TokenisedTexts, Vocabulary
from awacate.text.keys import Keys, string_keys
from awacate.text.strings import Strings
from awacate.text.vocabulary import commonest

from .familiarity import openings

_MOST_DOCUMENTS, _MOST_WORDS, _FEWEST_DOCUMENTS = 8000, 30_000, 3
FEWEST_OF_A_SAMPLE = 300
"""Fewer leave out too many subjects by chance, which would then seem new."""
_MOST_STRATA, _FEWEST_OF_A_STRATUM = 100, 5
_STEM = 6
"""Words that start with the same so many letters count as one, which suits any language."""


@attrs.frozen(eq=False)
class Occurrences:
    keys: Array
    matrix: Matrix
    """Texts by those words: 1 where the text's opening has the word."""

    @classmethod
    def of(cls, batch: Batch) -> "Occurrences":
        counts = Terms("stems", Keys.one_each(stem_keys(batch))).count(batch.tokens)
        entries = np.ones(len(counts.columns), np.uint16), counts.columns, counts.offsets
        return cls(counts.keys, csr_array(entries, (len(counts.offsets) - 1, len(counts.keys))))

    @classmethod
    def in_sample(cls, texts: TokenisedTexts, rows: Array) -> "Occurrences":
        """In the first of the `rows`, which must be a fair sample."""
        return cls.of(openings(texts, rows[:_MOST_DOCUMENTS]))


@saved_as("word rates")
@attrs.frozen(eq=False)
class WordRates:
    """By stratum: the documents of one label in one language."""

    words: Vocabulary
    documents: Matrix
    """Strata by words: how many texts have the word in their opening."""
    sizes: Array
    """Of the strata."""

    @classmethod
    def of(cls, found: Occurrences, labels: Matrix, languages: Sequence[str]) -> "WordRates | None":
        """The `labels` and `languages` start with those of the sample."""
        size = found.matrix.shape[0]
        if size < FEWEST_OF_A_SAMPLE:
            return None
        # Of several labels, the rarest says most about the words.
        rarest = (labels[:size] * np.arange(1, labels.shape[1] + 1)).max(axis=1).toarray()
        strata = _strata(rarest.tolist(), languages[:size])
        rows = np.flatnonzero(strata >= 0)
        sizes, ones = np.bincount(strata[rows]), np.ones(len(rows), np.uint16)
        counts = csr_array((ones, (strata[rows], rows)), (len(sizes), size)) @ found.matrix
        kept = commonest(counts.sum(axis=0), _FEWEST_DOCUMENTS, _MOST_WORDS)
        own = counts[:, kept]
        entries = own.data, own.indices.astype(np.int32), own.indptr.astype(np.int32)
        return cls(Vocabulary(found.keys[kept]), csr_array(entries, own.shape), sizes)

    def counts(self, keys: Array) -> Array:
        """The documents that had each word. One that was not kept gets half the most it can."""
        totals = self.documents.sum(axis=0)
        fewest = totals.min() if len(totals) == _MOST_WORDS else _FEWEST_DOCUMENTS
        return np.asarray(np.append(totals, (fewest - 1) / 2)[self.words.columns(keys)], float)

    def nearest_mix(self, keys: Array, rates: Array, weights: Array) -> tuple[Array, float]:
        """The words' rates in the mix of strata that is most like `rates`, by least squares.

        Also how many training documents that mix rests on, in effect.
        """
        from scipy.optimize import nnls

        columns, sizes = self.words.columns(keys), self.sizes
        known = np.flatnonzero(columns >= 0)
        own, weights = self.documents[:, columns[known]].toarray() / sizes[:, None], weights[known]
        gram = (own * weights) @ own.T
        # Sampling noise lengthens a small stratum's rates, which would count against it.
        gram[np.diag_indices_from(gram)] -= (own * (1 - own)) @ weights / (sizes - 1)
        squares, axes = np.linalg.eigh(gram)
        roots = np.sqrt(squares.clip(max(1e-3 * squares.max(), 1e-9)))
        shares = nnls((axes * roots).T, axes.T @ (own @ (weights * rates[known])) / roots)[0]
        expected = self.counts(keys) / sizes.sum()
        if not shares.any():  # No word is shared.
            return expected, float(sizes.sum())
        expected[known] = shares @ own
        return expected, float(shares.sum() ** 2 / (shares**2 / sizes).sum())


def stem_keys(batch: Batch) -> Array:
    words = batch.strings(Folding())
    stems = Strings(words.characters, words.starts, np.minimum(words.ends, words.starts + _STEM))
    return np.asarray(string_keys(stems) * batch.tokens.word_has_letters)


def _strata(labels: Sequence[int], languages: Sequence[str]) -> Array:
    """Each document's number, or -1. Small strata are pooled by language, and then together."""
    found, count = np.full(len(labels), -1), 0
    levels: list[Sequence[Hashable]] = [[*zip(labels, languages, strict=True)], languages]
    for kinds in *levels, [None] * len(labels):
        rows = np.flatnonzero(found < 0).tolist()
        sizes = Counter(kinds[row] for row in rows).most_common(_MOST_STRATA)
        large = [kind for kind, size in sizes if size >= _FEWEST_OF_A_STRATUM]
        numbers = {kind: number for number, kind in enumerate(large, count)}
        found[rows] = [numbers.get(kinds[row], -1) for row in rows]
        count += len(large)
    return found
