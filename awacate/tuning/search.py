"""Optuna's TPE proposes the trials, and those below the median of the others stop early."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import attrs

from awacate.components import hooks
from awacate.errors import needing
from awacate.runtime.executor import spread

from .space import Dimension
from .trials import Bench, Result, Task

_FEWEST_FOR_A_MEDIAN, _RANDOM_AT_FIRST = 4, 6


def import_optuna() -> Any:
    with needing("tune", "tuning"):
        import optuna
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna


@attrs.define
class Search:
    """What it has found so far stays here, however it is stopped."""

    bench: Bench
    space: dict[str, Dimension]
    on_best: Callable[[dict[str, Any]], None]
    tried: list[tuple[dict[str, Any], Result]] = attrs.Factory(list)
    best: dict[str, Any] = attrs.Factory(dict)
    """The changes to the starting config."""
    _best_score: float = -1

    def run(self, deadline: float, most: float, seed: int) -> None:
        optuna, asked = import_optuna(), deque[tuple[Any, Task]]()
        sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_AT_FIRST, seed=seed)
        study = optuna.create_study(direction="maximize", sampler=sampler)

        def tasks() -> Iterator[Task]:
            """The first is the starting config. An executor takes some ahead of their results."""
            while time.time() < deadline and (count := len(self.tried) + len(asked)) < most:
                trial = study.ask() if count else None
                changes = {k: own.suggest(trial, k) for k, own in self.space.items() if trial}
                changes = {k: own for k, own in changes.items() if own != self.space[k].start}
                recounts = any(self.space[key].changes_terms for key in changes)
                asked.append((trial, Task(changes, recounts, self._bars(), deadline)))
                yield asked[-1][1]

        shown, started = 0, time.time()
        with hooks.stage("Searching", max(1, round(deadline - started))) as advance:
            for result in spread(self.bench, tasks()):
                trial, task = asked.popleft()
                self._note(task.changes, result)
                if trial and result.scores and not result.failure:
                    study.tell(trial, self._estimate(result.scores))
                elif trial:
                    study.tell(trial, state=optuna.trial.TrialState.FAIL)
                advance(-shown + (shown := round(time.time() - started)))

    @property
    def finished(self) -> list[list[float]]:
        folds = len(self.bench.folds)
        return [own.scores for _, own in self.tried if len(own.scores) == folds]

    def _note(self, changes: dict[str, Any], result: Result) -> None:
        if result.scores or result.failure:
            self.tried.append((changes, result))
        if len(result.scores) == len(self.bench.folds) and result.scores[-1] > self._best_score:
            self.best, self._best_score = changes, result.scores[-1]
            if changes:
                self.on_best(changes)

    def _bars(self) -> list[float]:
        if len(finished := self.finished) < _FEWEST_FOR_A_MEDIAN:
            return []
        return list(map(median, zip(*finished, strict=True)))

    def _estimate(self, scores: list[float]) -> float:
        """Of a whole trial's score. The folds that one has missed may be easier or harder."""
        usual = [own[-1] - own[len(scores) - 1] for own in self.finished]
        return scores[-1] + median(usual or [0])
