"""Several classifiers' scores, added."""

from collections.abc import Sequence
from itertools import compress, islice, repeat
from typing import Any, ClassVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.components.options import option
from awacate.errors import ConfigError
from awacate.learners.base import Meaning
from awacate.learners.shares import candidate_shares, centred, check_shares, scales_of, weighted_sum
from awacate.matrices import Array, Matrix, Shortlist

from .base import Classifier
from .documents import Documents
from .fitted import FittedClassifier
from .selection import FEWEST_HELD_OUT, best_of


@attrs.frozen
class Ensemble(Classifier, name="ensemble"):
    """A weighted sum of classifiers' scores, each brought to the spread of the first one's.

    Unless they are given, the shares and scales are learnt on held-out documents. With too few of
    those, they are equal. A member with no evidence for a document leaves it to the others.
    """

    gives: ClassVar[Meaning] = "margin"

    members: tuple[Classifier, ...] = option((), "Two or more classifiers.")
    shares: tuple[float, ...] = option((), "Each one's share.", minimum=0)
    scales: tuple[float, ...] = option((), "The factor that evens out each one's spread.", above=0)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if len(self.members) < 2 or len(self.scales) not in (0, len(self.members)):
            raise ConfigError(
                'an ensemble needs two or more members, as in members = ["pipeline", { use = '
                '"rules", rules = "rules.toml" }], and no scales or one for each.'
            )
        check_shares("an ensemble", len(self.members), self.shares)

    @property
    def known_labels(self) -> Sequence[str]:
        return [label for member in self.members for label in member.known_labels]

    @property
    def gives_shortlist(self) -> bool:
        return all(member.gives_shortlist for member in self.members)

    @property
    def fields_in_use(self) -> set[str]:
        members = compress(self.members, self.shares or repeat(1))
        return {name for member in members for name in member.fields_in_use}

    def fit(self, documents: Documents, y: Matrix, names: Sequence[str], rng: Generator) -> State:
        # A member with no share is not trained, unless the scales are still to be learnt.
        needed = self.shares if self.shares and self.scales else [1] * len(self.members)
        members = zip(self.members, needed, rng.spawn(len(self.members)), strict=True)
        fit = FittedClassifier.fit
        return {
            "members": [fit(m, documents, y, names, own) if n else None for m, n, own in members]
        }

    def score(self, documents: Documents, state: State) -> Array | Shortlist:
        documents = Documents.of(documents)
        members = list(compress(state["members"], self.shares or repeat(1)))
        return self._blend([one.score(documents) for one in members], members[0].multi_label).plain

    def candidates(self, multi_label: bool) -> Sequence[Classifier]:
        if self.shares and self.scales:
            return [self]
        return [own for member in self.members for own in member.candidates(multi_label)]

    def score_candidates(self, documents: Documents, state: State) -> Sequence[Array | Shortlist]:
        if self.shares and self.scales:
            return [self.score(documents, state)]
        return [own for member in state["members"] for own in member.score_candidates(documents)]

    def choose(
        self, scores: Sequence[Shortlist], y: Matrix, multi_label: bool
    ) -> tuple[Classifier, Shortlist]:
        if self.shares and self.scales:
            return self, scores[0]
        pairs = self._by_member(scores, multi_label)
        members, found = zip(*(one.choose(own, y, multi_label) for one, own in pairs), strict=True)
        aligned = Shortlist.aligned(found)
        filled = [_filled(own.values, multi_label) for own in aligned]
        # A member that rarely speaks, as rules do, is measured by the scores that it does give.
        spoken = [own[own != 0] for own in filled]
        scales = self.scales or tuple(float(f"{scale:.4g}") for scale in scales_of(spoken))
        # Nothing speaks for a member that had no evidence for any held-out document.
        silent = np.array([not len(own) for own in spoken])
        tried = [own for own in candidate_shares(len(members)) if silent.all() or not silent @ own]
        tried = [self.shares] if self.shares else sorted(tried, key=np.count_nonzero)
        if not self.shares and y.shape[0] < FEWEST_HELD_OUT:
            tried = [(1 / len(members),) * len(members)]
        blends = [weighted_sum(zip(shares, scales, filled, strict=True)) for shares in tried]
        if aligned[0].labels is not None:
            is_listed = np.any([own.values > -np.inf for own in aligned], axis=0)
            blends = [np.where(is_listed, own, -np.inf) for own in blends]
        shares = tried[best_of(list(map(aligned[0].with_values, blends)), y, multi_label)]
        chosen = attrs.evolve(self, members=members, shares=shares, scales=scales)
        return chosen, chosen._blend(list(compress(found, shares)), multi_label)

    def scores_of_choice(
        self, chosen: Classifier, scores: Sequence[Shortlist], multi_label: bool
    ) -> Shortlist:
        if self.shares and self.scales:
            return scores[0]
        assert isinstance(chosen, Ensemble)
        pairs = zip(self._by_member(scores, multi_label), chosen.members, strict=True)
        found = [one.scores_of_choice(best, own, multi_label) for (one, own), best in pairs]
        return chosen._blend(list(compress(found, chosen.shares)), multi_label)

    def _by_member(
        self, scores: Sequence[Shortlist], multi_label: bool
    ) -> list[tuple[Classifier, list[Shortlist]]]:
        left = iter(scores)
        return [(one, list(islice(left, len(one.candidates(multi_label))))) for one in self.members]

    def nearest_documents(self, document: Documents, state: State) -> list[dict[str, Any]]:
        members = (member.fitted for member in state["members"] if member)
        return [near for m in members for near in m.component.nearest_documents(document, m.state)]

    def feature_count(self, state: State) -> int:
        return sum(member.feature_count for member in state["members"] if member)

    def _blend(self, scores: Sequence[Shortlist], multi_label: bool) -> Shortlist:
        """Of the members that have a share."""
        equal, scores = [1.0] * len(scores), Shortlist.aligned(scores)
        shares = self.shares or equal
        factors = compress(zip(shares, self.scales or repeat(1.0), strict=False), shares)
        pairs = zip(factors, scores, strict=True)
        total = weighted_sum((a, b, _filled(own.values, multi_label)) for (a, b), own in pairs)
        is_scored = np.any([own.values > -np.inf for own in scores], axis=0)
        return scores[0].with_values(np.where(is_scored, total, -np.inf))


def _filled(scores: Array, multi_label: bool) -> Array:
    """A row with no evidence becomes zeros, and a label not learnt gets its row's lowest score."""
    lowest = scores.min(axis=1, keepdims=True, where=scores > -np.inf, initial=np.inf)
    lowest = np.minimum(lowest, 0) if multi_label else np.where(lowest < np.inf, lowest, 0)
    scores = np.where(scores > -np.inf, scores, lowest)
    return scores if multi_label else centred(scores)
