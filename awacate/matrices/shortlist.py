"""Scores of only each document's likeliest labels, so that nothing is documents by labels."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.runtime.kernel import kernel

from .blocks import Array, Matrix


@attrs.frozen(eq=False)
class Shortlist:
    """Any label that is not listed scores minus infinity, as does a place that is not used."""

    values: Array
    """Documents by places."""
    labels: Array | None
    """The label in each place. `None` if all are listed, in order."""
    label_count: int

    @classmethod
    def of(cls, scores: "Array | Shortlist") -> "Shortlist":
        return scores if isinstance(scores, Shortlist) else cls(scores, None, scores.shape[1])

    @classmethod
    def stacked(cls, parts: Sequence["Shortlist"]) -> "Shortlist":
        ends = np.cumsum([len(part) for part in parts])
        rows = [np.arange(end - len(part), end) for part, end in zip(parts, ends, strict=True)]
        return cls.joined(list(zip(rows, parts, strict=True)))

    @classmethod
    def joined(cls, parts: Sequence[tuple[Array, "Shortlist"]]) -> "Shortlist":
        """From parts that each have the given rows, in ascending order."""
        if len(parts) == 1:
            return parts[0][1]
        documents = sum(len(rows) for rows, _ in parts)
        width, count = max(part.values.shape[1] for _, part in parts), parts[0][1].label_count
        values = np.full((documents, width), -np.inf, np.result_type(parts[0][1].values, "f4"))
        is_whole = all(part.labels is None for _, part in parts)
        labels = None if is_whole else np.zeros(values.shape, np.int32)
        for rows, part in parts:
            values[rows, : part.values.shape[1]] = part.values
            if labels is not None:
                labels[rows, : part.values.shape[1]] = part.numbers
        return cls(values, labels, count)

    @staticmethod
    def aligned(parts: Sequence["Shortlist"]) -> list["Shortlist"]:
        """The same documents' scores, with each label in the same place in all of them."""
        widths = [part.values.shape[1] for part in parts if part.labels is not None]
        if not widths:
            return list(parts)
        parts = [part.best(max(widths)) if part.labels is None else part for part in parts]
        count, rows = parts[0].label_count, np.arange(len(parts[0]))[:, None]
        every = np.hstack([np.where(p.values > -np.inf, p.numbers, count) for p in parts])
        order = every.argsort(axis=1)
        ranks = (np.diff(every[rows, order], axis=1, prepend=-1) > 0).cumsum(axis=1) - 1
        places, labels = np.empty_like(ranks), np.zeros(every.shape, np.int32)
        places[rows, order], labels[rows, ranks] = ranks, every[rows, order] % count
        found, start = [], 0
        for part in parts:
            values, stop = np.full(every.shape, -np.inf), start + part.values.shape[1]
            values[rows, places[:, start:stop]], start = part.values, stop
            found.append(Shortlist(values, labels, count))
        return found

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array | slice) -> "Shortlist":
        labels = None if self.labels is None else self.labels[rows]
        return Shortlist(self.values[rows], labels, self.label_count)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), self.label_count

    @property
    def numbers(self) -> Array:
        """`labels`, also where all are listed."""
        if self.labels is not None:
            return self.labels
        return np.broadcast_to(np.arange(self.label_count), self.values.shape)

    def with_values(self, values: Array) -> "Shortlist":
        return Shortlist(values, self.labels, self.label_count)

    def of_each(self, by_label: Array) -> Array:
        """Something known of each label, in the shape of `values` or one that broadcasts to it."""
        return by_label if self.labels is None else by_label[self.labels]

    def labels_at(self, rows: Array, places: Array) -> Array:
        return places if self.labels is None else self.labels[rows, places]

    def gathered(self, whole: Array) -> Array:
        """From documents by labels to documents by places."""
        return whole if self.labels is None else np.take_along_axis(whole, self.labels, axis=1)

    @property
    def best_labels(self) -> Array:
        return self.labels_at(np.arange(len(self)), self.values.argmax(axis=1))

    def among(self, labels: Matrix) -> Array:
        """Whether each place holds one of its document's `labels`."""
        if self.labels is None:
            return np.asarray(labels.toarray(), bool)
        rows, columns = labels.nonzero()
        places, found = self.places_of(rows, columns), np.zeros(self.values.shape, bool)
        found[rows[places >= 0], places[places >= 0]] = True
        return found

    def matrix(self, chosen: Array) -> Matrix:
        """Boolean, documents by labels, from the `chosen` places."""
        rows, places = chosen.nonzero()
        labels = self.labels_at(rows, places).astype(np.int32)
        entries = np.ones(len(rows), bool), (rows.astype(np.int32), labels)
        return csr_array(entries, self.shape)

    def _best_places(self, most: int) -> Array:
        """The earlier place wins a tie."""
        if self.values.shape[1] <= 8 * most:
            return (-self.values).argsort(axis=1, kind="stable")[:, :most]
        some = np.sort(np.argpartition(-self.values, most, axis=1)[:, :most], axis=1)
        order = np.argsort(-np.take_along_axis(self.values, some, axis=1), axis=1, kind="stable")
        return np.take_along_axis(some, order, axis=1)

    def best_with_scores(self, most: int) -> tuple[Array, Array]:
        """Each document's likeliest labels, the best first."""
        places, rows = self._best_places(most), np.arange(len(self))[:, None]
        return self.labels_at(rows, places), self.values[rows, places]

    def best(self, most: int) -> "Shortlist":
        labels, values = self.best_with_scores(most)
        return Shortlist(values, labels.astype(np.int32), self.label_count)

    def of_labels(self, labels: Sequence[int] | Array) -> Array:
        """Documents by these labels."""
        rows = np.arange(len(self))
        return np.column_stack([self.at(rows, np.full(len(self), label)) for label in labels])

    def places_of(self, rows: Array, labels: Array) -> Array:
        """For each pair of a document and a label. It is -1 for one that is not listed."""
        if self.labels is None:
            return labels
        return _places_of(self.values, self.labels, rows.astype(np.int64), labels.astype(np.int64))

    def at(self, rows: Array, labels: Array) -> Array:
        """The score of each pair of a document and a label."""
        places = self.places_of(rows, labels)
        return np.where(places >= 0, self.values[rows, places], -np.inf)

    @property
    def plain(self) -> "Array | Shortlist":
        """As a component returns it: an array, if all the labels are listed."""
        return self.values if self.labels is None else self

    def toarray(self) -> Array:
        if self.labels is None:
            return self.values
        whole = np.full(self.shape, -np.inf)
        rows, places = (self.values > -np.inf).nonzero()
        whole[rows, self.labels[rows, places]] = self.values[rows, places]
        return whole


@kernel
def _places_of(values: Array, listed: Array, rows: Array, labels: Array) -> Array:
    places = np.full(len(rows), -1)
    for n, row in enumerate(rows):
        for place in range(listed.shape[1]):
            if listed[row, place] == labels[n] and values[row, place] > -np.inf:
                places[n] = place
                break
    return places
