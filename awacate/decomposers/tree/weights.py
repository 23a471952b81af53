"""The sparse weights of all a tree's nodes, by term."""

from collections.abc import Sequence

import attrs
import numpy as np

from awacate.components.state import saved_as
from awacate.matrices import Array, Matrix, arrays_of
from awacate.runtime.kernel import kernel

_LEVELS = 127
_FEW = 8
"""For each node of a beam: a term with no more weights than this is read through, not searched."""


@attrs.frozen(eq=False)
class Pruned:
    """The weights that matter, of some sibling nodes, by term and then by node."""

    nodes: Array
    terms: Array
    entries: Array
    scales: Array
    biases: Array

    @classmethod
    def of(
        cls, nodes: Array, weights: Array, biases: Array, terms: Array, least: float
    ) -> "Pruned":
        """`weights` is `terms` by nodes."""
        weights = np.ascontiguousarray(weights, np.float32)
        return cls(nodes, *_prune(weights, terms, nodes, np.float32(least)), biases)


@saved_as("tree weights")
@attrs.frozen(eq=False)
class Weights:
    offsets: Array
    entries: Array
    """Those of term t are `offsets[t]:offsets[t + 1]`, ascending. Each is a node's number in 24
    bits, and then its weight in 8."""
    scales: Array
    """For each node, what a step of those 8 bits is worth."""
    biases: Array

    def __attrs_post_init__(self) -> None:
        # Kernels trust these, and they may come from a file.
        ends = np.diff(self.offsets, prepend=0, append=len(self.entries))
        nodes = int(self.entries.max(initial=0)) >> 8
        if ends.min() < 0 or not nodes < len(self.scales) == len(self.biases):
            raise ValueError("the weights of a tree do not fit together")

    @classmethod
    def joined(cls, parts: list[Pruned], terms: int, biases: Array) -> "Weights":
        """It empties `parts`. A node that none of them has scores its bias."""
        parts.sort(key=lambda part: -part.nodes[0])
        sizes, scales = np.zeros(terms + 1, np.int64), np.zeros(len(biases), np.float32)
        for part in parts:
            _count(part.terms, sizes[1:])
        offsets = np.cumsum(sizes)
        entries, ends = np.empty(offsets[-1], np.uint32), offsets[:-1].copy()
        while parts:
            part = parts.pop()
            scales[part.nodes], biases[part.nodes] = part.scales, part.biases
            _place(part.terms, part.entries, ends, entries)
        return cls(offsets, entries, scales, biases.astype(np.float32))

    def margins(self, X: Matrix, children: Array, beams: Array) -> Array:
        """Of the children of each row's `beams`, one after another."""
        if X.shape[1] != len(self.offsets) - 1 or children[-1] != len(self.scales):
            raise ValueError("the tree does not match its weights")
        own = self.offsets, self.entries, self.scales, self.biases
        return _margins(*arrays_of(X), beams, children, *own)

    def of_nodes(self, terms: Array, nodes: Sequence[int]) -> Array:
        """Terms by nodes."""
        found = _look_up(self.offsets, self.entries, terms, np.array(nodes, np.int64))
        return np.asarray(found * self.scales[nodes])


@kernel
def _prune(
    weights: Array, terms: Array, nodes: Array, least: np.float32
) -> tuple[Array, Array, Array]:
    flat, size = weights.ravel(), 0
    for n in range(len(flat)):
        size += abs(flat[n]) > least
    places, at = np.empty(size + 1, np.uint32), np.uint64(0)
    for n in range(len(flat)):  # Always written, as a branch here is often mispredicted.
        places[at] = n
        at += np.uint64(abs(flat[n]) > least)
    rows, columns = np.divmod(places[:size], np.uint32(len(nodes)))
    scales, entries = np.full(len(nodes), 1e-9, np.float32), np.empty(size, np.uint32)
    for n in range(size):
        scales[columns[n]] = max(scales[columns[n]], abs(flat[places[n]]) / _LEVELS)
    for n in range(size):
        steps = np.int64(np.rint(flat[places[n]] / scales[columns[n]]))
        entries[n] = nodes[columns[n]] << 8 | (steps + 128)
    return terms[rows], entries, scales


@kernel
def _count(terms: Array, sizes: Array) -> None:
    for term in terms:
        sizes[term] += 1


@kernel
def _place(terms: Array, given: Array, ends: Array, entries: Array) -> None:
    for n in range(len(terms)):
        entries[ends[terms[n]]] = given[n]
        ends[terms[n]] += 1


@kernel
def _first_from(entries: Array, start: int, stop: int, node: int) -> int:
    """The first place whose node is at least this. The search has no branch to mispredict."""
    wanted, size = np.uint32(node << 8), stop - start
    while size > 1:
        half = size >> 1
        start += half * (entries[np.uint64(start + half - 1)] < wanted)
        size -= half
    return start + (size > 0 and entries[np.uint64(start)] < wanted)


@kernel
def _margins(
    row_offsets: Array,
    terms: Array,
    values: Array,
    beams: Array,
    children: Array,
    offsets: Array,
    entries: Array,
    scales: Array,
    biases: Array,
) -> Array:
    widest = 1
    for beam in beams:
        width = 0
        for node in beam:
            width += children[node + 1] - children[node] if node >= 0 else 0
        widest = max(widest, width)
    margins = np.full((len(beams), widest), -np.inf, np.float32)
    sums = np.zeros(len(scales), np.float32)
    for row in range(len(beams)):
        beam = beams[row][beams[row] >= 0]
        for node in beam:
            sums[children[node] : children[node + 1]] = 0
        for at in range(row_offsets[row], row_offsets[row + 1]):
            start, stop, value = offsets[terms[at]], offsets[terms[at] + 1], values[at]
            if stop - start <= _FEW * len(beam):  # The other nodes' sums are never read.
                for entry in entries[start:stop]:
                    sums[entry >> np.uint32(8)] += value * np.float32(np.int32(entry & 255) - 128)
                continue
            for node in beam:
                end = np.uint32(children[node + 1] << 8)
                for entry in entries[_first_from(entries, start, stop, children[node]) : stop]:
                    if entry >= end:
                        break
                    sums[entry >> np.uint32(8)] += value * np.float32(np.int32(entry & 255) - 128)
        place = 0
        for node in beam:
            for child in range(children[node], children[node + 1]):
                margins[row, place] = sums[child] * scales[child] + biases[child]
                place += 1
    return margins


@kernel
def _look_up(offsets: Array, entries: Array, terms: Array, nodes: Array) -> Array:
    found = np.zeros((len(terms), len(nodes)))
    for row, term in enumerate(terms):
        for column, node in enumerate(nodes):
            at = _first_from(entries, offsets[term], offsets[term + 1], node)
            if at < offsets[term + 1] and entries[at] >> 8 == node:
                found[row, column] = np.int32(entries[at] & 255) - 128
    return found
