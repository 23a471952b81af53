"""Which documents repeat each other: exactly, nearly, or in a passage."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from awacate.corpus import Contents, Document
from awacate.matrices import Array
from awacate.runtime.kernel import kernel
from awacate.text import TokenisedTexts
from awacate.text.fingerprints import fingerprints
from awacate.text.near_copies import near_copies, shared_passages
from awacate.text.sketches import Sketches, sketch


@attrs.frozen(eq=False)
class Copies:
    fingerprints: Array
    sketches: Sketches
    passages: Array
    """The pairs of documents that share a passage, those that share most first."""

    @classmethod
    def of(cls, documents: Sequence[Document], *, passages: bool = True) -> "Copies":
        return cls.of_texts(TokenisedTexts(Contents(documents)), passages=passages)

    @classmethod
    def of_texts(cls, texts: TokenisedTexts, *, passages: bool = True) -> "Copies":
        short, long = sketch(texts, passages=passages)
        pairs = shared_passages(long) if passages else np.empty((0, 2), np.int32)
        return cls(fingerprints(texts), short, pairs)

    @cached_property
    def originals(self) -> Array:
        """For each document, the first of its copies and near-copies, which may be itself."""
        pairs = np.vstack([pairs_with_equal(self.fingerprints), near_copies(self.sketches)])
        return join(np.arange(len(self.fingerprints)), pairs)

    def found_in(self, fingerprints: Array, sketches: Sketches) -> tuple[Array, Array]:
        """Whether another corpus has each text; and whether it has that text or a near-copy."""
        exact, known = np.isin(self.fingerprints, fingerprints), len(sketches)
        near = exact.copy()
        if known:
            both = Sketches.joined([sketches, self.sketches])
            near[near_copies(both, first_query=known)[:, 0] - known] = True
        return exact, near


def pairs_with_equal(keys: Array) -> Array:
    """Each place, with the first that has the same key."""
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return np.column_stack([np.arange(len(keys)), firsts[kinds]])


def join(roots: Array, pairs: Array, most: int = 1 << 62) -> Array:
    """Merge sets, each known by its first member, by pairs in turn. None grows beyond `most`."""
    return _join(
        roots.astype(np.int64),
        pairs.astype(np.int64, order="C"),
        np.bincount(roots, minlength=len(roots)),
        most,
    )


@kernel
def _join(parents: Array, pairs: Array, sizes: Array, most: int) -> Array:
    for n in range(len(pairs)):
        a, b = pairs[n, 0], pairs[n, 1]
        while parents[a] != a:
            parents[a] = a = parents[parents[a]]
        while parents[b] != b:
            parents[b] = b = parents[parents[b]]
        if a != b and sizes[a] + sizes[b] <= most:
            parents[max(a, b)] = min(a, b)
            sizes[min(a, b)] = sizes[a] + sizes[b]
    for n in range(len(parents)):  # A parent comes first, so its root is known already.
        parents[n] = parents[parents[n]]
    return parents
