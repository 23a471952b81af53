"""Tunes on some of a corpus, and tests the gain on the rest."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs
from numpy.random import default_rng

from awacate.classifiers.base import Classifier
from awacate.components import hooks
from awacate.components.options import options_of
from awacate.corpus import as_documents
from awacate.errors import ConfigError, CorpusError, counted
from awacate.evaluation.evaluate import evaluate, with_labels
from awacate.evaluation.measures import Evaluation
from awacate.evaluation.significance import LEVEL, interval, p_value
from awacate.frames import Tabular
from awacate.system.config.settings import Settings
from awacate.system.config.sources import ConfigSource
from awacate.system.preprocessing import preprocess
from awacate.system.splitting.groups import Groups
from awacate.system.splitting.holdout import Holdout
from awacate.system.system import CategorisationSystem

from .search import Search, import_optuna
from .space import Dimension, space_of
from .trials import Bench, Result

_FEWEST_DOCUMENTS = 30
_TEST_SHARE, _MOST_TESTED = 0.25, 10_000
_RESERVE, _SPARE_SECONDS = 1.5, 1.0
"""For the final test: times what the starting config's took, and a little more."""
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_TIME = re.compile(r"(\d+(?:[.,]\d+)?) *(h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)\b *")


@attrs.frozen
class Tuning(Tabular):
    """As a table, it has a row for each trial."""

    start: CategorisationSystem
    changes: dict[str, Any]
    """The best that the search found."""
    before: Evaluation
    after: Evaluation
    """Of the starting config and of the best, on the documents that the search never saw."""
    interval: tuple[float, float]
    """Of the gain, at 90%."""
    p_value: float
    """One-sided."""
    trials: list[tuple[dict[str, Any], Result]]
    folds: int
    space: dict[str, Dimension]

    @property
    def gain(self) -> float:
        return self.after.micro_f1 - self.before.micro_f1

    @property
    def is_better(self) -> bool:
        return self.p_value < LEVEL

    @property
    def system(self) -> CategorisationSystem:
        """The starting one, unless the best is significantly better."""
        return _changed(self.start, self.changes if self.is_better else {})

    @property
    def verdict(self) -> str:
        if not self.changes:
            return "No trial beat the starting config, which is kept."
        low, high = (100 * end for end in self.interval)
        found = (
            f"On {counted(self.before.documents, 'document')} that the search never saw, micro F1 "
            f"went from {100 * self.before.micro_f1:.1f} to {100 * self.after.micro_f1:.1f}: "
            f"{100 * self.gain:+.1f}, with a 90% interval from {low:+.1f} to {high:+.1f}."
        )
        if self.is_better:
            return found
        noise = f"A permutation test cannot tell that from noise (p = {self.p_value:.2f})"
        why = noise if self.gain > 0 else "That is no gain"
        return f"{found} {why}, so the starting config is kept."

    def records(self) -> Iterator[dict[str, Any]]:
        start = {key: own.start for key, own in self.space.items()}
        for changes, (scores, failure) in self.trials:
            found = {"micro_f1": scores[-1] if scores else None, "folds": len(scores)}
            yield found | start | changes | {"failure": failure}

    def to_dict(self) -> dict[str, Any]:
        found = {
            name: getattr(self, name)
            for name in ("changes", "gain", "interval", "p_value", "is_better")
        }
        tested = {"before": self.before.summary(), "after": self.after.summary()}
        return found | tested | {"config": self.system.config, "trials": list(self.records())}

    def _caption(self) -> str:
        return self.verdict


def tune(
    documents: Iterable[Any],
    config: ConfigSource | CategorisationSystem = "default",
    *,
    budget: str | float = "10m",
    trials: int | None = None,
    seed: int = 0,
    on_best: Callable[[CategorisationSystem], None] | None = None,
) -> Tuning:
    """Search the options of a config for `budget`, in seconds or such as `1h30m`, or for `trials`.

    `on_best` is given each system that is the best so far. Ctrl-C ends the search, and what it has
    found is then tested as usual.
    """
    deadline = time.time() + seconds_in(budget)
    if trials is not None and trials < 2:
        raise ConfigError(f"`trials=` must be at least 2, as the first is the start, not {trials}.")
    import_optuna()
    start = (
        config
        if isinstance(config, CategorisationSystem)
        else CategorisationSystem.from_config(config)
    )
    corpus = preprocess(as_documents(documents))
    settled = start.settled_for(corpus)
    _refuse_slow_bystanders(settled.settings)
    if not (space := space_of(settled.settings)):
        raise ConfigError("no option of this config has a range to search. Start from another.")
    corpus = with_labels(corpus, settled.settings.labels == "multi")
    groups = Groups.of(corpus)
    if groups.sizes.sum() < _FEWEST_DOCUMENTS:
        raise CorpusError(f"tuning needs {_FEWEST_DOCUMENTS} labelled documents or more. Add some.")
    holdout = Holdout(test_share=min(_TEST_SHARE, _MOST_TESTED / len(corpus)))
    ((rows, tested_rows),) = holdout.split_groups(groups, default_rng(seed))
    searched, tested = [corpus[n] for n in rows], [corpus[n] for n in tested_rows]

    def test(changes: dict[str, Any]) -> Evaluation:
        return evaluate(_changed(settled, changes).train(searched), tested)

    started = time.time()
    before = test({})
    deadline -= _RESERVE * (time.time() - started) + _SPARE_SECONDS
    with hooks.quietly():
        bench = Bench.of(settled, searched)
    search = Search(bench, space, lambda best: on_best(_changed(start, best)) if on_best else None)
    try:
        search.run(deadline, trials or math.inf, seed)
    except KeyboardInterrupt:
        if len(search.finished) < 2:
            raise
        hooks.notice("Stopped. Testing the best so far.")
    if len(search.finished) < 2:
        failure = next((own.failure for _, own in search.tried if own.failure), None)
        raise ConfigError(f"no trial was finished. {failure or 'Give it a larger budget.'}")
    with hooks.quietly():
        after = test(search.best) if search.best else before
    pair = after.outcomes, before.outcomes, groups.of_document[tested_rows]
    p = p_value(*pair) / 2 if after.micro_f1 > before.micro_f1 else 1 - p_value(*pair) / 2
    ends = interval(*pair, level=1 - 2 * LEVEL)
    return Tuning(start, search.best, before, after, ends, p, search.tried, len(bench.folds), space)


def _refuse_slow_bystanders(settings: Settings) -> None:
    for own in settings.components:
        has_ranges = any(field.metadata.get("search") for field in options_of(type(own)).values())
        if isinstance(own, Classifier) and own.is_slow_to_fit and not has_ranges:
            raise ConfigError(
                f"{own.component_title} has no range to search, yet every trial would train it "
                "again. Tune a config without it, then add it to that config's [classifier] table."
            )


def seconds_in(budget: str | float) -> float:
    if isinstance(budget, int | float):
        seconds = float(budget)
    else:
        spaced = re.sub(r"(?<=[a-z])(?=\d)", " ", str(budget).strip().lower())
        parts = [] if _TIME.sub("", spaced) else _TIME.findall(spaced)
        seconds = sum(float(number.replace(",", ".")) * _SECONDS[unit[0]] for number, unit in parts)
    if not 0 < seconds < math.inf:
        raise ConfigError(f"the budget must be a time, such as 90s, 10m or 1h30m, not {budget!r}.")
    return seconds


def _changed(system: CategorisationSystem, changes: dict[str, Any]) -> CategorisationSystem:
    return system.from_config(system.config, changes) if changes else system
