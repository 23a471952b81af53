"""How well predicted labels agree with true ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, cached_property
from itertools import islice, product
from statistics import fmean
from typing import Any

import attrs

from awacate.corpus.taxonomy.taxonomy import Taxonomy, language_of_names
from awacate.frames import Tabular

from . import at_k

LEVELS = (0.9, 0.95, 0.99)
RANKS = (1, 3, 5, 10)
_HEADLINE = "documents", "accuracy", "micro_f1", "macro_f1"
_LONGEST_IN_WEEKS = timedelta(weeks=16)
MACRO_COVERS = "every label that is true of, or predicted for, at least one test document"


@attrs.frozen
class Outcome:
    """One test document. True labels are spelt as the model spells them."""

    id: str | int | None
    truth: tuple[str, ...]
    labels: tuple[str, ...]
    scores: dict[str, float]
    language: str
    confidence: float = 0.0
    """As the prediction has it."""
    filed_at: tuple[float, ...] | None = None
    """For a calibrated model, those of `LEVELS` at which it would be filed without review."""
    date: datetime | None = None
    is_near_copy: bool = False
    """Whether a training document has the same text, or nearly."""
    under_parent: tuple[tuple[float, bool], ...] = ()
    """Those of `LEVELS` at which it would be filed under a parent, and whether rightly."""

    @property
    def is_right(self) -> bool:
        return set(self.truth) == set(self.labels)


@attrs.frozen
class ConfusionCounts:
    """The four counts of one category, or their sums over all. A ratio of nothing is 0."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def precision(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)

    @property
    def recall(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)

    @property
    def f1(self) -> float:
        return self.f(1)

    @property
    def error(self) -> float:
        return (self.fp + self.fn) / max(self.tp + self.fp + self.fn + self.tn, 1)

    def f(self, beta: float) -> float:
        """F-beta: recall counts `beta` times as much as precision."""
        hits = (1 + beta**2) * self.tp
        return hits / (hits + beta**2 * self.fn + self.fp) if hits else 0.0

    def to_dict(self, beta: float) -> dict[str, Any]:
        ratios = {name: getattr(self, name) for name in ("precision", "recall", "f1", "error")}
        return {
            "documents": self.tp + self.fn,
            "tp": self.tp,
            "fp": self.fp,
            "fn": self.fn,
            "tn": self.tn,
            **ratios,
            "f_beta": self.f(beta),
        }


class Evaluation(Tabular):
    """The measures of some outcomes. All are from 0 to 1. As a table, it has a row a category."""

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        seen_in_training: int = 0,
        taxonomy: Taxonomy | None = None,
    ) -> None:
        self.taxonomy = taxonomy
        """The labels' names and parents, if those are known."""
        self.seen_in_training = seen_in_training
        """How many of the documents the model was trained on, which flatters it."""
        self.outcomes = outcomes
        self.documents = len(outcomes)
        self.accuracy = fmean(outcome.is_right for outcome in outcomes)
        """The share of documents whose labels are exactly right."""
        true = Counter(label for outcome in outcomes for label in outcome.truth)
        given = Counter(label for outcome in outcomes for label in outcome.labels)
        hits = Counter(label for o in outcomes for label in o.labels if label in o.truth)
        self.categories = {
            label: ConfusionCounts(
                tp=hits[label],
                fp=given[label] - hits[label],
                fn=true[label] - hits[label],
                tn=self.documents - true[label] - given[label] + hits[label],
            )
            for label in sorted(true | given, key=lambda label: (-true[label], label))
        }
        tp, fp, fn = hits.total(), given.total() - hits.total(), true.total() - hits.total()
        self.micro = ConfusionCounts(
            tp, fp, fn, self.documents * len(self.categories) - tp - fp - fn
        )
        self.micro_f1 = self.micro.f1
        self.macro_f1 = self.macro("f1")
        self.error = self.micro.error
        """The share of wrong decisions, with one decision for each document and category."""

    def __repr__(self) -> str:
        return (
            f"<Evaluation of {self.documents} documents: accuracy {self.accuracy:.3f}, "
            f"micro F1 {self.micro_f1:.3f}, macro F1 {self.macro_f1:.3f}>"
        )

    def records(self) -> Iterator[dict[str, Any]]:
        names = self.names()
        for label, counts in self.categories.items():
            name = {"name": names.get(label, label)} if names else {}
            measures = {key: own for key, own in counts.to_dict(1).items() if key != "f_beta"}
            yield {"label": label, **name, **measures}

    def _caption(self) -> str:
        return f"{repr(self)[1:-1]}."

    def macro(self, measure: str) -> float:
        """A measure's mean over `categories`."""
        return fmean([getattr(counts, measure) for counts in self.categories.values()] or [0])

    def macro_f(self, beta: float) -> float:
        return fmean([counts.f(beta) for counts in self.categories.values()] or [0])

    @cached_property
    def breakevens(self) -> dict[str, float]:
        """For each label with test documents: the precision where it equals recall."""
        ranked = self._scored()
        supports = {label: c.tp + c.fn for label, c in self.categories.items()}
        return {label: _breakeven(ranked[label], n) for label, n in supports.items() if n}

    @cached_property
    def micro_breakeven(self) -> float:
        """The same with one threshold for all labels."""
        pairs = [pair for own in self._scored().values() for pair in own]
        return _breakeven(pairs, self.micro.tp + self.micro.fn)

    @cached_property
    def confusion(self) -> Counter[tuple[str | None, str | None]]:
        """Documents by true and predicted label. `None` is no label.

        With many labels, each missed one is paired with each that was wrongly given.
        """
        cells = Counter[tuple[str | None, str | None]]()
        for (truth, labels), count in Counter((o.truth, o.labels) for o in self.outcomes).items():
            missed: list[str | None] = [label for label in truth if label not in labels]
            extra: list[str | None] = [label for label in labels if label not in truth]
            pairs: list[tuple[str | None, str | None]] = [(a, a) for a in truth if a in labels]
            if missed or extra or not pairs:
                pairs += product(missed or [None], extra or [None])
            cells.update(dict.fromkeys(pairs, count))
        return cells

    @property
    def is_calibrated(self) -> bool:
        return any(outcome.filed_at is not None for outcome in self.outcomes)

    def coverage(self, level: float, *, parents: bool = True) -> dict[str, float | None]:
        """The share that `min_precision=level` files, and the precision that it reaches.

        Without `parents`, the documents that it files under a parent do not count.
        """
        filed = [outcome for outcome in self.outcomes if level in (outcome.filed_at or ())]
        above = [hit for o in self.outcomes if parents for at, hit in o.under_parent if at == level]
        hits = [label in outcome.truth for outcome in filed for label in outcome.labels] + above
        precision = fmean(hits or [0]) if filed or above else None
        return {"filed": (len(filed) + len(above)) / self.documents, "precision": precision}

    @property
    def files_under_parents(self) -> bool:
        return any(outcome.under_parent for outcome in self.outcomes)

    def precision_at(self, k: int) -> float:
        """The share of each document's `k` best labels that are true."""
        return at_k.precision(self._ranked, k)

    def recall_at(self, k: int) -> float:
        """The share of each document's true labels that are among its `k` best."""
        return at_k.recall(self._ranked, k)

    def ndcg_at(self, k: int) -> float:
        """The discounted cumulative gain of the `k` best labels, over the most that it could be."""
        return at_k.ndcg(self._ranked, k)

    @cached_property
    def _ranked(self) -> at_k.Rankings:
        return at_k.Rankings.of((o.scores, o.truth) for o in self.outcomes)

    def by_level(self) -> dict[int, "Evaluation"]:
        """The same at each level of the hierarchy, from 1, with labels replaced by their ancestors.

        It takes the documents that have, or are given, a label as deep as that.
        """
        if not (self.taxonomy and self.taxonomy.has_hierarchy):
            return {}
        lineage, levels = cache(self.taxonomy.lineage), defaultdict(list)

        @cache
        def by_level(labels: tuple[str, ...]) -> dict[int, tuple[str, ...]]:
            found: dict[int, tuple[str, ...]] = {}
            for label, level in {k: v for own in labels for k, v in lineage(own).items()}.items():
                found[level] = (*found.get(level, ()), label)
            return found

        for o in self.outcomes:
            true, given = by_level(o.truth), by_level(o.labels)
            for level in true.keys() | given.keys():
                own = true.get(level, ()), given.get(level, ())
                levels[level].append(Outcome(o.id, *own, {}, o.language))
        return {level: Evaluation(levels[level]) for level in sorted(levels)}

    def names(self, language: str | None = None) -> dict[str, str]:
        """Of the labels and their ancestors: in `language`, or else in that of most documents."""
        language = language and language_of_names(self.taxonomy, language)
        if not self.taxonomy:
            return {}
        commonest = Counter(o.language for o in self.outcomes).most_common(1)[0][0]
        return self.taxonomy.names_of(
            self.taxonomy.labels, (language or commonest, commonest, "en")
        )

    def coverage_by_label(self, level: float) -> dict[str, dict[str, float | None]]:
        """For each label: the share of its documents filed under it, and their precision."""
        filed = [outcome for outcome in self.outcomes if level in (outcome.filed_at or ())]
        given = Counter(label for outcome in filed for label in outcome.labels)
        hits = Counter(label for o in filed for label in o.labels if label in o.truth)
        return {
            label: {
                "filed": hits[label] / (counts.tp + counts.fn) if counts.tp + counts.fn else None,
                "precision": hits[label] / given[label] if given[label] else None,
            }
            for label, counts in self.categories.items()
        }

    @property
    def near_copies(self) -> int:
        return sum(outcome.is_near_copy for outcome in self.outcomes)

    def without_near_copies(self) -> "Evaluation | None":
        """The same for the documents that are new to the model, if only some are."""
        new = [outcome for outcome in self.outcomes if not outcome.is_near_copy]
        return Evaluation(new) if 0 < len(new) < self.documents else None

    def by_period(self) -> dict[str, "Evaluation"]:
        """The same for each month of the dated documents, or each week if they span few."""
        dated = sorted((o.date, n) for n, o in enumerate(self.outcomes) if o.date)
        is_short = dated and dated[-1][0] - dated[0][0] < _LONGEST_IN_WEEKS
        periods = defaultdict(list)
        for date, number in dated:
            periods[f"{date:%G-W%V}" if is_short else f"{date:%Y-%m}"].append(self.outcomes[number])
        return {period: Evaluation(periods[period]) for period in sorted(periods)}

    def summary(self) -> dict[str, Any]:
        coverage = {str(level): self.coverage(level) for level in LEVELS if self.is_calibrated}
        found = {name: getattr(self, name) for name in _HEADLINE} | {"min_precision": coverage}
        if self.files_under_parents:
            found["without_parents"] = {str(p): self.coverage(p, parents=False) for p in LEVELS}
        return found

    @cached_property
    def reliability(self) -> list[tuple[float, float, int]]:
        """For each tenth of top scores that occurs: its mean, the share that is right, its size."""
        bins = defaultdict(list)
        for outcome in self.outcomes:
            for label, probability in islice(outcome.scores.items(), 1):
                bins[min(int(probability * 10), 9)].append((probability, label in outcome.truth))
        return [
            (fmean(c for c, _ in own), fmean(r for _, r in own), len(own))
            for _, own in sorted(bins.items())
        ]

    @property
    def calibration_error(self) -> float:
        """The expected calibration error of the top label, in ten bins."""
        gaps = sum(abs(probability - right) * size for probability, right, size in self.reliability)
        return gaps / max(sum(size for _, _, size in self.reliability), 1)

    def by_language(self) -> dict[str, "Evaluation"]:
        """The same measures for each language, the commonest first."""
        groups = defaultdict(list)
        for outcome in self.outcomes:
            groups[outcome.language].append(outcome)
        ranked = sorted(groups, key=lambda language: (-len(groups[language]), language))
        return {language: Evaluation(groups[language]) for language in ranked}

    def to_dict(self, beta: float = 1.0, names_in: str | None = None) -> dict[str, Any]:
        by_language = {code: part._measures(beta) for code, part in self.by_language().items()}
        notes: dict[str, Any] = {
            "seen_in_training": self.seen_in_training,
            "near_copies": self.near_copies,
            "without_near_copies": (new := self.without_near_copies()) and new.summary(),
            "periods": {period: part.summary() for period, part in self.by_period().items()},
            "beta": beta,
            "macro_covers": MACRO_COVERS,
        }
        if levels := self.by_level():
            notes["levels"] = [{"level": n, **part._averages()} for n, part in levels.items()]
        if names := self.names(names_in):
            notes["names"] = {label: names[label] for label in self.categories if label in names}
        return {**self._measures(beta), **notes, "languages": by_language}

    def _scored(self) -> dict[str, list[tuple[float, bool]]]:
        """For each label, the documents' scores and whether it is true of them."""
        scored = defaultdict(list)
        for outcome in self.outcomes:
            for label, score in outcome.scores.items():
                scored[label].append((score, label in outcome.truth))
        return scored

    def _averages(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in _HEADLINE},
            "micro_precision": self.micro.precision,
            "micro_recall": self.micro.recall,
            "macro_precision": self.macro("precision"),
            "macro_recall": self.macro("recall"),
        }

    def _measures(self, beta: float) -> dict[str, Any]:
        by_label = {str(p): self.coverage_by_label(p) for p in LEVELS if self.is_calibrated}
        return {
            **self.summary(),
            **self._averages(),
            **{f"precision_at_{k}": self.precision_at(k) for k in RANKS},
            **{f"recall_at_{k}": self.recall_at(k) for k in RANKS},
            **{f"ndcg_at_{k}": self.ndcg_at(k) for k in RANKS},
            "error": self.error,
            "micro_f_beta": self.micro.f(beta),
            "macro_f_beta": self.macro_f(beta),
            "micro_breakeven": self.micro_breakeven,
            "macro_breakeven": fmean(self.breakevens.values() or [0]),
            "calibration_error": self.calibration_error if self.is_calibrated else None,
            "categories": {
                label: counts.to_dict(beta)
                | {"breakeven": self.breakevens.get(label)}
                | {"min_precision": {level: own[label] for level, own in by_label.items()}}
                for label, counts in self.categories.items()
            },
            "confusion": [
                {"true": true, "predicted": given, "documents": count}
                for (true, given), count in self.confusion.most_common()
            ],
        }


def _breakeven(scored: list[tuple[float, bool]], true: int) -> float:
    """Precision equals recall when as many are given as are true. Tied scores share the places."""
    if not scored or not true:
        return 0.0
    given = min(true, len(scored))
    last = sorted(score for score, _ in scored)[-given]
    above, tied = [h for s, h in scored if s > last], [h for s, h in scored if s == last]
    return (sum(above) + (given - len(above)) * fmean(tied)) / true
