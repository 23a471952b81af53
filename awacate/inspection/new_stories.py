"""Finds the topics whose words have become commoner than any mix of the labels explains.

It is a scan statistic: a two-sample test of word rates for each of many neighbourhoods.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from awacate.corpus import Contents, Document
from awacate.matrices import Array
from awacate.system.model.familiarity import openings
from awacate.system.model.word_rates import Occurrences, WordRates, stem_keys
from awacate.system.topics import Topics, unit
from awacate.text import Batch, Folding, TokenisedTexts

_NEIGHBOURHOODS, _SHARE_OF_EACH, _ROUNDS = 60, 0.08, 3
_SMOOTHING = 0.001
"""A word weighs the inverse of its rate plus this."""
_FEWEST_EXPECTED, _MEDIAN_CHI_SQUARE = 5, 0.455
_WEIGHT_OF_DOUBT, _THRESHOLD = 4.0, 3.4
_SMALLEST_SHARE = 0.03
_WORDS_SHOWN, _MOST_SHOWN, _SAME_STORIES = 8, 3, 0.2


@attrs.frozen(eq=False)
class Cluster:
    rows: Array
    """Those with most of its words first."""
    words: list[str]
    share: float
    """Of all the documents: about how many more have its words than training explains."""


@attrs.frozen(eq=False)
class _Scan:
    """Each array has a row for each neighbourhood."""

    z: Array
    """Of the surplus of its words, discounted by how far words at large have drifted."""
    share: Array
    doubt: Array
    """The correlation of having its words with scoring low."""
    closeness: Array
    """For each document, how much it has of those words."""
    surplus: Array
    """For each word, its part in `z`."""


def new_stories(
    documents: Sequence[Document], languages: Sequence[str], doubts: Array, rates: WordRates
) -> list[Cluster]:
    """Those that matter, the plainest first. The documents must be in random order.

    A document's doubt is the share of comparable held-out ones that scored more. News always has
    new words, so they count for more where they go with doubt, and not at all against it.
    """
    batch = openings(TokenisedTexts(Contents(documents)), np.arange(len(documents)))
    found = Occurrences.of(batch)
    shared = np.flatnonzero(found.matrix.sum(axis=0) > 1)
    if not len(shared):
        return []
    found = Occurrences(found.keys[shared], found.matrix[:, shared].astype(float))
    members = _neighbourhoods(Topics.of(documents, languages).vectors, doubts)
    scan = _scan(found, languages, members, doubts, rates)
    strength = scan.z + _WEIGHT_OF_DOUBT * scan.doubt
    matters = (strength >= _THRESHOLD) & (scan.doubt >= 0) & (scan.share >= _SMALLEST_SHARE)
    clusters, taken = list[Cluster](), list[int]()
    for number in sorted(np.flatnonzero(matters).tolist(), key=lambda n: -strength[n]):
        closeness, surplus = scan.closeness[number], scan.surplus[number]
        likeness = [np.corrcoef(closeness, scan.closeness[other])[0, 1] for other in taken]
        if len(taken) == _MOST_SHOWN or max(likeness, default=0) > _SAME_STORIES:
            continue
        taken.append(number)
        best = np.argsort(-surplus, kind="stable")[:_WORDS_SHOWN]
        words = _spellings(batch, found.keys[best[surplus[best] > 0]])
        rows = np.flatnonzero(members[number])
        order = np.lexsort((-closeness[rows], -found.matrix[rows][:, best].sum(axis=1)))
        clusters.append(Cluster(rows[order], words, min(float(scan.share[number]), 1.0)))
    return clusters


def _neighbourhoods(vectors: Array, doubts: Array) -> Array:
    """Boolean, by documents. They start around the first ones, and mean-shift towards doubt."""
    centres = vectors[:_NEIGHBOURHOODS]
    for _ in range(_ROUNDS):
        cosines = centres @ vectors.T
        members = cosines >= np.quantile(cosines, 1 - _SHARE_OF_EACH, axis=1, keepdims=True)
        centres = unit((members * doubts) @ vectors)
    return np.asarray(members)


def _scan(
    found: Occurrences, languages: Sequence[str], members: Array, doubts: Array, rates: WordRates
) -> _Scan:
    X, size = found.matrix, len(doubts)
    now = X.sum(axis=0) / size
    pooled = (size * now + rates.counts(found.keys)) / (size + rates.sizes.sum())
    weights = 1 / (pooled + _SMOOTHING)
    expected, sample = rates.nearest_mix(found.keys, now, weights)
    effective = 1 / (1 / size + 1 / sample)
    spoken = np.unique(languages)[:, None] == np.array(languages)

    def within_language(values: Array) -> Array:
        return np.asarray(values - (values @ spoken.T / spoken.sum(axis=1)) @ spoken)

    # A neighbourhood's direction is what its doubtful documents have more of than their languages.
    parts = members * (doubts + 1e-6)
    parts = within_language(parts / parts.sum(axis=1, keepdims=True))
    directions = (parts @ X) * weights
    # Each document is left out of the direction that it is measured along, or chance would count.
    closeness = (X @ directions.T).T - parts * (X @ weights)
    excess = closeness.mean(axis=1) - directions @ expected * (1 - 1 / size)
    closeness = within_language(closeness)
    spread, above = closeness.std(axis=1).clip(1e-9), closeness.clip(0)
    return _Scan(
        excess / spread * np.sqrt(effective) / _drift(now - expected, pooled, effective),
        excess * above.sum(axis=1) / (above**2).sum(axis=1).clip(1e-9),
        closeness @ (doubts - doubts.mean()) / (size * spread * max(doubts.std(), 1e-9)),
        closeness,
        directions.clip(0) * (now - expected),
    )


def _drift(differences: Array, rates: Array, effective: float) -> float:
    """The overdispersion of the median word: 1 by chance, and more as time passes."""
    common = (rates * effective >= _FEWEST_EXPECTED) & (rates < 1)
    squares = effective * differences[common] ** 2 / (rates * (1 - rates))[common]
    return max(1.0, float(np.median(squares)) / _MEDIAN_CHI_SQUARE) if common.any() else 1.0


def _spellings(batch: Batch, stems: Array) -> list[str]:
    """The commonest word of each."""
    keys, words = stem_keys(batch), batch.words(Folding())
    uses = np.bincount(batch.tokens.numbers, minlength=len(keys))
    return [words[int((uses * (keys == stem)).argmax())] for stem in stems]
