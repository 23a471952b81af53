"""A label's name in a text raises its score, by as much as held-out documents bore out."""

from functools import cached_property

import attrs
import numpy as np

from awacate.components.state import saved_as
from awacate.corpus.taxonomy.taxonomy import Taxonomy
from awacate.matrices import Array, Shortlist, ranks_in_runs
from awacate.text import Batch
from awacate.text.name_search import KINDS, Matches, NameSearch

_MORE_PLACES = 30
"""For labels that only their names suggest."""
_OPENING_WORDS = 12
_PRIOR_DOCUMENTS = 2.0
MATCH_FEATURES = len(KINDS) + 11


@saved_as("name counts")
@attrs.frozen(eq=False)
class NameStatistics:
    """Of the training documents."""

    found: Array
    right: Array
    """Labels by kinds of match: the documents with its name, and those that also have the label."""
    documents: Array

    @cached_property
    def reliability(self) -> Array:
        """The log-odds that a match is right."""
        usual = (self.right.sum(axis=0) + 1) / (self.found.sum(axis=0) + 4)
        right = self.right + _PRIOR_DOCUMENTS * usual
        return np.asarray(np.log(right / (self.found + _PRIOR_DOCUMENTS - right)), np.float32)

    @cached_property
    def absence(self) -> Array:
        """The log of the probability that a label's document lacks its name."""
        usual = (self.right.sum() + 1) / (self.documents.sum() + 2)
        named = self.right.sum(axis=1) + _PRIOR_DOCUMENTS * usual
        return np.asarray(np.log1p(-named / (self.documents + _PRIOR_DOCUMENTS)), np.float32)


@attrs.frozen(eq=False)
class Evidence:
    """Some documents' scores, with a place for each label that its name suggests."""

    scores: Shortlist
    absence: Array
    """Documents by places. It is 0 where the name is there."""
    places: tuple[Array, Array]
    features: Array
    """Of the matches in those `places`."""


@saved_as("name evidence")
@attrs.frozen(eq=False)
class NameEvidence:
    taxonomy: Taxonomy
    statistics: NameStatistics
    unit: float
    """The spread of the classifier's scores."""
    floor: float
    """The score of a label that only its name suggests, where no other has any."""
    weights: Array
    """In units: that of a name's absence, and then those of a match's features."""

    @cached_property
    def search(self) -> NameSearch:
        return name_search(self.taxonomy)

    def add(self, scores: Shortlist, texts: Batch) -> Shortlist:
        return self.weighed(self.evidence(scores, self.search.find(texts), texts))

    def if_absent(self, labels: Array | int) -> Array:
        """What a label's score changes by without its name. With it, it never does worse."""
        return np.asarray(self.unit * self.weights[0] * self.statistics.absence[labels])

    def weighed(self, evidence: Evidence) -> Shortlist:
        values = evidence.scores.values + self.unit * self.weights[0] * evidence.absence
        gains = self.unit * (evidence.features * self.weights[1:]).sum(axis=1)
        values[evidence.places] += np.maximum(
            gains, self.if_absent(evidence.scores.labels_at(*evidence.places))
        )
        return evidence.scores.with_values(values)

    def evidence(self, scores: Shortlist, matches: Matches, texts: Batch) -> Evidence:
        statistics, values = self.statistics, scores.values
        lowest = values.min(axis=1, where=values > -np.inf, initial=np.inf)
        if (is_silent := lowest == np.inf).any():
            # With no rival, a name alone would seem certain.
            lowest[is_silent], is_named = (
                self.floor,
                np.bincount(matches.texts, minlength=len(values)) > 0,
            )
            rivals = (is_silent & is_named)[:, None] & scores.of_each(statistics.documents > 0)
            scores = scores.with_values(np.where(rivals, self.floor, values))
        reliability = statistics.reliability[matches.labels, matches.kinds]
        scores, kept, places = _with_places(scores, matches, reliability)
        matches, reliability = matches[kept], reliability[kept]
        rows, values = matches.texts, scores.values
        is_new = values[rows, places] == -np.inf
        own = values[rows, places] = np.where(is_new, lowest[rows], values[rows, places])
        absence = np.array(np.broadcast_to(scores.of_each(statistics.absence), values.shape))
        absence[rows, places] = 0
        features = np.empty((MATCH_FEATURES, len(rows)))
        features[: len(KINDS)] = matches.kinds == np.arange(len(KINDS))[:, None]
        features[len(KINDS) :] = (
            reliability + 2,
            np.log1p(statistics.found[matches.labels, matches.kinds]) - 2,
            np.log1p(matches.firsts) - 3,
            matches.firsts < _OPENING_WORDS,
            np.log(matches.counts),
            np.log(matches.lengths.clip(1)) - 2,
            np.log1p(np.diff(texts.tokens.offsets))[rows] - 5,
            ((own - self.floor) / self.unit).clip(-2, 8) - 1,
            is_new,
            statistics.documents[matches.labels] == 0,
            np.log1p(statistics.documents[matches.labels]) - 2,
        )
        return Evidence(scores, absence, (rows, places), features.T)


def name_search(taxonomy: Taxonomy) -> NameSearch:
    every = [(name, n) for own in taxonomy.names.values() for n, name in enumerate(own) if name]
    every += zip(taxonomy.synonyms, taxonomy.synonym_labels.tolist(), strict=True)
    retired = set(taxonomy.retired.tolist())
    pairs = [
        pair for pair in dict.fromkeys(every) if pair[1] not in retired and _is_searched(pair[0])
    ]
    return NameSearch([name for name, _ in pairs], np.array([n for _, n in pairs], np.int32))


def _is_searched(name: str) -> bool:
    """One such as `C++` or `IT` would be found in words that are no names."""
    return not name.isascii() or sum(map(str.isalnum, name)) > 2


def _with_places(
    scores: Shortlist, matches: Matches, reliability: Array
) -> tuple[Shortlist, Array, Array]:
    """A copy with room for the surest of the matches that are not listed. Also returns which
    matches have a place, and those places."""
    if scores.labels is None:
        return scores.with_values(scores.values.copy()), np.arange(len(reliability)), matches.labels
    places, width = scores.places_of(matches.texts, matches.labels), scores.values.shape[1]
    new = np.flatnonzero(places < 0)
    promise = reliability[new] - np.log1p(matches.firsts[new]) / 2
    new = new[np.lexsort((-promise, matches.texts[new]))]
    ranks = ranks_in_runs(matches.texts[new])
    places[new] = np.where(ranks < _MORE_PLACES, width + ranks, -1)
    values = np.full((len(scores), width + _MORE_PLACES), -np.inf)
    labels, kept = np.zeros(values.shape, np.int32), np.flatnonzero(places >= 0)
    values[:, :width], labels[:, :width] = scores.values, scores.labels
    labels[matches.texts[kept], places[kept]] = matches.labels[kept]
    return Shortlist(values, labels, scores.label_count), kept, places[kept]
