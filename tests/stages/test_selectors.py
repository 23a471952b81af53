import numpy as np
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from awacate.matrices import Rows
from awacate.selectors import ChiSquare, Contingency


def table_of(X, members):
    rows = Rows.of(X)
    return Contingency(rows, members, rows.totals(presence=True))


def test_chi2_by_hand():
    # A = 3, B = 1, C = 1, D = 5: 10 * (15 - 1)^2 / (4 * 6 * 4 * 6)
    X = np.array([[2, 1, 7, 0, 1, 0, 0, 0, 0, 0], [1] * 10]).T
    scores = ChiSquare().score(table_of(X, (np.arange(10) < 4)[:, None]))
    assert np.allclose(scores, [[1960 / 576, 0]])


def test_chi2_agrees_with_scipy(problem):
    members, present = problem.labels.toarray(), problem.X.toarray() > 0
    scores = ChiSquare().score(table_of(problem.X, members))
    for label, term in (0, 0), (1, 5), (1, 17):
        cells = np.histogram2d(members[:, label], present[:, term], bins=2)[0]
        assert np.isclose(scores[label, term], chi2_contingency(cells, correction=False).statistic)


def test_a_selector_cuts_by_reduction_or_by_count():
    X = np.array([[1, 1, 0, 1, 0], [1, 1, 0, 0, 0], [1, 0, 1, 1, 0], [1, 0, 1, 0, 0]])
    rows, labels = Rows.of(X), csr_array(np.eye(2, dtype=bool)[[0, 0, 1, 1]])
    assert ChiSquare(reduction=0.6).columns(rows, labels).tolist() == [1, 2]
    assert ChiSquare(reduction=0.99).columns(rows, labels).tolist() == [1]
    assert ChiSquare(count=3, combine="mean").columns(rows, labels).tolist() == [0, 1, 2]
    assert ChiSquare(count=99).columns(rows, labels).tolist() == [0, 1, 2, 3, 4]
