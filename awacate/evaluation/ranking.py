"""What a comparison found."""

import os
import platform
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import metadata
from statistics import fmean, stdev
from typing import Any

import attrs

from awacate.components import hooks
from awacate.components.component import Component
from awacate.components.options import describe
from awacate.errors import AwacateError, counted
from awacate.frames import Tabular
from awacate.system.system import CategorisationSystem

from . import reports
from .measures import MACRO_COVERS, Evaluation
from .reports.wording import seconds
from .significance import LEVEL, TEST_NAME
from .table import Table
from .trial import Trial

_MOST_LINES = 11


@attrs.frozen
class Contrast:
    """A row's micro F1 less the baseline's, with the 95% interval of that."""

    difference: float
    low: float
    high: float
    p_value: float
    p_holm: float
    """Corrected for the number of rows."""
    is_with_best: bool


@attrs.frozen(eq=False)
class Row:
    """One configuration, with its trial on each split or the reason that it has none."""

    config: str
    varied: dict[str, Any]
    """The values of those varied settings that apply to it."""
    system: CategorisationSystem | None = None
    trials: Sequence[Trial] = ()
    failure: str | None = None
    contrast: Contrast | None = None
    """The baseline has none."""
    is_best: bool = False
    curve: Sequence[tuple[int, Evaluation]] = ()
    """With `learning_curve`: each mean number of training documents, and how that did."""

    @cached_property
    def pooled(self) -> Evaluation:
        """The test documents of all the splits together."""
        return Evaluation([o for trial in self.trials for o in trial.evaluation.outcomes])

    @property
    def name(self) -> str:
        return " ".join([self.config, *(f"{key}={value}" for key, value in self.varied.items())])

    @property
    def p_value(self) -> float | None:
        return self.contrast.p_value if self.contrast else None

    @property
    def ties_with_best(self) -> bool:
        return bool(self.contrast and self.contrast.is_with_best and self.contrast.p_holm >= LEVEL)

    @property
    def verdict(self) -> str:
        if not (found := self.contrast):
            return "best" if self.is_best else "baseline"
        p = "p < 0.001" if found.p_holm < 0.001 else f"p = {found.p_holm:.3f}"
        way = "better" if found.difference > 0 else "worse"
        return f"{way if found.p_holm < LEVEL else 'cannot be told apart'} ({p})"

    def naming(self, keys: Sequence[str]) -> list[str]:
        return [self.config, *(str(self.varied.get(key, "-")) for key in keys)]

    def failed(self, error: Exception | str) -> "Row":
        hooks.notice(f"{self.name} failed: {error}")
        return attrs.evolve(self, failure=str(error))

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
            **{
                name: getattr(self.contrast, name, None)
                for name in ("difference", "low", "high", "p_holm")
            },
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
        details = {
            "config": self.system and _described(self.system.settings),
            "varied": self.varied,
        }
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
class Comparison(Tabular):
    rows: list[Row]
    """By mean micro F1, the best first and failures last."""
    evaluator: Component | None
    """`None` where a test corpus was given."""
    splits: int
    documents: int
    seed: int
    checksum: str
    """The start of a SHA-256 of the texts and their labels."""
    sources: dict[str, str | None]

    @property
    def varied(self) -> list[str]:
        return list(dict.fromkeys(key for row in self.rows for key in row.varied))

    @property
    def baseline(self) -> Row:
        return next((row for row in self.rows if row.trials and not row.contrast), self.rows[0])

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
            f"{counted(self.documents, 'document')}, in {counted(self.splits, 'split')} {by}. "
            f"Their checksum is {self.checksum}.",
            *["Figures are means, ± the standard deviation over the splits."] * (self.splits > 1),
            f"Differences are from {self.baseline.name}, with 95% intervals by a paired bootstrap.",
            f"p is from a {TEST_NAME}, with Holm's correction, at the level {LEVEL}.",
            f"Macro F1 covers {MACRO_COVERS}.",
            *(f"Left out, as it failed: {row.name}." for row in self.rows if row.failure),
        ]

    def records(self) -> Iterator[dict[str, Any]]:
        """A failed row has its `failure`, and no measures."""
        blank, keys = dict.fromkeys(self.rows[0].summary()), self.varied
        for row in self.rows:
            yield (
                blank
                | row.summary()
                | {"config": row.config}
                | {k: row.varied.get(k) for k in keys}
            )

    def table(self) -> Table:
        """As it is printed."""
        done, keys = [row for row in self.rows if row.trials], self.varied
        against = f"against the {'best' if self.baseline.is_best else 'baseline'}"
        header = ["config", *keys, "micro F1", "macro F1", "error", "features", "train", "classify"]
        rows = [[*row.naming(keys), *_cells(row)] for row in done]
        return Table([*header, "memory", "difference", against], rows, 1 + len(keys), self.notes)

    def to_latex(self) -> str:
        """Without the costs, which depend on the machine. It needs the package booktabs."""
        return self.table().without("features", "train", "classify", "memory").to_latex()

    def _caption(self) -> str:
        return " ".join(self.notes)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page."""
        reports.save("comparison.html", path, self.sources, comparison=self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "evaluator": self.evaluator and _described(self.evaluator),
            "splits": self.splits,
            "seed": self.seed,
            "checksum": self.checksum,
            "baseline": self.baseline.name,
            "versions": self.versions,
            "test": TEST_NAME,
            "rows": [row.to_dict() for row in self.rows],
        }


def _cells(row: Row) -> list[Any]:
    found, contrast = row.summary(), row.contrast

    def with_spread(measure: str) -> str:
        spread = found[f"{measure}_spread"]
        return f"{100 * found[measure]:.1f}" + ("" if spread is None else f" ± {100 * spread:.1f}")

    gaps = [100 * gap for gap in attrs.astuple(contrast)[:3]] if contrast else None
    return [
        with_spread("micro_f1"),
        with_spread("macro_f1"),
        f"{found['error']:.4f}",
        f"{found['features']:,}",
        seconds(found["train_seconds"]),
        seconds(found["classify_seconds"]),
        f"{found['peak_mb']:.0f} MB",
        "{:+.1f} ({:+.1f} to {:+.1f})".format(*gaps) if gaps else "",
        row.verdict,
    ]


def _described(value: Any) -> Any:
    """As in a config. A class with no name has no such form."""
    try:
        return describe(value) if isinstance(value, Component) else value.to_table()
    except AwacateError:
        return repr(value)
