"""Selective prediction: which documents are filed without a person, and why the others are not."""

import math
from collections.abc import Sequence

import attrs
import numpy as np

from awacate.errors import ConfigError
from awacate.matrices import Array, Matrix, Shortlist

from .familiarity import UNFAMILIAR
from .held_out import HeldOutResults
from .policy import Policy, by_label, number_of
from .prediction import Prediction

NO_EVIDENCE, NOT_LEARNT, MISSING_FIELD = "no evidence", "language not learnt", "missing field"
LIKELY_WRONG, NOT_SURE, NO_PROMISE = "more likely wrong", "not sure enough", "cannot be promised"
_FEWEST_OF_A_LANGUAGE = 100
_OUTLIERS, _FEWEST_OF_A_LABEL = 0.03, 20
"""The share of sure documents, those with the lowest scores for their label, that is reviewed."""
_LEAST_SPREAD = 0.2
"""Of a label's mean score."""
_CAUTION = 0.3
"""A safety margin, in standard errors."""

Thresholds = dict[str | None, float]
"""The least confidence that is filed, by language. The key `None` is for any other."""


@attrs.frozen(eq=False)
class Selection:
    """A policy, as thresholds on one model's probabilities."""

    policy: Policy
    names: list[str]
    thresholds: Thresholds
    of_labels: dict[str, float]
    """The least confidence for the labels that have a precision of their own."""
    for_recall: dict[int, float]
    """By label number: the probability from which a document may have that label."""
    excluded: set[str]
    least_scores: dict[str, float]
    """By label: the raw score below which a document is unlike those that are filed there."""
    of_parents: list[Thresholds]
    """For each level of a hierarchy, from the top."""

    @classmethod
    def of(cls, policy: Policy, names: list[str], held_out: HeldOutResults | None) -> "Selection":
        excluded = [number_of(label, names) for label in policy.exclude]
        precisions = by_label(policy.label_precision, names)
        thresholds: Thresholds = {None: 0.0 if policy.min_precision is None else np.inf}
        of_parents: list[Thresholds] = []
        if policy.min_precision is not None and held_out:
            # The promise must hold without the labels that follow other rules.
            apart = [*excluded, *precisions]
            thresholds, of_parents = _shared_thresholds(held_out, apart, policy.min_precision)
        given = set(held_out.given.indices.tolist() if held_out and precisions else ())
        of_labels = {
            names[n]: _of_label(held_out, n, share) if held_out and n in given else np.inf
            for n, share in precisions.items()
        }
        for_recall = {
            n: _for_recall(held_out, n, names[n], share)
            for n, share in by_label(policy.min_recall, names).items()
        }
        asks = policy.asks_precision
        least = _least_scores(held_out, thresholds, of_labels, names) if asks and held_out else {}
        return cls(
            policy,
            names,
            thresholds,
            of_labels,
            for_recall,
            {names[n] for n in excluded},
            least,
            of_parents,
        )

    def apply(self, predictions: Sequence[Prediction], missed: Matrix | None) -> None:
        """Send to review those that the policy does not let be filed."""
        guarded = {self.names[number] for number in self.for_recall}
        for row, found in enumerate(predictions):
            found.reason, parent = self.reason(found), self.parent(found)
            if (parent or not found.reason) and missed is not None:
                for label in missed.indices[missed.indptr[row] : missed.indptr[row + 1]][:1]:
                    found.reason, parent = f"may be {self.names[label]}", None
                # Under a parent, a label that must not be missed would be.
                parent = parent if guarded.isdisjoint(found.labels) else None
            if parent:
                label, found.confidence = parent
                others = [own for own in found.scores.items() if own[0] != label]
                scores = [(label, round(found.confidence, 6)), *others]
                found.scores = dict(scores[: len(found.scores)])
                found.labels, found.reason, found.is_parent = [label], None, True
            found.review = found.reason is not None
            found.labels = [] if found.review else found.labels

    def parent(self, found: Prediction) -> tuple[str, float] | None:
        """The lowest parent that is sure enough, with its probability, if no label is."""
        if not self.of_parents or self.reason(found) not in (LIKELY_WRONG, NOT_SURE, NO_PROMISE):
            return None
        for parent, least in zip(found.parents[::-1], self.of_parents[::-1], strict=True):
            has_own_rule = parent[0] in self.excluded or parent[0] in self.of_labels
            if parent[1] >= least.get(found.language, least[None]) and not has_own_rule:
                return parent
        return None

    def reason(self, found: Prediction) -> str | None:
        """Why a document goes to review, if it does."""
        if excluded := [label for label in found.labels if label in self.excluded]:
            return f"excluded: {excluded[0]}"
        if not self.policy.asks_precision:
            return None
        if found.doubt or found.confidence < 0.5:
            return found.doubt or LIKELY_WRONG
        shared = self.thresholds.get(found.language, self.thresholds[None])
        least = max((self.of_labels.get(label, shared) for label in found.labels), default=shared)
        if found.confidence < least:
            return NO_PROMISE if least == np.inf else NOT_SURE
        is_low = found.labels and found.raw_score < self.least_scores.get(found.labels[0], -np.inf)
        return UNFAMILIAR if is_low else None

    def missed(self, probabilities: Shortlist, chosen: Array) -> Array:
        """Documents by places: those that must not be missed, may apply, and were not chosen."""
        least = np.full(len(self.names), np.inf)
        least[list(self.for_recall)] = list(self.for_recall.values())
        return np.asarray((probabilities.values >= probabilities.of_each(least)) & ~chosen)

    def with_missed(
        self, probabilities: Shortlist, chosen: Array, missed: Array, multi_label: bool
    ) -> tuple[Array, Array]:
        """Give each `missed` label, and return those that are still missed.

        A single label cannot keep two promises, so such a document is left for review.
        """
        if multi_label:
            return chosen | missed, np.zeros_like(missed)
        claims = self.missed(probabilities, np.zeros_like(chosen)).sum(axis=1, keepdims=True)
        is_given = (claims == 1) & missed.any(axis=1, keepdims=True)
        return np.where(is_given, missed, chosen), missed & (claims > 1)

    @property
    def unpromised(self) -> list[str]:
        """Each precision at which nothing can be filed, with its languages or its label."""
        other = "other languages" if len(self.thresholds) > 1 else "any language"
        languages = [code or other for code, least in self.thresholds.items() if least == np.inf]
        if any(least < np.inf for own in self.of_parents for least in own.values()):
            languages = []
        places = [(self.policy.min_precision, ", ".join(languages[::-1]))] * bool(languages)
        for number, share in by_label(self.policy.label_precision, self.names).items():
            if self.of_labels[self.names[number]] == np.inf:
                places.append((share, self.names[number]))
        rest = [f"and {len(places) - 20:,} more"] * (len(places) > 20)
        return [f"{share:.1%} in {place}" for share, place in places[:20]] + rest


def _shared_thresholds(
    held: HeldOutResults, apart: list[int], precision: float
) -> tuple[Thresholds, list[Thresholds]]:
    """For labels, and for each level of parents. Each holds among what those below it leave."""
    languages = np.array(held.languages)
    codes, sizes = np.unique(languages, return_counts=True)
    large = codes[sizes >= max(_FEWEST_OF_A_LANGUAGE, 2 / (1 - precision))].tolist()
    left = held.given[:, apart].sum(axis=1) == 0

    def by_language(counted: Array, *columns: Array) -> Thresholds:
        found: Thresholds = {
            code: _threshold(precision, *(column[own] for column in columns))
            for code in [None, *large]
            for own in [counted & (languages == code) if code else counted]
        }
        least = np.full(len(languages), found[None])
        for code in large:
            least[languages == code] = found[code]
        left[counted & (columns[0] >= least)] = False
        return found

    right, given = held.true.multiply(held.given).sum(axis=1), np.diff(held.given.indptr)
    of_labels, of_parents = by_language(left, held.confidence, right, held.expected_hits, given), []
    if parents := held.parents:
        for level in reversed(range(parents.labels.shape[1])):
            sure, counted = (
                parents.probabilities[:, level],
                ~np.isin(parents.labels[:, level], apart),
            )
            columns = sure, parents.is_right[:, level], sure, np.ones(len(sure))
            of_parents.append(by_language(left & counted, *columns))
    return of_labels, of_parents[::-1]


def _least_scores(
    held: HeldOutResults, thresholds: Thresholds, of_labels: dict[str, float], names: list[str]
) -> dict[str, float]:
    """A document of a section that was never learnt can beat every other label, and so be sure,
    and yet score far less than its label's own documents do."""
    if held.best_labels is None or held.best_scores is None:
        return {}
    least = [
        max(0.5, of_labels.get(names[label], thresholds.get(code, thresholds[None])))
        for label, code in zip(held.best_labels.tolist(), held.languages, strict=True)
    ]
    is_filed = (held.confidence >= least) & (np.diff(held.given.indptr) > 0)
    labels, scores = held.best_labels[is_filed], held.best_scores[is_filed]
    own = {
        n: scores[labels == n] for n in np.flatnonzero(np.bincount(labels) >= _FEWEST_OF_A_LABEL)
    }
    # The final model scores a little differently from the folds, so no spread is taken as tiny.
    spreads = {n: max(its.std(), _LEAST_SPREAD * abs(its.mean()), 1e-9) for n, its in own.items()}
    standardised = [(its - its.mean()) / spreads[n] for n, its in own.items()]
    if not standardised:
        return {}
    lowest = min(float(np.quantile(np.concatenate(standardised), _OUTLIERS, method="lower")), -1)
    return {names[n]: float(its.mean() + lowest * spreads[n]) - 1e-6 for n, its in own.items()}


def _of_label(held: HeldOutResults, label: int, precision: float) -> float:
    rows = held.given[:, [label]].nonzero()[0]
    right, confidence = held.true[:, [label]].toarray()[rows, 0], held.confidence[rows]
    # Probabilities are calibrated over all labels, so one label's odds may be off. For caution,
    # they are lowered in full and raised by half.
    ratio = _odds(right) / _odds(confidence)
    odds = min(ratio, math.sqrt(ratio))
    expected = odds * confidence / (odds * confidence + 1 - confidence)
    return _threshold(precision, confidence, right, expected, np.ones(len(rows)))


def _odds(hits: Array) -> float:
    return float((hits.sum() + 1) / (len(hits) - hits.sum() + 1))


def _threshold(
    precision: float, confidence: Array, right: Array, expected: Array, given: Array
) -> float:
    """The least confidence at which `precision` is expected. Infinity if there is none."""
    order = np.argsort(-confidence, kind="stable")[: np.count_nonzero(confidence >= 0.5)]
    filed = np.maximum(np.cumsum(given[order]), 1)
    # Counted hits are noisy, and expected ones may be biased. Their mean is less of either.
    reached = np.cumsum((right + expected)[order] / 2) / filed
    cautious = reached - _CAUTION * np.sqrt(precision * (1 - precision) / filed)
    # A precision of 95% cannot be shown by fewer than 20 labels, and so on.
    holds = np.flatnonzero((cautious >= precision) & (filed >= 1 / (1 - precision)))
    if not len(holds):
        return np.inf
    least = float(confidence[order[holds[-1]]])
    # If even the least sure could be filed, so can one whose own probability is enough.
    return min(least, precision) if holds[-1] == len(order) - 1 else least


def _for_recall(held: HeldOutResults | None, label: int, name: str, recall: float) -> float:
    """The probability that at least `recall` of the label's documents reach (split conformal)."""
    if not held or held.true_probabilities is None:
        raise ConfigError("this model cannot promise a recall. Train it again, and calibrated.")
    own = np.sort(held.true_probabilities[held.true.indices == label])
    if not (rank := math.floor((1 - recall) * (len(own) + 1) + 1e-9)):
        raise ConfigError(
            f"a recall of {recall:g} cannot be promised for {name!r}: {len(own)} of its "
            f"documents were held out, and that takes {math.ceil(recall / (1 - recall) - 1e-6)}. "
            "Ask for less."
        )
    if own[rank - 1] == -np.inf and not held.scores_every_label:
        raise ConfigError(
            f"a recall of {recall:g} cannot be promised for {name!r}: it was not among the "
            f"likeliest labels of {np.isinf(own).mean():.0%} of its held-out documents. Ask for "
            "less."
        )
    return max(float(own[rank - 1]), 0)
