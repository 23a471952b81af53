import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from awacate.matrices import Rows
from awacate.weightings import AutoWeighting, Binary, Counts, TfIdf


def weighed(weighting, counts, y):
    X, labels = csr_array(np.float32(counts)), csr_array(np.eye(max(y) + 1, dtype=bool)[y])
    return weighting.weigh(X, weighting.fit(Rows.of(X), labels)).toarray()


@pytest.mark.parametrize("tf", ["log", "raw"])
@pytest.mark.parametrize("norm", ["l2", "l1", "none"])
def test_tfidf_agrees_with_scikit_learn(problem, tf, norm):
    ours, before = TfIdf(tf=tf, norm=norm), problem.X.copy()
    theirs = TfidfTransformer(sublinear_tf=tf == "log", norm=None if norm == "none" else norm)
    found = ours.weigh(problem.X, ours.fit(problem.rows(), problem.labels))
    assert np.allclose(found.toarray(), theirs.fit_transform(before).toarray(), atol=1e-5)
    assert (before != problem.X).nnz == 0


def test_the_forms_of_the_first_paper_by_hand():
    counts, ln2 = [[4, 1, 0], [0, 2, 3]], np.log(2)
    by_highest = weighed(TfIdf(tf="max", idf="plain", norm="none"), counts, [0, 1])
    assert np.allclose(by_highest, [[4 / 4 * ln2, 0, 0], [0, 0, 3 / 3 * ln2]])
    logarithmic = weighed(TfIdf(tf="log1p", idf="none", norm="l1"), counts, [0, 1])
    assert np.allclose(logarithmic[0], np.log([5, 2, 1]) / np.log(10))


def test_focus_favours_terms_that_keep_to_one_label():
    counts = [[1, 1]] * 50 + [[0, 1]] * 50
    focused, even = weighed(TfIdf(idf="none", norm="none", focus=1), counts, [0] * 50 + [1] * 50)[0]
    assert focused > 0.9
    assert even < 0.1


def test_auto_gives_each_learner_what_it_declares():
    assert AutoWeighting().for_input("counts") == Counts()
    assert TfIdf().for_input("counts") == TfIdf()
    counts = [[4, 1], [0, 2]]
    auto = AutoWeighting().for_input("weights")
    assert np.array_equal(weighed(auto, counts, [0, 1]), weighed(TfIdf(), counts, [0, 1]))


def test_counts_and_presence():
    assert weighed(Counts(), [[4, 0], [1, 2]], [0, 1]).tolist() == [[4, 0], [1, 2]]
    assert weighed(Binary(), [[4, 0], [1, 2]], [0, 1]).tolist() == [[1, 0], [1, 1]]
