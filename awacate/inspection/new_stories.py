"""Finds clusters of stories whose words have become far commoner than they were in training."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.corpus import Contents, Document
from awacate.matrices import Array, Matrix
from awacate.system.model.familiarity import openings
from awacate.system.model.word_rates import WordRates, stem_counts, stem_keys
from awacate.system.topics import Topics, clusters
from awacate.text import Folding, TokenisedTexts

_DOCUMENTS_OF_A_CLUSTER, _FEWEST_CLUSTERS, _MOST_CLUSTERS = 100, 8, 20
_CAUTION = 2.0
"""In standard errors."""
_WORDS_SHOWN, _WORDS_COUNTED = 8, 8


@attrs.frozen(eq=False)
class Cluster:
    rows: Array
    """Those with most of its words first, and then the most typical."""
    words: list[str]
    surplus: float
    """How many more of its documents have those words than training would explain, on average."""


def new_stories(
    documents: Sequence[Document], languages: Sequence[str], rates: WordRates
) -> list[Cluster]:
    """Every cluster, those with the largest surplus first."""
    size, texts = len(documents), TokenisedTexts(Contents(documents))
    count = min(_MOST_CLUSTERS, max(_FEWEST_CLUSTERS, size // _DOCUMENTS_OF_A_CLUSTER))
    cluster_of, closeness = clusters(Topics.of(documents, languages).vectors, count)
    batch = openings(texts, np.arange(size))
    counts = stem_counts(batch)
    shape, ratio = (size, len(counts.keys)), size / rates.sample
    having: Matrix = csr_array(
        (np.ones(len(counts.columns)), counts.columns, counts.offsets), shape
    )
    now, before = having.sum(axis=0), rates.at_most(counts.keys)
    surplus = now - ratio * before - _CAUTION * np.sqrt(ratio * (now + before))
    keys, every = stem_keys(batch).tolist(), batch.words(Folding())
    by_use = np.bincount(batch.tokens.numbers).argsort(kind="stable").tolist()
    spellings = {keys[number]: every[number] for number in by_use}  # The commonest stays.
    found = []
    for number in np.unique(cluster_of):
        rows = np.flatnonzero(cluster_of == number)
        inside = having[rows].sum(axis=0)
        own = np.clip(surplus, 0, inside) * inside / now.clip(1)
        best = np.argsort(-own, kind="stable")[:_WORDS_SHOWN]
        words = [spellings[key] for key in counts.keys[best[own[best] > 0]].tolist()]
        mean = float(own[best[:_WORDS_COUNTED]].sum() / _WORDS_COUNTED)
        order = np.lexsort((-closeness[rows], -having[rows][:, best].sum(axis=1)))
        found.append(Cluster(rows[order], words, mean))
    return sorted(found, key=lambda cluster: -cluster.surplus)
