from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import LinearSVC

from awacate import ConfigError
from awacate.decomposers import ECOC, OneToAll, Pairwise
from awacate.learners import SVM, NaiveBayes, Problems

EXACT_SVM = SVM(tolerance=1e-6, max_epochs=5000)


def scores(decomposer, learner, problem, X, rng):
    state = decomposer.fit(learner, problem.rows(X), problem.labels, False, rng)
    return decomposer.score(learner, X, state)


def test_documents_with_many_labels_or_none_take_their_sides():
    labels = csr_array(np.array([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0]], bool))
    code = np.array([[1, 1], [-1, -1], [-1, 0]], np.int8)
    assert Problems(labels, code).signs(slice(None)).T.tolist() == [[1, 1, -1, -1], [1, 0, 0, 0]]


def test_one_to_all_agrees_with_scikit_learn(problem, rng):
    theirs = OneVsRestClassifier(LinearSVC(tol=1e-8)).fit(problem.unit, problem.labels.toarray())
    ours = scores(OneToAll(), EXACT_SVM, problem, problem.unit, rng)
    assert np.allclose(ours, theirs.decision_function(problem.unit), atol=1e-3)


def test_voting_agrees_with_scikit_learn(problem, rng):
    theirs = OneVsOneClassifier(LinearSVC(tol=1e-8)).fit(problem.unit, problem.y)
    ours = scores(Pairwise(), EXACT_SVM, problem, problem.unit, rng)
    assert np.array_equal(ours.argmax(axis=1), theirs.predict(problem.unit))


def test_margins_break_tied_votes(rng):
    # 0 beats 1, 2 beats 0, and 1 beats 2 by the most.
    found = Pairwise().decode(np.array([[0.1, -0.2, 0.9]]), Pairwise().code(3, rng))
    assert (found.round().tolist(), found.argmax()) == ([[1, 1, 1]], 1)


def test_coupling_recovers_consistent_probabilities(rng):
    probabilities = np.array([0.5, 0.3, 0.15, 0.05])
    odds = np.array([[np.log(a / b) for a, b in combinations(probabilities, 2)]])
    assert np.allclose(
        Pairwise(method="coupling").decode(odds, Pairwise().code(4, rng)), [probabilities]
    )


def test_coupled_naive_bayes_is_naive_bayes(problem, rng):
    ours = scores(Pairwise(method="coupling"), NaiveBayes(), problem, problem.unit, rng)
    joint = np.exp(NaiveBayes().score(problem.unit, NaiveBayes().fit(problem.unit, problem.y, rng)))
    assert np.allclose(ours, joint / joint.sum(axis=1, keepdims=True), atol=1e-4)


def test_the_exhaustive_code_is_that_of_dietterich_and_bakiri(rng):
    words = ["".join("01"[int(bit > 0)] for bit in word) for word in ECOC().code(4, rng)]
    assert words == ["1111111", "0000111", "0011001", "0101010"]


@given(st.integers(2, 40), st.none() | st.integers(6, 30), st.integers(0, 9))
def test_random_code_words_and_splits_are_distinct(labels, length, seed):
    code = ECOC(codes="random", length=length).code(labels, np.random.default_rng(seed))
    assert len(np.unique(code, axis=0)) == labels
    assert np.unique(code * code[0], axis=1).shape == code.shape
    assert (code.min(axis=0) < code.max(axis=0)).all()


def test_decoding_by_hand(rng):
    code, margins = ECOC().code(3, rng), np.array([[0.1, 0.1, -3.0]])
    assert code.tolist() == [[1, 1, 1], [-1, -1, 1], [-1, 1, -1]]
    assert ECOC(decoding="hamming").decode(margins, code).round().tolist() == [[-1, -3, -1]]
    assert ECOC(decoding="hamming").decode(margins, code).argmax() == 2
    assert np.allclose(ECOC().decode(margins, code) * 3, [[-5.8, -6.2, -2.0]])


@pytest.mark.parametrize(
    ("decomposer", "labels", "message"),
    [
        (ECOC(codes="exhaustive"), 20, "random"),
        (ECOC(length=3), 9, "at least 4"),
        (Pairwise(), 999, "one-to-all"),
    ],
)
def test_an_impossible_code_is_refused(decomposer, labels, message, rng):
    with pytest.raises(ConfigError, match=message):
        decomposer.code(labels, rng)
