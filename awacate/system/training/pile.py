"""Learns from documents that have no labels, by guessing theirs: self-training."""

from collections.abc import Sequence
from copy import copy

import attrs
import numpy as np
from numpy.random import default_rng
from scipy.sparse import csr_array, vstack

from awacate.components import hooks
from awacate.corpus import Document
from awacate.learners import SVM
from awacate.learners.linear import linear_scores
from awacate.matrices import Array, Matrix, Rows
from awacate.system.topics import MOST_DOCUMENTS, Topics

from .labels import Labelled, report_left_out

_FEWEST, _MOST_CHARACTERS, _MOST_LABELS = 50, 20_000_000, 500
_ROUNDS, _SHARE_IN_ROUNDS, _SHARE_LEARNT = 6, 0.6, 0.8
"""The shares are of the pile, the surest first."""
_RIDGE = 0.7
_WEIGHT_OF_TERMS = 0.75
"""Of an SVM on the terms, beside the topics. It knows more as the labels grow."""


def with_pile(labelled: Labelled, given: Sequence[Document], seed: int) -> Labelled:
    """With a sample of the unlabelled documents added, if there are enough of them to matter."""
    if not given:
        return labelled
    size, seen = len(labelled.documents), {hash(d.content) for d in labelled.documents}
    unlabelled = []
    for document in given:
        if (key := hash(text := document.content)) not in seen and any(map(str.isalpha, text)):
            seen.add(key)
            unlabelled.append(document)
    if reason := _why_not(labelled, len(unlabelled)):
        report_left_out(len(given), f"no label. To learn from such texts takes {reason}")
        return labelled
    order = default_rng(seed).permutation(len(unlabelled))[: MOST_DOCUMENTS - size]
    fitting = np.cumsum([unlabelled[n].length for n in order]).searchsorted(_MOST_CHARACTERS) + 1
    pile = [copy(unlabelled[number]) for number in np.sort(order[:fitting]).tolist()]
    for document in pile:
        document.labels, document.labelled_by = None, "model"
    none = csr_array((len(pile), len(labelled.names)), dtype=bool)
    return attrs.evolve(
        labelled,
        documents=[*labelled.documents, *pile],
        labels=csr_array(vstack([labelled.labels, none])),
        positions=np.arange(size + len(pile)),
        in_pile=np.arange(size + len(pile)) >= size,
    )


def _why_not(labelled: Labelled, new: int) -> str | None:
    size = len(labelled.documents)
    if size > MOST_DOCUMENTS // 2:
        return f"no more than {MOST_DOCUMENTS // 2:,} labelled ones"
    if not 2 <= labelled.used < _MOST_LABELS:
        return f"from 2 to {_MOST_LABELS - 1} labels"
    fewest = max(_FEWEST, (size + 1) // 2)
    return f"{fewest:,} new and different ones, not {new:,}" if new < fewest else None


@attrs.frozen(eq=False)
class Pile:
    rows: Array
    """Whether each document of the corpus is in it."""
    topics: Topics
    multi_label: bool

    def extend(self, known: Array, labels: Matrix, others: Array) -> tuple[Array, Matrix]:
        """The `known` rows and the surest of the `others`, in order, with their labels."""
        present = np.unique(labels.indices)
        if len(present) < 2 or not len(others):
            return known, labels
        y, terms = labels[:, present], self.topics.terms
        with hooks.quietly():
            svm = SVM(balance=0.5).fit_labels(Rows.of(terms[known]), y, default_rng(0))
        margins = linear_scores(terms[others], svm)
        vectors = self.topics.vectors
        scores = self_trained(vectors[known], y.toarray(), vectors[others])
        scores += _WEIGHT_OF_TERMS * margins
        guessed = (np.arange(len(present)) == scores.argmax(axis=1, keepdims=True)) | (
            self.multi_label & (margins > 0)
        )
        kept = surest(scores, _SHARE_LEARNT)
        kept = kept[terms[others[kept]].sum(axis=1) > 0]
        documents, columns = guessed[kept].nonzero()
        entries = np.ones(len(columns), bool), (documents, present[columns])
        both = csr_array(vstack([labels, csr_array(entries, (len(kept), labels.shape[1]))]))
        rows = np.append(known, others[kept])
        return np.sort(rows), both[rows.argsort()]


def self_trained(known: Array, y: Array, others: Array) -> Array:
    """The scores of the `others`, by ridge regression that learns ever more of its own answers.

    Those together weigh as much as the known documents.
    """
    count = y.shape[1]
    targets = y - y.mean(axis=1, keepdims=True)
    gram, moments = known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ targets
    scores = others @ np.linalg.solve(gram, moments)
    for done in range(1, _ROUNDS + 1):
        rows = surest(scores, _SHARE_IN_ROUNDS * done / _ROUNDS)
        guesses, weighted = (
            scores[rows].argmax(axis=1),
            others[rows].T * len(known) / max(len(rows), 1),
        )
        own = weighted @ others[rows], weighted @ (np.eye(count)[guesses] - 1 / count)
        scores = others @ np.linalg.solve(gram + own[0], moments + own[1])
    return np.asarray(scores)


def surest(scores: Array, share: float) -> Array:
    """That share of the rows in which the best label leads by most.

    They are not taken label by label: on a skewed pile, rare labels would fill with mistakes.
    """
    two = np.partition(scores, -2, axis=1)[:, -2:]
    return np.sort(np.argsort(two[:, 0] - two[:, 1], kind="stable")[: int(share * len(scores))])
