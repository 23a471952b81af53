import numpy as np
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

import awacate
from awacate.matrices import Rows
from awacate.selectors import (
    ChiSquare,
    Contingency,
    DocumentFrequency,
    InformationGain,
    MinFrequency,
    TermFrequency,
)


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


def test_information_gain_by_hand():
    X = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 0]]).T
    scores = InformationGain().score(table_of(X, np.array([[True], [True], [False], [False]])))
    assert np.allclose(scores, [[1, 0, 1 - 3 / 4 * (np.log2(3) - 2 / 3)]])


def test_information_gain_agrees_with_scikit_learn(problem):
    members, present = problem.labels.toarray(), problem.X.toarray() > 0
    theirs = [mutual_info_score(members[:, 1], term) / np.log(2) for term in present.T]
    assert np.allclose(InformationGain().score(table_of(problem.X, members))[1], theirs)


def test_frequencies_and_chains_by_hand():
    X = np.array([[9, 1, 1, 0, 1], [0, 1, 1, 0, 0], [0, 1, 0, 2, 0], [0, 1, 0, 0, 0]])
    rows, labels = Rows.of(X), csr_array(np.eye(2, dtype=bool)[[0, 0, 1, 1]])

    def kept(selector):
        return (
            awacate.CategorisationSystem(selector=selector)
            .settings.stages.selector.columns(rows, labels)
            .tolist()
        )

    assert kept(DocumentFrequency(count=2)) == [1, 2]
    assert kept(TermFrequency(reduction=0.6)) == [0, 1]
    assert kept(MinFrequency()) == [0, 1, 2, 3]
    assert kept(MinFrequency(of="documents")) == [1, 2]
    assert kept([{"use": "min-frequency", "of": "documents"}, TermFrequency(count=1)]) == [1]
    assert kept([MinFrequency(minimum=99), "chi2"]) == []
