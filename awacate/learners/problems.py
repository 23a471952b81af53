"""Many two-class problems over the same documents."""

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.matrices import Array, Matrix


@attrs.frozen(eq=False)
class Problems:
    """One problem for each column of `code`, which puts each label on a side: +1, -1 or 0."""

    labels: Matrix
    """Boolean, documents by labels."""
    code: Array
    """Labels by problems."""

    @classmethod
    def each_against_the_rest(cls, labels: Matrix) -> "Problems":
        return cls(labels, one_to_all_code(labels.shape[1]))

    def __len__(self) -> int:
        return int(self.code.shape[1])

    def signs(self, problems: slice) -> Array:
        """Documents by problems: +1, -1, or 0 for a document that takes no part.

        Where a problem covers every label, it asks whether a document has any label of the
        positive side. Where it covers some, documents with labels on both sides are left out.
        """
        code = self.code[:, problems]
        positive = self.labels @ (code > 0)
        negative = np.where(code.all(axis=0), ~positive, self.labels @ (code < 0))
        return np.ascontiguousarray(positive.astype(np.int8) - negative)


def memberships(y: Array) -> Matrix:
    """Class numbers as a boolean matrix, documents by classes."""
    return csr_array((np.ones(len(y), bool), y, np.arange(len(y) + 1)), (len(y), y.max() + 1))


def one_to_all_code(labels: int) -> Array:
    code = np.full((labels, labels), -1, np.int8)
    np.fill_diagonal(code, 1)
    return code


def pairwise_code(labels: int) -> Array:
    """A problem for each pair, in the order (0, 1), (0, 2), ..., with the first as positive."""
    first, second = np.triu_indices(labels, 1)
    code, problems = np.zeros((labels, len(first)), np.int8), np.arange(len(first))
    code[first, problems], code[second, problems] = 1, -1
    return code


def votes(margins: Array, code: Array) -> Array:
    """The problems that each label wins. Its margins add under a quarter vote, to break ties."""
    sides = code.T.astype(float)
    won = (np.sign(margins) @ sides + np.abs(sides).sum(axis=0)) / 2
    lead = margins @ sides
    return np.asarray(won + lead / (4 * (np.abs(lead) + 1)))
