"""What a comparison found."""

import os
import platform
from collections.abc import Sequence
from functools import cached_property
from importlib import metadata
from statistics import fmean, stdev
from typing import Any

import attrs

from awacate.components.component import Component
from awacate.components.options import describe
from awacate.errors import AwacateError, counted
from awacate.system.system import CategorisationSystem

from .measures import MACRO_COVERS, Evaluation
from .significance import LEVEL, TEST_NAME
from .trial import Trial

_MOST_LINES = 11


@attrs.frozen(eq=False)
class Row:
    """One configuration, with its trial on each split or the reason that it has none."""

    name: str
    system: CategorisationSystem | None
    trials: Sequence[Trial] = ()
    failure: str | None = None
    p_value: float | None = None
    """Against the best row."""
    curve: Sequence[tuple[int, Evaluation]] = ()
    """With `learning_curve`: each mean number of training documents, and how that did."""

    @cached_property
    def pooled(self) -> Evaluation:
        """The test documents of all the splits together."""
        return Evaluation([o for trial in self.trials for o in trial.evaluation.outcomes])

    @property
    def ties_with_best(self) -> bool:
        return self.p_value is not None and self.p_value >= LEVEL

    @property
    def verdict(self) -> str:
        if self.p_value is None:
            return "best"
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return f"{'cannot be told apart' if self.ties_with_best else 'worse'} ({p})"

    def mean(self, measure: str) -> float:
        """Over the splits, of an attribute of `Evaluation` or `Trial`."""
        return fmean(self._values(measure))

    def spread(self, measure: str) -> float | None:
        """The standard deviation over the splits, if there are several."""
        return stdev(self._values(measure)) if len(self.trials) > 1 else None

    def summary(self) -> dict[str, Any]:
        if not self.trials:
            return {"name": self.name, "failure": self.failure}
        return {
            "name": self.name,
            "micro_f1": self.mean("micro_f1"),
            "micro_f1_spread": self.spread("micro_f1"),
            "macro_f1": self.mean("macro_f1"),
            "macro_f1_spread": self.spread("macro_f1"),
            "accuracy": self.mean("accuracy"),
            "error": self.mean("error"),
            "features": round(self.mean("features")),
            "train_seconds": self.mean("train_seconds"),
            "classify_seconds": self.mean("classify_seconds"),
            "peak_mb": max(self._values("peak_mb")),
            "p_value": self.p_value,
            "ties_with_best": self.ties_with_best,
            "failure": None,
        }

    def curve_by_language(self) -> dict[str, list[tuple[int, float]]]:
        """Training documents and micro F1 in percent: in all, and for the commonest languages."""
        parts = [(size, {"all": found, **found.by_language()}) for size, found in self.curve]
        names = list(parts[-1][1])[:_MOST_LINES] if len(parts[-1][1]) > 2 else ["all"]
        return {
            name: [(size, 100 * own[name].micro_f1) for size, own in parts if name in own]
            for name in names
        }

    def predictions(self) -> list[dict[str, Any]]:
        return [
            {
                "split": split,
                "id": o.id,
                "true": o.truth,
                "labels": o.labels,
                "language": o.language,
            }
            for split, trial in enumerate(self.trials, 1)
            for o in trial.evaluation.outcomes
        ]

    def to_dict(self) -> dict[str, Any]:
        details = {"config": self.system and _described(self.system.settings)}
        if self.trials:
            details |= {"pooled": self.pooled.to_dict(), "predictions": self.predictions()}
        if self.curve:
            details["learning_curve"] = [
                {
                    "documents": size,
                    "accuracy": found.accuracy,
                    "micro_f1": found.micro_f1,
                    "languages": {code: own.micro_f1 for code, own in found.by_language().items()},
                }
                for size, found in self.curve
            ]
        return self.summary() | details

    def _values(self, measure: str) -> list[float]:
        return [getattr(t if hasattr(t, measure) else t.evaluation, measure) for t in self.trials]


@attrs.frozen
class Comparison:
    rows: list[Row]
    """By mean micro F1, the best first and failures last."""
    evaluator: Component | None
    """`None` where a test corpus was given."""
    splits: int
    documents: int
    seed: int

    @property
    def best(self) -> CategorisationSystem:
        if self.rows[0].failure or not self.rows[0].system:
            raise AwacateError(f"every config failed. The first: {self.rows[0].failure}")
        return self.rows[0].system

    @property
    def versions(self) -> dict[str, str]:
        packages = {name: metadata.version(name) for name in ("awacate", "numpy", "scipy", "numba")}
        return {"python": platform.python_version(), **packages}

    @property
    def notes(self) -> list[str]:
        """How to read the table."""
        by = (
            f"by {self.evaluator.component_title}, seed {self.seed}"
            if self.evaluator
            else "as given"
        )
        return [
            f"{counted(self.documents, 'document')}, in {counted(self.splits, 'split')} {by}.",
            *["Figures are means, ± the standard deviation over the splits."] * (self.splits > 1),
            f"Against the best: a {TEST_NAME}, at the level {LEVEL}.",
            f"Macro F1 covers {MACRO_COVERS}.",
        ]

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page."""
        from . import reports

        reports.save("comparison.html", path, comparison=self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "evaluator": self.evaluator and _described(self.evaluator),
            "splits": self.splits,
            "seed": self.seed,
            "versions": self.versions,
            "test": TEST_NAME,
            "rows": [row.to_dict() for row in self.rows],
        }


def _described(value: Any) -> Any:
    """As in a config. A class with no name has no such form."""
    try:
        return describe(value) if isinstance(value, Component) else value.to_table()
    except AwacateError:
        return repr(value)
