"""Several classifiers' scores, added."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress, islice, zip_longest
from typing import Any, ClassVar, cast

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.components.options import option
from awacate.corpus import UNDETERMINED
from awacate.errors import ConfigError
from awacate.learners.base import Meaning
from awacate.learners.shares import candidate_shares, centred, check_shares, scales_of, weighted_sum
from awacate.matrices import Array, Matrix, Shortlist

from .base import Classifier
from .documents import Documents
from .fitted import FittedClassifier
from .selection import FEWEST_HELD_OUT, best_of

_FEWEST_OF_A_LANGUAGE = 100
"""Held-out documents, from which a language may get shares of its own."""

Shares = tuple[float, ...]


@attrs.frozen
class Ensemble(Classifier, name="ensemble"):
    """A weighted sum of classifiers' scores, each brought to the spread of the first one's.

    Unless they are given, the shares and scales are learnt on held-out documents. With too few of
    those, they are equal. A language gets shares of its own if enough of its documents show them to
    be better. A member with no evidence for a document leaves it to the others.
    """

    gives: ClassVar[Meaning] = "margin"

    members: tuple[Classifier, ...] = option((), "Two or more classifiers.")
    shares: Shares = option((), "Each one's share.", minimum=0)
    shares_in: dict[str, Shares] = option({}, "Other shares, by language code.", minimum=0)
    shares_in_new: Shares = option(
        (), "Other shares, for a language that hardly any training document is in.", minimum=0
    )
    scales: tuple[float, ...] = option((), "The factor that evens out each one's spread.", above=0)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if len(self.members) < 2 or len(self.scales) not in (0, len(self.members)):
            raise ConfigError(
                'an ensemble needs two or more members, as in members = ["pipeline", { use = '
                '"rules", rules = "rules.toml" }], and no scales or one for each.'
            )
        for shares in self.shares, self.shares_in_new, *self.shares_in.values():
            check_shares("an ensemble", len(self.members), shares)
        if self.shares_in and not (self.shares and all(self.shares_in.values())):
            raise ConfigError("an ensemble with shares_in needs shares too, for other languages.")

    @property
    def known_labels(self) -> Sequence[str]:
        return [label for member in self.members for label in member.known_labels]

    @property
    def gives_shortlist(self) -> bool:
        return all(member.gives_shortlist for member in self.members)

    @property
    def uses_language(self) -> bool:
        return bool(self.shares_in or self.shares_in_new)

    @property
    def fields_in_use(self) -> set[str]:
        members = compress(self.members, self._has_share)
        return {name for member in members for name in member.fields_in_use}

    def fit(self, documents: Documents, y: Matrix, names: Sequence[str], rng: Generator) -> State:
        # A member with no share is not trained, unless the scales are still to be learnt.
        needed = self._has_share if self.scales else [True] * len(self.members)
        members = zip(self.members, needed, rng.spawn(len(self.members)), strict=True)
        fit = FittedClassifier.fit
        fitted = [fit(m, documents, y, names, own) if n else None for m, n, own in members]
        sizes, enough = Counter(Documents.of(documents).languages), len(documents) / 20
        known = sorted(code for code, n in sizes.items() if n >= min(FEWEST_HELD_OUT, enough))
        return {"members": fitted, "languages": known}

    def score(self, documents: Documents, state: State) -> Array | Shortlist:
        documents = Documents.of(documents)
        languages = np.array(documents.languages)
        shares = self._shares_of(languages)
        if self.shares_in_new:
            is_known = np.isin(languages, [UNDETERMINED, *state["languages"], *self.shares_in])
            shares[~is_known] = self.shares_in_new
        needed = list(shares.T.max(axis=1) > 0) if len(shares) else self._has_share
        scores = [
            one.score(documents) if n else None
            for one, n in zip(state["members"], needed, strict=True)
        ]
        multi_label = next(filter(None, state["members"])).multi_label
        return self._blend(scores, shares, multi_label).plain

    def candidates(self, multi_label: bool) -> Sequence[Classifier]:
        if self.shares and self.scales:
            return [self]
        return [own for member in self.members for own in member.candidates(multi_label)]

    def score_candidates(self, documents: Documents, state: State) -> Sequence[Array | Shortlist]:
        if self.shares and self.scales:
            return [self.score(documents, state)]
        return [own for member in state["members"] for own in member.score_candidates(documents)]

    def choose(
        self, scores: Sequence[Shortlist], y: Matrix, languages: Array, multi_label: bool
    ) -> tuple[Classifier, Shortlist]:
        if self.shares and self.scales:
            return self, scores[0]
        pairs = self._by_member(scores, multi_label)
        choices = (one.choose(own, y, languages, multi_label) for one, own in pairs)
        members, found = zip(*choices, strict=True)
        aligned = Shortlist.aligned(found)
        filled = [_filled(own.values, multi_label) for own in aligned]
        # A member that rarely speaks, as rules do, is measured by the scores that it does give.
        spoken = [own[own != 0] for own in filled]
        scales = self.scales or tuple(float(f"{scale:.4g}") for scale in scales_of(spoken))
        chosen = attrs.evolve(self, members=members, scales=scales)
        if not self.shares and y.shape[0] < FEWEST_HELD_OUT:
            chosen = attrs.evolve(chosen, shares=(1 / len(members),) * len(members))
        elif not self.shares:
            tried = _shares_to_try([not len(own) for own in spoken])
            blends = [weighted_sum(zip(shares, scales, filled, strict=True)) for shares in tried]
            if aligned[0].labels is not None:
                is_listed = np.any([own.values > -np.inf for own in aligned], axis=0)
                blends = [np.where(is_listed, own, -np.inf) for own in blends]
            listed = list(map(aligned[0].with_values, blends))
            usual, others = _best_by_language(listed, y, languages, multi_label)
            shares_in = {code: tried[number] for code, number in others.items()}
            chosen = attrs.evolve(chosen, shares=tried[usual], shares_in=shares_in)
        return chosen, chosen._blend(found, chosen._shares_of(languages), multi_label)

    def scores_of_choice(
        self, chosen: Classifier, scores: Sequence[Shortlist], languages: Array, multi_label: bool
    ) -> Shortlist:
        if self.shares and self.scales:
            return scores[0]
        assert isinstance(chosen, Ensemble)
        pairs = zip(self._by_member(scores, multi_label), chosen.members, strict=True)
        found = [m.scores_of_choice(best, own, languages, multi_label) for (m, own), best in pairs]
        return chosen._blend(found, chosen._shares_of(languages), multi_label)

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

    @property
    def _has_share(self) -> list[bool]:
        """For each member: whether it has one in any language."""
        tables = (
            self.shares or (1,) * len(self.members),
            self.shares_in_new,
            *self.shares_in.values(),
        )
        return list(map(any, zip_longest(*tables)))

    def _shares_of(self, languages: Array) -> Array:
        """Documents by members."""
        shares = np.ones((len(languages), len(self.members))) * (self.shares or 1)
        for code, own in self.shares_in.items():
            shares[languages == code] = own
        return shares

    def _blend(
        self, scores: Sequence[Shortlist | None], shares: Array, multi_label: bool
    ) -> Shortlist:
        """A member that has no share in these documents needs no scores."""
        used = [n for n, own in enumerate(scores) if own is not None and self._has_share[n]]
        aligned = Shortlist.aligned([cast(Shortlist, scores[n]) for n in used])
        pairs = list(zip((shares * (self.scales or 1)).T[used, :, None], aligned, strict=True))
        total = sum(factor * _filled(own.values, multi_label) for factor, own in pairs)
        is_scored = np.any([(factor > 0) & (own.values > -np.inf) for factor, own in pairs], axis=0)
        return aligned[0].with_values(np.where(is_scored, total, -np.inf))


def _shares_to_try(is_silent: list[bool]) -> list[Shares]:
    """The simplest first. Nothing speaks for a member with no evidence for a held-out document."""
    every = candidate_shares(len(is_silent))
    tried = [own for own in every if all(is_silent) or not any(compress(own, is_silent))]
    return sorted(tried, key=np.count_nonzero)


def _best_by_language(
    blends: list[Shortlist], y: Matrix, languages: Array, multi_label: bool
) -> tuple[int, dict[str, int]]:
    """The best blend for all the documents, and that of each language which plainly has another."""
    usual, others = best_of(blends, y, multi_label), {}
    order = [usual, *(number for number in range(len(blends)) if number != usual)]
    for code, size in Counter(languages.tolist()).items():
        if _FEWEST_OF_A_LANGUAGE <= size < len(languages) and code != UNDETERMINED:
            rows = np.flatnonzero(languages == code)
            if best := best_of([blends[n][rows] for n in order], y[rows], multi_label):
                others[code] = order[best]
    return usual, dict(sorted(others.items()))


def _filled(scores: Array, multi_label: bool) -> Array:
    """A row with no evidence becomes zeros, and a label not learnt gets its row's lowest score."""
    lowest = scores.min(axis=1, keepdims=True, where=scores > -np.inf, initial=np.inf)
    lowest = np.minimum(lowest, 0) if multi_label else np.where(lowest < np.inf, lowest, 0)
    scores = np.where(scores > -np.inf, scores, lowest)
    return scores if multi_label else centred(scores)
