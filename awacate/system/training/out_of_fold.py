"""Scores training documents with rehearsals of the whole system that never saw them."""

from collections.abc import Sequence
from contextlib import suppress

import attrs
import numpy as np
from numpy.random import Generator, default_rng

from awacate.components import hooks
from awacate.corpus import Contents
from awacate.decisions.logistic import fit_temperature
from awacate.errors import CorpusError
from awacate.learners.base import Learner
from awacate.matrices import Array
from awacate.runtime.threads import in_parallel
from awacate.system.config.settings import Settings
from awacate.system.splitting.groups import Groups
from awacate.system.topology import Topology
from awacate.text.batch import batch_slices

from .labels import Labelled

FEWEST = 20
"""Held-out documents, below which nothing is learnt from them."""
_FOLDS = 5
_ENOUGH = 3000
"""Held-out documents, beyond which no further fold is worth its time."""
_BUDGET = 20_000_000
"""Characters that further folds may read, each counted again for every 32 labels."""
_MOST_CHARACTERS = 20_000_000
_MOST_SCORES = 4_000_000


@attrs.frozen(eq=False)
class Rehearsal:
    numbers: Array
    """The documents that were held out, and had evidence."""
    scores: Array
    learner: Learner
    """Of the learner's variants, the one that did best."""
    by_date: bool


def rehearse(
    settings: Settings, corpus: Labelled, languages: Sequence[str], *, everything: bool = False
) -> Rehearsal | None:
    """Hold out the newest documents if most have dates, else some folds, or `everything`."""
    variants = settings.stages.learner.variants()
    if corpus.multi_label or len(variants) == 1:
        settings, variants = settings.with_learner(variants[0]), variants[:1]
    units, rng = Groups.of(corpus.documents, corpus.fingerprints), default_rng(settings.seed)
    by_date = None if everything else _newest(corpus, units)
    numbers, scores = [], []
    splits = _splits(corpus, units, by_date, everything, rng)
    with hooks.stage("Testing on held-out documents", len(splits)) as advance, hooks.quietly():
        for train, test in splits:
            with suppress(CorpusError):  # A part may have no terms at all.
                scores.append(_scores(settings, corpus, languages, train, test, variants))
                numbers.append(test)
            advance(1)
    if not numbers:
        return None
    joined = np.concatenate(scores, axis=1)
    evidence = np.isfinite(joined[0]).any(axis=1)
    held, joined = np.concatenate(numbers)[evidence], joined[:, evidence]
    if len(held) < FEWEST:
        return None
    y = corpus.labels[held].indices
    best = (
        int(np.argmin([fit_temperature(own, y)[1] for own in joined])) if len(variants) > 1 else 0
    )
    return Rehearsal(held, joined[best].astype(float), variants[best], by_date is not None)


def _newest(corpus: Labelled, units: Groups) -> tuple[Array, Array] | None:
    """The older documents and the newest, if most have dates, and those can part a fifth."""
    if 2 * units.sizes[~np.isnan(units.times)].sum() <= units.sizes.sum():
        return None
    newest = units.newest(1 / _FOLDS)[units.of_document]
    # The model will know a new section well. The rehearsal would hardly know it at all.
    is_new = 2 * corpus.labels[newest].sum(axis=0) > corpus.labels.sum(axis=0)
    fair = newest & ~(corpus.labels @ is_new)
    return (
        (~newest, fair)
        if max(FEWEST, newest.sum() / 2) <= fair.sum() and newest.mean() <= 0.5
        else None
    )


def _splits(
    corpus: Labelled,
    units: Groups,
    by_date: tuple[Array, Array] | None,
    everything: bool,
    rng: Generator,
) -> list[tuple[Array, Array]]:
    lengths = np.array([document.length for document in corpus.documents])
    if by_date:
        tests = [by_date]
    else:
        affordable = _BUDGET / max(lengths.sum() * (1 + len(corpus.names) / 32), 1)
        wanted = max(1, min(int(affordable), -(-_ENOUGH * _FOLDS // len(lengths))))
        folds = units.folds(_FOLDS, rng)[units.of_document]
        tests = [
            (folds != fold, folds == fold)
            for fold in range(_FOLDS if everything else min(wanted, _FOLDS))
        ]
    splits = []
    for trained, tested in tests:
        train, test = np.flatnonzero(trained), np.flatnonzero(tested)
        if not everything:  # The corpus is shuffled, so its start is a fair sample.
            train = train[: np.searchsorted(np.cumsum(lengths[train]), _MOST_CHARACTERS) + 1]
            test = test[
                : min(
                    2 * _ENOUGH, max(FEWEST * 10, _MOST_SCORES // len(corpus.names) // len(tests))
                )
            ]
        if len(test) and len(np.unique(corpus.labels[train].indices)) >= 2 - corpus.multi_label:
            splits.append((train, test))
    return splits if len(lengths) >= FEWEST else []


def _scores(
    settings: Settings,
    corpus: Labelled,
    languages: Sequence[str],
    train: Array,
    test: Array,
    variants: Sequence[Learner],
) -> Array:
    topology = Topology(settings)
    state = topology.fit(corpus.take(train), [languages[n] for n in train.tolist()])
    texts = Contents([corpus.documents[n] for n in test.tolist()])
    own_languages = [languages[n] for n in test.tolist()]

    def score(span: slice) -> Array:
        found = topology.score(texts[span], own_languages[span], state, len(corpus.names), variants)
        return found.astype(np.float32)

    return np.concatenate(list(in_parallel(score, list(batch_slices(texts.lengths, 1000)))), axis=1)
