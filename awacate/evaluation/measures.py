"""How well predicted labels agree with true ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import attrs

MACRO_COVERS = "every label that is true of, or predicted for, at least one test document"


@attrs.frozen
class Outcome:
    """One test document. True labels are spelt as the model spells them."""

    id: str | int | None
    truth: tuple[str, ...]
    labels: tuple[str, ...]
    scores: dict[str, float]
    language: str

    @property
    def is_right(self) -> bool:
        return set(self.truth) == set(self.labels)


@attrs.frozen
class Contingency:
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

    def to_dict(self) -> dict[str, Any]:
        ratios = {name: getattr(self, name) for name in ("precision", "recall", "f1", "error")}
        return {"documents": self.tp + self.fn, **attrs.asdict(self), **ratios}


class Evaluation:
    """The measures of some outcomes. All are from 0 to 1."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.outcomes = outcomes
        self.documents = len(outcomes)
        self.accuracy = fmean(outcome.is_right for outcome in outcomes)
        """The share of documents whose labels are exactly right."""
        true = Counter(label for outcome in outcomes for label in outcome.truth)
        given = Counter(label for outcome in outcomes for label in outcome.labels)
        hits = Counter(label for o in outcomes for label in o.labels if label in o.truth)
        self.categories = {
            label: Contingency(
                tp=hits[label],
                fp=given[label] - hits[label],
                fn=true[label] - hits[label],
                tn=self.documents - true[label] - given[label] + hits[label],
            )
            for label in sorted(true | given, key=lambda label: (-true[label], label))
        }
        cells = [attrs.astuple(category) for category in self.categories.values()]
        self.micro = Contingency(*map(sum, zip((0, 0, 0, 0), *cells, strict=True)))
        self.micro_f1 = self.micro.f1
        self.macro_f1 = self.macro("f1")

    def __repr__(self) -> str:
        return (
            f"<Evaluation of {self.documents} documents: accuracy {self.accuracy:.3f}, "
            f"micro F1 {self.micro_f1:.3f}, macro F1 {self.macro_f1:.3f}>"
        )

    def macro(self, measure: str) -> float:
        """A measure's mean over `categories`."""
        return fmean([getattr(counts, measure) for counts in self.categories.values()] or [0])

    def by_language(self) -> dict[str, "Evaluation"]:
        """The same measures for each language, the commonest first."""
        groups = defaultdict(list)
        for outcome in self.outcomes:
            groups[outcome.language].append(outcome)
        ranked = sorted(groups, key=lambda language: (-len(groups[language]), language))
        return {language: Evaluation(groups[language]) for language in ranked}

    def to_dict(self) -> dict[str, Any]:
        by_language = {code: part._measures() for code, part in self.by_language().items()}
        return {**self._measures(), "macro_covers": MACRO_COVERS, "languages": by_language}

    def _measures(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "accuracy": self.accuracy,
            "micro_f1": self.micro_f1,
            "macro_f1": self.macro_f1,
            "micro_precision": self.micro.precision,
            "micro_recall": self.micro.recall,
            "macro_precision": self.macro("precision"),
            "macro_recall": self.macro("recall"),
            "error": self.micro.error,
            "categories": {label: counts.to_dict() for label, counts in self.categories.items()},
        }
