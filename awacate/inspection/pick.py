"""Chooses the documents that are most worth labelling: active learning."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.corpus import Document, as_documents
from awacate.errors import ConfigError
from awacate.matrices import Array, ranks_in_runs
from awacate.system.model.model import Model
from awacate.system.model.policy import Policy
from awacate.system.model.prediction import Prediction
from awacate.system.splitting.copies import Copies
from awacate.system.topics import MOST_DOCUMENTS, Topics, clusters

_CANDIDATES_OF_A_PICK, _LARGEST_SHARE = 60, 0.3
_MOST_PICKED = 5000


def pick(
    model: Model, documents: Iterable[Any], n: int, *, seed: int = 0
) -> list[tuple[Document, Prediction]]:
    """Up to `n` documents, each with its prediction, those that stand for most others first.

    The candidates are those that the model is least sure of, overall and under each label, and
    those that are least like any label. They are clustered by topic, and each cluster gives the
    one at its centre. None is a near-copy of another, or of a labelled training document.
    """
    if not 1 <= n <= _MOST_PICKED:
        raise ConfigError(f"the number to pick must be from 1 to {_MOST_PICKED:,}, not {n:,}.")
    pairs = [
        pair
        for batch, found in model.stream([as_documents(documents)], top=2, policy=Policy())
        for pair in zip(batch, found, strict=True)
        if any(map(str.isalpha, pair[0].content))
    ]
    if pairs:
        copies = Copies.of([document for document, _ in pairs], passages=False)
        is_known = copies.found_in(model.state.fingerprints, model.state.sketches)[1]
        new = np.setdiff1d(copies.originals, copies.originals[is_known])
        pairs = [pairs[row] for row in new.tolist()]
    if len(pairs) < n:
        hooks.notice(
            f"Picked {len(pairs):,}, not {n:,}: there are no more, leaving out copies, texts with "
            "no words, and those that were labelled in training."
        )
    if len(pairs) <= n:
        return pairs
    wanted = max(3 * n, min(_CANDIDATES_OF_A_PICK * n, int(_LARGEST_SHARE * len(pairs))))
    candidates = _candidates([found for _, found in pairs], min(wanted, MOST_DOCUMENTS * 3 // 4))
    # The others help to tell what the topics are.
    others = default_rng(seed).permutation(np.setdiff1d(np.arange(len(pairs)), candidates))
    rows = np.append(candidates, others[: MOST_DOCUMENTS // 4]).tolist()
    topics = Topics.of(
        [pairs[row][0] for row in rows], [pairs[row][1].language for row in rows], seed
    )
    cluster_of, closeness = clusters(topics.vectors[: len(candidates)], n, seed)
    order = np.lexsort((-closeness, cluster_of))
    ranks = ranks_in_runs(cluster_of[order])
    # Where a cluster came out empty, the largest give a second.
    order = order[np.lexsort((-np.bincount(cluster_of)[cluster_of[order]], ranks))]
    return [pairs[row] for row in candidates[order[:n]].tolist()]


def _candidates(predictions: list[Prediction], count: int) -> Array:
    best = [[*found.scores.values(), 0.0, 0.0][:2] for found in predictions]
    margins = np.array([first - second for first, second in best])
    labels = np.unique([next(iter(p.scores), "") for p in predictions], return_inverse=True)[1]
    by_label = np.lexsort((margins, labels))
    within = np.empty(len(labels))
    within[by_label] = ranks_in_runs(labels[by_label])
    ranks = [
        margins.argsort(kind="stable").argsort(),
        within * (labels.max() + 1),  # A rare label gets as many as a common one.
        np.argsort([found.raw_score for found in predictions], kind="stable").argsort(),
    ]
    return np.sort(np.argsort(np.min(ranks, axis=0), kind="stable")[:count])
