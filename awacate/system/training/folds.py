"""Which documents training holds out."""

import numpy as np
from numpy.random import default_rng

from awacate.classifiers.selection import FEWEST_HELD_OUT
from awacate.errors import CorpusError
from awacate.matrices import Array
from awacate.system.splitting.cross_validation import CrossValidation
from awacate.system.splitting.evaluator import Split
from awacate.system.splitting.groups import Groups
from awacate.system.splitting.holdout import TimeHoldout

from .corpus import TrainingCorpus

_FOLDS = 5
_ENOUGH = 3000
"""Held-out documents, beyond which no further fold is worth its time."""
_FEWEST_WITH_A_PILE = 400
_BUDGET = 20_000_000
"""Characters that further folds may read, each counted again for every 32 labels."""
_MOST_CHARACTERS = 20_000_000
_MOST_SCORES = 4_000_000
_LABELS_OF_A_TREE = 300
"""A tree costs about as much as one-to-all over so many."""


def all_folds(groups: Groups, seed: int) -> list[Split]:
    """Each document that can be tested is held out once."""
    if groups.sizes.sum() < FEWEST_HELD_OUT or len(groups) < 2:
        return []
    evaluator = CrossValidation(folds=min(_FOLDS, len(groups)))
    return evaluator.split_groups(groups, default_rng(seed))


def newest_fifth(corpus: TrainingCorpus, groups: Groups) -> list[Split]:
    """One split, if most documents have dates, and those can part a fifth."""
    if 2 * groups.sizes[~np.isnan(groups.times)].sum() <= groups.sizes.sum():
        return []
    try:
        ((train, test),) = TimeHoldout(test_share=1 / _FOLDS).split_groups(groups, default_rng(0))
    except CorpusError:  # They all have one date.
        return []
    # A label that is mostly in the newest documents is a new section. The final model will know
    # it well, so testing it on a model that hardly does would mislead.
    y = corpus.labelled.labels
    is_new = 2 * y[test].sum(axis=0) > y.sum(axis=0)
    fair = test[~(y[test] @ is_new)]
    fewest = _FEWEST_WITH_A_PILE if corpus.labelled.in_pile.any() else FEWEST_HELD_OUT
    is_usable = max(fewest, len(test) / 2) <= len(fair) and len(test) <= len(train)
    if corpus.labelled.in_pile.any():  # The fold scores the pile too, so it needs new sections.
        is_tested = np.isin(groups.of_document[test], groups.of_document[fair])
        train = np.union1d(train, test[~is_tested])
    return [(train, fair)] if is_usable else []


def within_budget(corpus: TrainingCorpus, splits: list[Split], shortlists: bool) -> list[Split]:
    """As many splits as are quick, each cut to size. Of copies, the longest is tested."""
    documents, labels = corpus.labelled.documents, corpus.labelled.used
    labels = min(labels, _LABELS_OF_A_TREE) if shortlists else labels
    lengths = np.array([document.length for document in documents]) * ~corpus.labelled.in_pile
    splits = [(train, _without_copies(corpus, test, lengths)) for train, test in splits]
    affordable = int(_BUDGET / max(lengths.sum() * (1 + labels / 32), 1))
    if corpus.labelled.in_pile.any():  # The labelled ones are few, and every fold is needed.
        affordable = _FEWEST_WITH_A_PILE // max(len(splits[0][1]), 1) + 1 if splits else 0
    needed = int(np.cumsum([len(test) for _, test in splits]).searchsorted(_ENOUGH)) + 1
    splits = splits[: max(1, min(affordable, needed))]
    # With thousands of labels, a small fold would lack most of them.
    characters = _MOST_CHARACTERS * (3 if shortlists else 1)
    fitting = _MOST_SCORES // labels // max(len(splits), 1)
    most_tested = min(2 * _ENOUGH, max(FEWEST_HELD_OUT * 10, fitting))
    return [
        (train[: np.cumsum(lengths[train]).searchsorted(characters) + 1], test[:most_tested])
        for train, test in splits
    ]


def _without_copies(corpus: TrainingCorpus, rows: Array, lengths: Array) -> Array:
    rows = rows[np.argsort(-lengths[rows], kind="stable")]
    return np.sort(rows[np.unique(corpus.copies.originals[rows], return_index=True)[1]])
