"""Runs several configurations on the same splits, each in a process of its own."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.options import build
from awacate.corpus import Document, as_documents
from awacate.errors import AwacateError, ConfigError, CorpusError, suggest
from awacate.matrices import Array
from awacate.runtime.executor import is_spreading, spread
from awacate.runtime.isolation import isolated
from awacate.system.config.sources import parse_value
from awacate.system.preprocessing import preprocess
from awacate.system.splitting.evaluator import Evaluator, Split
from awacate.system.splitting.groups import Groups
from awacate.system.system import CategorisationSystem
from awacate.system.training.labels import is_multi_label

from .evaluate import fair_sample, with_labels
from .grid import Candidates, Changes, rows_of
from .learning_curve import smaller_splits
from .ranking import Comparison, Contrast, Row
from .reports import wording
from .several import Comparisons
from .significance import holm, interval, p_value
from .trial import Trial, run_trial, warm_up


def compare(
    documents: Iterable[Any],
    configs: Candidates = ("default",),
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    changes: Changes = (),
    evaluator: Evaluator | str | Mapping[str, Any] | None = None,
    test: Iterable[Any] | None = None,
    seed: int = 0,
    learning_curve: bool = False,
    baseline: str | None = None,
) -> Comparison:
    """Rank presets, files, dicts or systems, each with every combination of the values of `vary`.

    The splits are `evaluator`'s, else those of the first config's. With `test`, there is one:
    `documents` against `test`. A config that fails becomes a row with a `failure`. An option is
    varied only where it applies. Each row is set against the one named `baseline`, or the best.
    """
    return _prepared(
        documents, configs, test, vary, changes, evaluator, seed, learning_curve, baseline
    )()


def _prepared(
    documents: Iterable[Any],
    configs: Candidates,
    test: Iterable[Any] | None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    changes: Changes = (),
    evaluator: Evaluator | str | Mapping[str, Any] | None = None,
    seed: int = 0,
    learning_curve: bool = False,
    baseline: str | None = None,
) -> Callable[[], Comparison]:
    """Checks and splits at once, and returns what does the training."""
    if evaluator and test is not None:
        raise ConfigError("give an evaluator or a test corpus, not both.")
    if any(key.partition(".")[0] == "evaluator" for key in vary or ()):
        raise ConfigError("all the rows share their splits, so the evaluator cannot be varied.")
    rows = rows_of(configs, vary or {}, changes)
    systems = [row.system for row in rows if row.system]
    if not systems:
        raise ConfigError(rows[0].failure if rows else "there is no config to compare.")
    baseline = baseline and _row_called(baseline, [row.name for row in rows])
    sources = {"Corpus": wording.sources(documents), "Tested on": wording.sources(test)}
    documents, test = as_documents(documents), None if test is None else as_documents(test)
    checksum = _checksum([*documents, *(test or ())])
    corpus, tested = list(preprocess(documents)), None if test is None else preprocess(test)
    multi_label = all(is_multi_label(corpus, system.settings.labels) for system in systems)
    if tested is None:
        corpus = with_labels(corpus, multi_label)
        evaluator = build("evaluator", evaluator or systems[0].settings.evaluator or "holdout")
        assert isinstance(evaluator, Evaluator)
        splits = evaluator.splits(corpus, default_rng(seed))
    else:
        size, corpus, evaluator = (
            len(corpus),
            corpus + fair_sample(with_labels(tested, multi_label)),
            None,
        )
        splits = [(np.arange(size), np.arange(size, len(corpus)))]
    groups = Groups.of(corpus).of_document
    smaller = smaller_splits(corpus, splits, groups, default_rng(seed)) if learning_curve else []
    work, tested_groups = splits + smaller, groups[np.concatenate([own for _, own in splits])]

    def run() -> Comparison:
        with hooks.stage("Comparing", len(systems) * len(work)) as advance:
            if is_spreading():
                done = _spread_out(rows, corpus, work, advance)
            else:
                done = [_tried(row, corpus, work, advance) if row.system else row for row in rows]
        if learning_curve:
            done = [_with_curve(row, work, len(splits)) if row.trials else row for row in done]
        ranked = _ranked(done, tested_groups, baseline)
        return Comparison(ranked, evaluator, len(splits), len(corpus), seed, checksum, sources)

    return run


def _row_called(name: str, names: list[str]) -> str:
    """Its values may be spelt as they were for `vary`, as 1e-3 is for 0.001."""
    for own in name, re.sub(r"(?<==)\S+", lambda value: str(parse_value(value[0])), name):
        if own in names:
            return own
    raise ConfigError(f"no row is called {name!r}. {suggest(name, names)}")


def compare_each(
    corpora: Mapping[str, Iterable[Any]],
    configs: Candidates = ("default",),
    *,
    tests: Mapping[str, Iterable[Any]] | None = None,
    **options: Any,
) -> Comparisons:
    """`compare` on each of several corpora, by name. `tests` has a test corpus for each."""
    if not corpora or (tests is not None and tests.keys() != corpora.keys()):
        raise ConfigError("give at least one corpus, and a test corpus for each or for none.")
    runs = {}
    for name, corpus in corpora.items():
        try:
            runs[name] = _prepared(corpus, configs, tests[name] if tests else None, **options)
        except CorpusError as error:
            raise CorpusError(f"{name}: {error}") from error
    return Comparisons({name: run() for name, run in runs.items()})


def _with_curve(row: Row, work: list[Split], splits: int) -> Row:
    """Its first trials are on whole training sets, and each further run of them on smaller ones."""
    curve = []
    for start in [*range(splits, len(work), splits), 0]:
        size = round(np.mean([len(train) for train, _ in work[start : start + splits]]))
        curve.append((size, attrs.evolve(row, trials=row.trials[start : start + splits]).pooled))
    return attrs.evolve(row, trials=row.trials[:splits], curve=curve)


def _tried(row: Row, corpus: list[Document], splits: list[Split], advance: Any) -> Row:
    try:
        return attrs.evolve(row, trials=isolated(partial(_trials, row.system, corpus, splits)))
    except AwacateError as error:
        return row.failed(error)
    finally:
        advance(len(splits))


def _trials(
    system: Any, corpus: list[Document], splits: list[Split], only: int | None = None
) -> list[Trial]:
    """On every split, or `only` on one."""
    # One label or many is settled on all that is ever trained on, so that every split agrees.
    trained_on = [corpus[n] for n in np.unique(np.concatenate([train for train, _ in splits]))]
    system, trials = system.settled_for(trained_on), []
    warm_up(system, trained_on)
    for number in range(len(splits)) if only is None else [only]:
        try:
            trials.append(run_trial(system, *([corpus[n] for n in own] for own in splits[number])))
        except Exception as error:
            where = f"in split {number + 1}, " if len(splits) > 1 else ""
            kind = "" if isinstance(error, AwacateError) else f"{type(error).__name__}: "
            raise AwacateError(f"{where}{kind}{error}") from error
    return trials


def _spread_out(
    rows: list[Row], corpus: list[Document], splits: list[Split], advance: Any
) -> list[Row]:
    """Every config on every split is a task of its own."""
    tasks = [(row.system, split) for row in rows if row.system for split in range(len(splits))]
    answers, done = spread(partial(_one_trial, corpus, splits), tasks), []
    for row in rows:
        own = list(islice(answers, len(splits) if row.system else 0))
        failures = [answer for answer in own if isinstance(answer, str)]
        trials = [answer for answer in own if isinstance(answer, Trial)]
        done.append(row.failed(failures[0]) if failures else attrs.evolve(row, trials=trials))
        advance(len(own))
    return done


def _one_trial(
    corpus: list[Document], splits: list[Split], task: tuple[CategorisationSystem, int]
) -> Trial | str:
    try:
        return _trials(task[0], corpus, splits, only=task[1])[0]
    except Exception as error:
        return str(error)


def _ranked(rows: list[Row], groups: Array, baseline: str | None) -> list[Row]:
    done = sorted((row for row in rows if row.trials), key=lambda row: -row.mean("micro_f1"))
    failed = [row for row in rows if not row.trials]
    if not done:
        return failed
    base = next((row for row in done if row.name == baseline), done[0])
    if baseline not in (None, base.name):
        hooks.notice(f"As {baseline} failed, the others are set against the best.")
    rivals, theirs = [row for row in done if row is not base], base.pooled
    p_values = [p_value(theirs.outcomes, row.pooled.outcomes, groups) for row in rivals]
    contrasts = {
        row: Contrast(
            row.pooled.micro_f1 - theirs.micro_f1,
            *interval(row.pooled.outcomes, theirs.outcomes, groups),
            p,
            corrected,
            base is done[0],
        )
        for row, p, corrected in zip(rivals, p_values, holm(p_values), strict=True)
    }
    ranked = [
        attrs.evolve(row, contrast=contrasts.get(row), is_best=row is done[0]) for row in done
    ]
    return ranked + failed


def _checksum(documents: Sequence[Document]) -> str:
    """Of the texts and their labels, in order, whatever the file's format."""
    total = hashlib.sha256()
    for document in documents:
        total.update(json.dumps([document.content, sorted(document.labels or ())]).encode())
    return total.hexdigest()[:16]
