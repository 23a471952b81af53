"""Which labels lie under which node."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.state import saved_as
from awacate.matrices import Array, Matrix

from .clustering import clusters


@saved_as("tree shape")
@attrs.frozen(eq=False)
class Shape:
    """Nodes are numbered level by level from the root, 0, so each one's children are a run."""

    children: Array
    """Node n has the children `children[n]:children[n + 1]`."""
    labels: Array
    """The label of each leaf, and -1 for the other nodes."""
    label_count: int

    @classmethod
    def grow(
        cls,
        vectors: Matrix,
        paths: Sequence[Sequence[Hashable]],
        branches: int,
        leaves: int,
        rng: Generator,
    ) -> tuple["Shape", list[Array]]:
        """Follow the labels' ancestors, in `paths`, and cluster wherever too many are left.

        Also returns the labels under each node.
        """
        under, children, labels = [np.arange(len(paths))], [1], list[int]()
        waiting = deque([0])
        while waiting:
            depth, own = waiting.popleft(), under[len(labels)]
            is_leaf = len(own) == 1 and len(labels) > 0
            labels.append(int(own[0]) if is_leaf else -1)
            groups = [] if is_leaf else [own]
            while (
                len(groups) == 1
                and len(own) > 1
                and any(len(paths[n]) > depth for n in own.tolist())
            ):
                groups, depth = _by_ancestor(own, paths, depth), depth + 1
            if len(groups) == 1 and len(own) <= leaves:
                groups = list(own[:, None])
            elif len(groups) == 1 or len(groups) > max(leaves, branches):
                depth -= len(groups) > 1
                count = min(branches, -(-2 * len(own) // leaves))
                found = clusters(vectors[own], count, rng)
                groups = [own[found == number] for number in np.unique(found)]
            under += groups
            waiting += [depth] * len(groups)
            children.append(len(under))
        return cls(np.array(children, np.int32), np.array(labels, np.int32), len(paths)), under

    @property
    def inner_nodes(self) -> Array:
        return np.flatnonzero(self.labels < 0)

    def path_to(self, label: int) -> list[int]:
        """The nodes from a label's leaf up, without the root."""
        path = [int((self.labels == label).argmax())]
        while path[-1]:
            path.append(int(self.children.searchsorted(path[-1], "right")) - 1)
        return path[:-1]

    def children_of(self, node: int) -> slice:
        return slice(int(self.children[node]), int(self.children[node + 1]))


def _by_ancestor(labels: Array, paths: Sequence[Sequence[Hashable]], depth: int) -> list[Array]:
    """A label that has no ancestor so deep is a group by itself."""
    groups = defaultdict(list)
    for label in labels.tolist():
        groups[paths[label][depth] if len(paths[label]) > depth else (label,)].append(label)
    return list(map(np.array, groups.values()))
