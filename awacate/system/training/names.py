"""Learns how much a label's name in a text says."""

import attrs
import numpy as np

from awacate.components import hooks
from awacate.decisions.logistic import fit_logistic
from awacate.matrices import Array, Shortlist
from awacate.runtime.threads import in_parallel
from awacate.system.model.name_evidence import (
    MATCH_FEATURES,
    Evidence,
    NameEvidence,
    NameStatistics,
    name_search,
)
from awacate.text import TokenisedTexts
from awacate.text.batch import batch_slices
from awacate.text.name_search import KINDS, NameSearch

from .labels import Labelled

_SLOPE = 1.5
"""The log-odds of a unit of score, before anything is learnt."""
_PRIOR = np.zeros(1 + MATCH_FEATURES)
"""In units. A corpus too small to hold documents out has only this."""
_PRIOR[1 : 1 + len(KINDS)] = 1.5, 1.2, 0.8, 0.4, 0.4
_PRIOR[-2] = 1.0  # The classifier cannot speak for a label that has no documents.
_PULL = 2.0
_RIVALS = 30


@attrs.frozen(eq=False)
class NameCounts:
    """How often each label's name is in the training documents, and is right."""

    _labelled: Labelled
    _texts: TokenisedTexts
    _search: NameSearch
    _statistics: NameStatistics

    @classmethod
    def of(cls, labelled: Labelled, texts: TokenisedTexts) -> "NameCounts | None":
        if not (labelled.taxonomy and labelled.taxonomy.names):
            return None
        search = name_search(labelled.taxonomy)
        with hooks.stage("Finding the labels' names"):
            return cls(
                labelled,
                texts,
                search,
                _count(labelled, texts, search, np.flatnonzero(~labelled.in_pile)),
            )

    def learn(
        self, rows: Array, scores: Shortlist, *, is_enough: bool
    ) -> tuple[NameEvidence, Shortlist]:
        """From the scores of held-out `rows`, which it also returns with the evidence added."""
        assert self._labelled.taxonomy
        model = NameEvidence(self._labelled.taxonomy, self._statistics, 0.5, -1.0, _PRIOR)
        if not is_enough:
            return model, scores
        order = np.argsort(rows)
        rows, scores = rows[order], scores[order]
        # What the held-out documents added to the counts would give their answers away.
        own = _count(self._labelled, self._texts, self._search, rows)
        every, theirs = (attrs.astuple(one, recurse=False) for one in (self._statistics, own))
        others = NameStatistics(*(a - b for a, b in zip(every, theirs, strict=True)))
        best = scores.best(_RIVALS).values
        best = best[best[:, 0] > -np.inf]
        floor = np.median(best.min(axis=1, where=best > -np.inf, initial=np.inf))
        unit = float(best[best > -np.inf].std()) or 1.0
        blind = attrs.evolve(model, statistics=others, unit=unit, floor=float(floor))
        texts = self._texts.batch(rows)
        evidence = blind.evidence(scores, self._search.find(texts), texts)
        weights = _fit(evidence, evidence.scores.among(self._labelled.labels[rows]), blind)
        blind = attrs.evolve(blind, weights=weights)
        learnt = attrs.evolve(blind, statistics=self._statistics)
        return learnt, blind.weighed(evidence)[order.argsort()]


def _count(
    labelled: Labelled, texts: TokenisedTexts, search: NameSearch, rows: Array
) -> NameStatistics:
    size = len(labelled.names)

    def cells(span: slice) -> tuple[Array, Array]:
        matches = search.find(texts.batch(rows[span]))
        true_rows, true = labelled.labels[rows[span]].nonzero()
        pairs = matches.texts.astype(np.int64) * size + matches.labels
        is_right = np.isin(pairs, true_rows.astype(np.int64) * size + true, assume_unique=True)
        return (found := matches.labels * len(KINDS) + matches.kinds), found[is_right]

    counts = np.zeros((2, size * len(KINDS)), np.int32)
    for found in in_parallel(cells, batch_slices([texts.lengths[row] for row in rows.tolist()])):
        for total, own in zip(counts, found, strict=True):
            np.add.at(total, own, np.int32(1))
    documents = np.bincount(labelled.labels[rows].indices, minlength=size).astype(np.int32)
    return NameStatistics(counts[0].reshape(size, -1), counts[1].reshape(size, -1), documents)


def _fit(evidence: Evidence, truth: Array, model: NameEvidence) -> Array:
    """Logistic regression, over each document's likeliest labels and those that it names."""
    scores = (evidence.scores.values - model.floor) / model.unit
    rank = min(_RIVALS, scores.shape[1])
    counted = (scores > -np.inf) & (scores >= np.partition(scores, -rank, axis=1)[:, [-rank]])
    counted[evidence.places] = True
    features = np.zeros((np.count_nonzero(counted), 4 + MATCH_FEATURES))
    features[:, 0], features[:, 1] = 1, scores.max(axis=1)[counted.nonzero()[0]]
    features[:, 2], features[:, 3] = scores[counted], evidence.absence[counted]
    numbers = counted.cumsum().reshape(counted.shape) - 1
    features[numbers[evidence.places], 4:] = evidence.features
    prior, pull = np.append([0, 0, _SLOPE], _SLOPE * _PRIOR), np.full(features.shape[1], _PULL)
    pull[:2] = 0.01
    weights = fit_logistic(features, truth[counted], prior, pull)
    return np.asarray(weights[3:] / max(weights[2], 0.1))
