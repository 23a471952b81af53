"""Term frequency times inverse document frequency."""

from typing import Literal

import attrs
import numpy as np

from awacate.components.component import State
from awacate.components.options import option
from awacate.matrices import Array, Matrix, Rows, arrays_of, with_values
from awacate.runtime.kernel import kernel
from awacate.runtime.threads import in_parallel

from .base import Weighting

_POWERS = {"none": 0, "l1": 1, "l2": 2}
_PRIOR_DOCUMENTS = 0.1
"""Spread over all the labels, so that one sighting of a term is not taken for certainty."""
_LEAST_CONCENTRATION = 0.001
_FEW_LABELS = 200
_ENTRIES_IN_HAND = 1 << 23


@attrs.frozen
class TfIdf(Weighting, name="tfidf"):
    """TF-IDF, optionally favouring the terms that keep to few labels."""

    tf: Literal["log", "log1p", "max", "raw"] = option(
        "log",
        "1 + ln(tf), ln(1 + tf), tf over the document's highest tf, or tf itself.",
        search=["log", "log1p", "raw"],
    )
    idf: Literal["smooth", "plain", "none"] = option(
        "smooth", "1 + ln((1 + N) / (1 + df)), ln(N / df), or 1."
    )
    norm: Literal["l2", "l1", "none"] = option("l2", "How each document is scaled to length 1.")
    focus: float = option(
        0.0,
        "Multiply by (1 - the term's entropy over the labels) to this power.",
        minimum=0,
        search=(0, 1.5),
    )

    def fit(self, counts: Rows, labels: Matrix) -> State:
        documents, with_term = counts.shape[0], counts.totals(presence=True)[0]
        if self.idf == "smooth":
            factors = 1 + np.log((1 + documents) / (1 + with_term))
        elif self.idf == "plain":
            factors = np.log(documents / np.maximum(with_term, 1))
        else:
            factors = np.ones_like(with_term)
        if self.focus:
            factors *= _concentration(counts, labels) ** self.focus
        return {"factors": factors.astype(np.float32)}

    def weigh(self, counts: Matrix, state: State) -> Matrix:
        offsets, columns, values = arrays_of(counts)
        if len(state["factors"]) != counts.shape[1]:
            raise ValueError("the term weights do not match the vocabulary")
        if self.tf == "log":
            values = np.log(values)
            values += 1
        else:
            values = np.log1p(values) if self.tf == "log1p" else values.copy()
        power, by_highest = _POWERS[self.norm], self.tf == "max"
        _scale(offsets, columns, values, state["factors"], power, by_highest)
        return with_values(counts, values)


def _concentration(counts: Rows, labels: Matrix) -> Array:
    """1 - the entropy of each term over the labels, from 0 (even) to 1 (a single label).

    Labels count as if they were of one size, so a term is not focused for being in a large one.
    """
    sizes = np.asarray(labels.sum(axis=0), float)
    worth, prior = (sizes.mean() / sizes).astype(np.float32), _PRIOR_DOCUMENTS / len(sizes)
    sums = _sums_over_few if len(sizes) <= _FEW_LABELS else _sums_over_many
    mass, information = sums(counts, labels, worth, prior)
    entropy = (np.log(mass) - information / mass) / np.log(max(len(sizes), 2))
    return np.asarray(np.clip(1 - entropy, _LEAST_CONCENTRATION, 1))


def _sums_over_few(counts: Rows, labels: Matrix, worth: Array, prior: float) -> Array:
    """For each term, the sums over the labels of its share s, and of s log s."""
    sums = np.zeros((2, counts.shape[1]))
    for span in counts.spans(len(worth)):
        shares = counts.totals(labels[:, span].toarray(), presence=True).astype(np.float32)
        shares *= worth[span, None]
        shares += prior
        sums[0] += shares.sum(axis=0)
        sums[1] += (shares * np.log(shares)).sum(axis=0)
    return sums


def _sums_over_many(counts: Rows, labels: Matrix, worth: Array, prior: float) -> Array:
    """The same, from only the pairs of a label and a term that occur."""
    by_label, terms = labels.T.tocsr(), counts.shape[1]
    in_hand = min(_ENTRIES_IN_HAND * counts.shape[0] // max(counts.entries, 1), labels.nnz) + 1
    runs = np.split(
        np.arange(len(worth)), np.flatnonzero(np.diff(by_label.indptr[:-1] // in_hand)) + 1
    )

    def of_run(run: Array) -> Array:
        own = by_label[run[0] : run[-1] + 1]
        documents, places = np.unique(own.indices, return_inverse=True)
        offsets, columns = counts.columns_of(documents)
        return _sums_over_pairs(offsets, columns, own.indptr, places, worth[run], prior, terms)

    absent = len(worth) * prior * np.array([[1], [np.log(prior)]])
    return np.asarray(absent + sum(in_parallel(of_run, runs)))


@kernel
def _sums_over_pairs(
    offsets: Array,
    columns: Array,
    label_offsets: Array,
    rows: Array,
    worth: Array,
    prior: float,
    terms: int,
) -> Array:
    sums, times, seen = (
        np.zeros((terms, 2)),
        np.zeros(terms, np.int32),
        np.empty(terms + 1, np.uint32),
    )
    for label in range(len(worth)):
        own, distinct = rows[label_offsets[label] : label_offsets[label + 1]], 0
        for row in own:
            for term in columns[offsets[row] : offsets[row + 1]]:
                seen[distinct] = term
                distinct += times[term] == 0
                times[term] += 1
        shares = np.arange(len(own) + 1) * np.float64(worth[label]) + prior
        gains = shares * np.log(shares) - prior * np.log(prior)
        for term in seen[:distinct]:
            sums[term, 0] += shares[times[term]] - prior
            sums[term, 1] += gains[times[term]]
            times[term] = 0
    return sums.T


@kernel
def _scale(
    offsets: Array, columns: Array, values: Array, factors: Array, power: int, by_highest: bool
) -> None:
    for row in range(len(offsets) - 1):
        highest, length = np.float32(0), 0.0
        for at in range(offsets[row], offsets[row + 1]):
            highest = max(highest, values[at])
            weight = values[at] = values[at] * factors[columns[at]]
            length += weight * weight if power == 2 else weight
        if power == 0:
            length = np.float64(highest) if by_highest else 1.0
        elif power == 2:
            length = np.sqrt(length)
        scale = np.float32(1 / length if length > 0 else 0)
        for at in range(offsets[row], offsets[row + 1]):
            values[at] *= scale
