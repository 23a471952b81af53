"""How sure a model is of a document's branch, where it may not be sure of the label."""

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.components.state import saved_as
from awacate.corpus.taxonomy.taxonomy import Taxonomy
from awacate.decisions.logistic import fit_logistic
from awacate.matrices import Array, Matrix, Shortlist
from awacate.matrices.activations import sigmoid

ByLevel = list[tuple[str, float]]
"""The likeliest parent of each level, and its probability. That is 0 where there is none."""
_LIKELIEST = 50
_TINY = 1e-9


@saved_as("held-out parents")
@attrs.frozen(eq=False)
class Parents:
    """A parent is right if it is, or is above, one of a document's labels."""

    multi_label: bool
    is_telling: Array
    """For each label: whether it is a parent, and not one that is above every document."""
    weights: Array
    """They calibrate what its descendants' probabilities come to."""
    labels: Array
    probabilities: Array
    is_right: Array
    """Held-out documents by levels, for the likeliest parent of each level."""

    @classmethod
    def of(
        cls, scores: Shortlist, true: Matrix, taxonomy: Taxonomy, multi_label: bool
    ) -> "Parents":
        above = true @ taxonomy.ancestors
        is_telling = taxonomy.is_parent & (
            above.sum(axis=0) < np.count_nonzero(np.diff(true.indptr))
        )
        labels, odds = _likeliest(scores, taxonomy, multi_label, is_telling)
        found = Shortlist(np.where(labels >= 0, 0, -np.inf), labels, scores.label_count)
        is_right, is_used = found.among(above), (labels >= 0) & (odds > -2)
        weights = fit_logistic(
            _features(odds[is_used]), is_right[is_used], np.array([0, 1, 0]), np.array([1, 4, 4])
        )
        return cls(
            multi_label, is_telling, weights, labels, _calibrated(labels, odds, weights), is_right
        )

    def likeliest(self, scores: Shortlist, taxonomy: Taxonomy) -> list[ByLevel]:
        labels, odds = _likeliest(scores, taxonomy, self.multi_label, self.is_telling)
        return named(labels, _calibrated(labels, odds, self.weights), taxonomy.labels)


def named(labels: Array, probabilities: Array, names: list[str]) -> list[ByLevel]:
    rows = zip(labels.tolist(), probabilities.tolist(), strict=True)
    return [[(names[n], p) for n, p in zip(*row, strict=True)] for row in rows]


def _likeliest(
    scores: Shortlist, taxonomy: Taxonomy, multi_label: bool, is_telling: Array
) -> tuple[Array, Array]:
    """With each one's log-odds. Labels exclude each other, or else count as independent."""
    labels, values = scores.best_with_scores(_LIKELIEST)
    values, offsets = values.clip(0, 1 - _TINY), np.arange(0, values.size + 1, values.shape[1])
    parts = (-np.log1p(-values) if multi_label else values).ravel(), labels.ravel(), offsets
    sums = (csr_array(parts, scores.shape) @ taxonomy.ancestors).tocoo()
    order = np.flatnonzero(is_telling[sums.col] & (sums.data > 0))
    order = order[np.argsort(sums.data[order], kind="stable")]
    shape = len(scores), int(taxonomy.levels.max()) - 1
    best, total = np.full(shape, -1, np.int32), np.zeros(shape)
    cells = sums.row[order], taxonomy.levels[sums.col[order]] - 1
    best[cells], total[cells] = sums.col[order], sums.data[order]  # The last, and largest, stays.
    sure = (-np.expm1(-total) if multi_label else total).clip(_TINY, 1 - _TINY)
    return best, np.log(sure / (1 - sure))


def _features(odds: Array) -> Array:
    return np.stack([np.ones_like(odds), odds, np.arcsinh(odds)], axis=-1)


def _calibrated(labels: Array, odds: Array, weights: Array) -> Array:
    # Beyond this, a fit with few mistakes to go by may turn down again.
    return np.where(labels >= 0, sigmoid(_features(odds.clip(-6, 6)) @ weights), 0)
