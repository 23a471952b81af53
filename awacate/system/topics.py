"""Places texts by what they are about, with no labels: latent semantic analysis."""

from collections.abc import Sequence
from functools import partial

import attrs
import numpy as np
from numpy.random import default_rng
from scipy.sparse import csr_array

from awacate.classifiers.counting import Processors
from awacate.classifiers.documents import Documents, numbers_by
from awacate.classifiers.features import fit_features
from awacate.components import hooks
from awacate.corpus import Document
from awacate.matrices import Array, Matrix, join_columns, to_unit_length, with_values
from awacate.matrices.strongest import strongest
from awacate.processors import CharNgrams, Words
from awacate.runtime.memory import budget
from awacate.runtime.threads import in_parallel
from awacate.weightings import TfIdf

MOST_DOCUMENTS = 20_000
"""Callers give a sample of no more."""
_OPENING = 2500
"""The characters of a text that are read."""
_PROCESSORS = Words(), CharNgrams(sizes=(4, 5))
_MOST_TERMS, _TERMS_OF_A_TEXT, _FEWEST_DOCUMENTS = 100_000, 300, 3
_FEWEST_OF_A_LANGUAGE = 30
_DIMENSIONS, _ROUNDS = 200, 2
_CLUSTERING_ROUNDS = 15


@attrs.frozen(eq=False)
class Topics:
    terms: Matrix
    """TF-IDF, at unit length."""
    vectors: Array
    """Documents by dimensions, at unit length."""

    @classmethod
    def of(cls, documents: Sequence[Document], languages: Sequence[str], seed: int = 0) -> "Topics":
        """What sets a language apart is taken out, so that a subject is alike in all of them."""
        texts = [Document(document.content[:_OPENING]) for document in documents]
        budget().require(
            60 * sum(one.length for one in texts), "finding topics", "give fewer texts"
        )
        by_language = numbers_by(languages).values()
        large = [rows for rows in by_language if len(rows) >= _FEWEST_OF_A_LANGUAGE]
        with hooks.stage("Finding topics"), hooks.quietly():
            given = Documents.of(texts, in_training=True)
            given.texts.keep_tokens()
            blocks = list(in_parallel(partial(_weighted, given, large), _PROCESSORS))
            terms = join_columns(blocks, [len(blocks) ** -0.5] * len(blocks))
            vectors = unit(_projected(terms, seed))
        means = np.tile(vectors.mean(axis=0), (len(vectors), 1))
        for rows in large:
            means[rows] = vectors[rows].mean(axis=0)
        return cls(terms, unit(vectors - means))


def clusters(vectors: Array, count: int, seed: int = 0) -> tuple[Array, Array]:
    """Each row's cluster, and its cosine to that one's centre, by spherical k-means."""
    rng, rows = default_rng(seed), np.arange(len(vectors))
    centres, nearest = np.empty((count, vectors.shape[1]), vectors.dtype), np.full(len(rows), -1.0)
    for number in range(count):  # As in k-means++, each starts far from the earlier ones.
        odds = np.cumsum((1 - nearest).clip(1e-9) ** 2)
        centres[number] = vectors[odds.searchsorted(rng.random() * odds[-1])]
        nearest = np.maximum(nearest, vectors @ centres[number])
    for _ in range(_CLUSTERING_ROUNDS):
        found = (cosines := vectors @ centres.T).argmax(axis=1)
        members = csr_array((np.ones(len(rows), vectors.dtype), (found, rows)), (count, len(rows)))
        centres = unit(members @ vectors)
    return found, cosines[rows, found]


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6))


def _weighted(
    documents: Documents, languages: list[Array], processor: Words | CharNgrams
) -> Matrix:
    """With each language's own document frequencies, so that its common words count for nothing."""
    processors = Processors.fit(processor, {}, documents)
    parts, nothing = processors.counts(documents), csr_array((len(documents), 1), dtype=bool)
    _, rows = fit_features(parts, nothing, None, TfIdf(idf="none", norm="none"), _MOST_TERMS)
    X = rows.stacked(canonical=False)
    everywhere = np.bincount(X.indices, minlength=X.shape[1])

    def idf(with_term: Array, size: int) -> Array:
        found = np.log(size / with_term.clip(1)) * (with_term >= _FEWEST_DOCUMENTS)
        return np.asarray(found, np.float32)

    factors, language_of = idf(everywhere, X.shape[0])[X.indices], np.full(X.shape[0], -1, np.int16)
    for number, own in enumerate(languages):
        language_of[own] = number
    of_entries = np.repeat(language_of, np.diff(X.indptr))
    for number, own in enumerate(languages):
        columns = X.indices[entries := of_entries == number]
        factors[entries] = idf(np.bincount(columns, minlength=X.shape[1]), len(own))[columns]
    return to_unit_length(strongest(with_values(X, X.data * factors), _TERMS_OF_A_TEXT))


def _projected(X: Matrix, seed: int) -> Array:
    """The rows in the largest singular directions, by subspace iteration."""
    by_term, width = csr_array(X.T), min(_DIMENSIONS, X.shape[0])

    def through_terms(basis: Array) -> Array:
        parts = np.array_split(basis, max(1, width // 50), axis=1)
        return np.hstack(list(in_parallel(lambda part: X @ (by_term @ part), parts)))

    basis = default_rng(seed).standard_normal((X.shape[0], width), np.float32)
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(through_terms(basis))[0]
    squares, turn = np.linalg.eigh(basis.T @ through_terms(basis))
    return np.asarray(basis @ turn * np.sqrt(squares.clip(0)))
