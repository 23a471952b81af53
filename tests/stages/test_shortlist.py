import numpy as np
import pytest
from scipy.sparse import csr_array

from awacate.matrices import Shortlist

NONE = -np.inf


def random_shortlist(rng, width, labels=12, documents=9):
    listed = np.array([rng.permutation(labels)[:width] for _ in range(documents)], np.int32)
    values = np.where(rng.random(listed.shape) < 0.2, NONE, rng.normal(size=listed.shape))
    return Shortlist(values, np.where(values == NONE, 0, listed), labels)


def test_by_hand():
    scores = Shortlist(np.array([[2.0, 5.0], [1.0, NONE]]), np.array([[3, 0], [2, 0]]), 4)
    assert scores.toarray().tolist() == [[5, NONE, NONE, 2], [NONE, NONE, 1, NONE]]
    assert scores.best_labels.tolist() == [0, 2]
    assert scores.among(csr_array(np.array([[0, 1, 0, 1], [1, 0, 0, 0]], bool))).tolist() == [
        [True, False],
        [False, False],
    ]


@pytest.mark.parametrize("seed", range(20))
def test_it_agrees_with_the_dense_scores(seed):
    rng = np.random.default_rng(seed)
    one, other = random_shortlist(rng, 5), random_shortlist(rng, 3)
    whole, truth = one.toarray(), rng.random(one.shape) < 0.3
    for before, after in zip([one, other], Shortlist.aligned([one, other]), strict=True):
        assert np.array_equal(before.toarray(), after.toarray())
    assert np.array_equal(one.of_labels([7, 0]), whole[:, [7, 0]])
    assert np.array_equal(one.best(2).values, -np.sort(-whole)[:, :2])
    assert np.array_equal(one.matrix(one.among(csr_array(truth))).toarray(), truth & (whole > NONE))
    stacked = Shortlist.stacked([other, Shortlist.of(whole)])
    assert np.array_equal(stacked.toarray(), np.vstack([other.toarray(), whole]))
