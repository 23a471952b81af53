"""Out-of-fold scores: those that training documents get from classifiers that never saw them."""

from contextlib import suppress

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.classifiers.selection import FEWEST_HELD_OUT
from awacate.components import hooks
from awacate.errors import CorpusError
from awacate.matrices import Array
from awacate.system.config.settings import Settings
from awacate.system.splitting.cross_validation import CrossValidation
from awacate.system.splitting.evaluator import Split
from awacate.system.splitting.groups import Groups
from awacate.system.splitting.holdout import TimeHoldout
from awacate.system.topology import fit_topology

from .corpus import TrainingCorpus
from .labels import Labelled

_FOLDS = 5
_ENOUGH = 3000
"""Held-out documents, beyond which no further fold is worth its time."""
_BUDGET = 20_000_000
"""Characters that further folds may read, each counted again for every 32 labels."""
_MOST_CHARACTERS = 20_000_000
_MOST_SCORES = 4_000_000


@attrs.frozen(eq=False)
class OutOfFold:
    rows: Array
    """The documents that were held out, and had evidence."""
    scores: Array
    by_date: bool


def score_out_of_fold(
    settings: Settings, corpus: TrainingCorpus, *, everything: bool = False
) -> tuple[Settings, OutOfFold | None]:
    """Hold out the newest documents if most have dates, else some folds, or `everything`.

    The settings come back with what those documents chose, such as each blend's shares.
    """
    labelled, classifiers = corpus.labelled, settings.classifiers
    multi_label, y = labelled.multi_label, labelled.labels
    counts = [len(classifier.candidates(multi_label)) for classifier in classifiers]
    is_needed = settings.decision.needs_held_out or max(counts) > 1
    splits, by_date = _splits(labelled, settings.seed, everything) if is_needed else ([], False)
    # For each classifier: the rows that it has scored, and its candidates' scores for them.
    rows = [np.empty(0, int) for _ in classifiers]
    scores = [np.empty((count, 0, y.shape[1]), np.float32) for count in counts]
    for route, tested, found in _score_splits(settings, corpus, splits) if splits else ():
        n = classifiers.index(settings.classifier_for(route))
        rows[n], scores[n] = np.append(rows[n], tested), np.append(scores[n], found, axis=1)
    chosen = list(classifiers)
    for n, classifier in enumerate(classifiers):
        chosen[n], scores[n] = classifier.choose(scores[n], y[rows[n]], multi_label)
    settings = settings.with_classifiers(lambda own: chosen[classifiers.index(own)])
    joined = np.concatenate(scores).astype(float)
    evidence = np.isfinite(joined).any(axis=1)
    if evidence.sum() < FEWEST_HELD_OUT:
        return settings, None
    return settings, OutOfFold(np.concatenate(rows)[evidence], joined[evidence], by_date)


def _score_splits(
    settings: Settings, corpus: TrainingCorpus, splits: list[Split]
) -> list[tuple[str, Array, Array]]:
    """Each route of each split, the test documents that take it, and its candidates' scores."""
    documents, y, found = corpus.documents, corpus.labelled.labels, []

    def score(train: Array, test: Array) -> None:
        topology = fit_topology(settings, documents.take(train), y[train], corpus.labelled.names)
        for route, numbers in topology.routes(documents.take(test)):
            scores = topology.classifiers[route].score_candidates(documents.take(test[numbers]))
            found.append((route, test[numbers], np.array(scores, np.float32)))

    with hooks.stage("Testing on held-out documents", len(splits)) as advance, hooks.quietly():
        for split in splits:
            with suppress(CorpusError):  # A fold may have no terms at all.
                score(*split)
            advance(1)
    return found


def _splits(corpus: Labelled, seed: int, everything: bool) -> tuple[list[Split], bool]:
    """Also says whether they are by date."""
    groups = Groups.of(corpus.documents, corpus.fingerprints)
    if len(corpus.documents) < FEWEST_HELD_OUT or len(groups) < 2:
        return [], False
    lengths = np.array([document.length for document in corpus.documents])
    by_date = None if everything else _by_date(corpus, groups)
    folds = CrossValidation(folds=min(_FOLDS, len(groups)))
    splits = [by_date] if by_date else folds.split_groups(groups, default_rng(seed))
    if not everything:
        affordable = _BUDGET / max(lengths.sum() * (1 + len(corpus.names) / 32), 1)
        splits = splits[: max(1, min(int(affordable), -(-_ENOUGH * _FOLDS // len(lengths))))]
        fitting = _MOST_SCORES // len(corpus.names) // len(splits)
        most_tested = min(2 * _ENOUGH, max(FEWEST_HELD_OUT * 10, fitting))
        splits = [
            (
                train[: np.cumsum(lengths[train]).searchsorted(_MOST_CHARACTERS) + 1],
                test[:most_tested],
            )
            for train, test in splits
        ]
    fewest_labels = 1 if corpus.multi_label else 2
    usable = [s for s in splits if len(np.unique(corpus.labels[s[0]].indices)) >= fewest_labels]
    return usable, by_date is not None


def _by_date(corpus: Labelled, groups: Groups) -> Split | None:
    """The older documents and the newest, if most have dates, and those can part a fifth."""
    if 2 * groups.sizes[~np.isnan(groups.times)].sum() <= groups.sizes.sum():
        return None
    try:
        ((train, test),) = TimeHoldout(test_share=1 / _FOLDS).split_groups(groups, default_rng(0))
    except CorpusError:  # They all have one date.
        return None
    # A label that is mostly in the newest documents is a new section. The final model will know
    # it well, so testing it on a model that hardly does would mislead.
    is_new = 2 * corpus.labels[test].sum(axis=0) > corpus.labels.sum(axis=0)
    fair = test[~(corpus.labels[test] @ is_new)]
    is_usable = max(FEWEST_HELD_OUT, len(test) / 2) <= len(fair) and len(test) <= len(train)
    return (train, fair) if is_usable else None
