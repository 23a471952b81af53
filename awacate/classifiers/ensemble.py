"""Several classifiers' scores, added."""

from collections.abc import Sequence
from itertools import compress, repeat
from typing import Any, ClassVar

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.components.options import option
from awacate.errors import ConfigError
from awacate.learners.base import Meaning
from awacate.learners.shares import candidate_shares, centred, check_shares, scales_of, weighted_sum
from awacate.matrices import Array, Matrix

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

    def score(self, documents: Documents, state: State) -> Array:
        documents = Documents.of(documents)
        found = [member and member.score(documents) for member in state["members"]]
        return self._blend(found, next(filter(None, state["members"])).multi_label)

    def candidates(self, multi_label: bool) -> Sequence[Classifier]:
        if self.shares and self.scales:
            return [self]
        return [own for member in self.members for own in member.candidates(multi_label)]

    def score_candidates(self, documents: Documents, state: State) -> Sequence[Array]:
        if self.shares and self.scales:
            return [self.score(documents, state)]
        return [own for member in state["members"] for own in member.score_candidates(documents)]

    def choose(self, scores: Array, y: Matrix, multi_label: bool) -> tuple[Classifier, Array]:
        if self.shares and self.scales:
            return self, scores[0]
        counts = [len(member.candidates(multi_label)) for member in self.members]
        pairs = zip(self.members, np.split(scores, np.cumsum(counts)[:-1]), strict=True)
        members, found = zip(*(one.choose(own, y, multi_label) for one, own in pairs), strict=True)
        filled = [_filled(own, multi_label) for own in found]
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
        shares = tried[best_of(blends, y, multi_label)]
        chosen = attrs.evolve(self, members=members, shares=shares, scales=scales)
        return chosen, chosen._blend(found, multi_label)

    def nearest_documents(self, document: Documents, state: State) -> list[dict[str, Any]]:
        members = (member.fitted for member in state["members"] if member)
        return [near for m in members for near in m.component.nearest_documents(document, m.state)]

    def feature_count(self, state: State) -> int:
        return sum(member.feature_count for member in state["members"] if member)

    def _blend(self, scores: Sequence[Array], multi_label: bool) -> Array:
        equal = [1.0] * len(scores)
        members = zip(self.shares or equal, self.scales or equal, scores, strict=True)
        used = [(share, scale, own) for share, scale, own in members if share]
        total = weighted_sum((a, b, _filled(own, multi_label)) for a, b, own in used)
        return np.where(np.any([own > -np.inf for _, _, own in used], axis=0), total, -np.inf)


def _filled(scores: Array, multi_label: bool) -> Array:
    """A row with no evidence becomes zeros, and a label not learnt gets its row's lowest score."""
    lowest = scores.min(axis=1, keepdims=True, where=scores > -np.inf, initial=np.inf)
    lowest = np.minimum(lowest, 0) if multi_label else np.where(lowest < np.inf, lowest, 0)
    scores = np.where(scores > -np.inf, scores, lowest)
    return scores if multi_label else centred(scores)
