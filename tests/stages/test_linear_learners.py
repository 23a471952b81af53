import attrs
import numpy as np
import pytest
from scipy.sparse import csr_array, issparse
from scipy.special import log_softmax
from sklearn import naive_bayes
from sklearn.svm import LinearSVC

from awacate import Learner
from awacate.learners import SVM, NaiveBayes, Problems

EXACT_SVM = SVM(c=0.7, tolerance=1e-6, max_epochs=5000)
BAYES = {
    "multinomial": naive_bayes.MultinomialNB,
    "bernoulli": naive_bayes.BernoulliNB,
    "complement": naive_bayes.ComplementNB,
}


def test_svm_by_hand(rng):
    # By symmetry the bias is 0, and w^2 / 2 + 2C(1 - w)^2 is least at w = 4C / (1 + 4C).
    X = csr_array(np.array([[-1.0], [1.0]]))
    svm = attrs.evolve(EXACT_SVM, c=1)
    assert np.allclose(
        svm.score(X, svm.fit(X, np.array([0, 1]), rng))[:, 1], [-0.8, 0.8], atol=1e-4
    )


def test_svm_agrees_with_liblinear(problem, rng):
    theirs = LinearSVC(C=0.7, tol=1e-8).fit(problem.unit, problem.y).decision_function(problem.unit)
    state = EXACT_SVM.fit_rows(problem.rows(problem.unit), problem.y, rng)
    ours = EXACT_SVM.score(problem.unit, state)
    assert np.allclose(ours[:, 1] if theirs.ndim == 1 else ours, theirs, atol=1e-3)


def test_balance_raises_the_cost_of_the_smaller_side(problem, rng):
    y = (np.arange(len(problem.y)) < 10).astype(int)
    theirs = LinearSVC(C=0.7, tol=1e-8, class_weight={0: 1, 1: 8}).fit(problem.unit, y)
    svm = attrs.evolve(EXACT_SVM, balance=1)
    ours = svm.score(problem.unit, svm.fit(problem.unit, y, rng))[:, 1]
    assert np.allclose(ours, theirs.decision_function(problem.unit), atol=1e-3)


def test_naive_bayes_by_hand(rng):
    # Manning, Raghavan and Schütze, Introduction to Information Retrieval, example 13.1.
    X = csr_array(
        np.array([[2, 1, 0, 0, 0, 0], [2, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]])
    )
    state = NaiveBayes().fit(X, np.array([0, 0, 0, 1]), rng)
    probabilities = np.exp(NaiveBayes().score(csr_array(np.array([[3, 0, 0, 0, 1, 1]])), state))
    assert np.allclose(probabilities, [[3 / 4 * (3 / 7) ** 3 / 14**2, 1 / 4 * (2 / 9) ** 5]])


@pytest.mark.parametrize("model", BAYES)
def test_naive_bayes_agrees_with_scikit_learn(problem, model, rng):
    theirs = BAYES[model](alpha=0.3).fit(problem.X, problem.y).predict_log_proba(problem.X)
    bayes = NaiveBayes(model=model, alpha=0.3)
    ours = bayes.score(problem.X, bayes.fit_rows(problem.rows(), problem.y, rng))
    assert np.allclose(log_softmax(ours, axis=1), theirs, atol=1e-3)


@pytest.mark.parametrize("learner", [EXACT_SVM, *(NaiveBayes(model=model) for model in BAYES)])
def test_one_pass_solves_problems_as_the_plain_loop_does(problem, learner, rng):
    code = rng.integers(-1, 2, (problem.labels.shape[1], 12)).astype(np.int8)
    code[:2] = [[1], [-1]]
    problems, rows = Problems(problem.labels, code), problem.rows(problem.unit)
    fast, plain = (
        learner.fit_problems(rows, problems, rng),
        Learner.fit_problems(learner, rows, problems, rng),
    )
    assert "each" not in fast
    margins = (
        learner.score_problems(problem.unit, fast),
        Learner.score_problems(learner, problem.unit, plain),
    )
    assert np.allclose(*margins, atol=1e-3)


@pytest.mark.parametrize("model", ["multinomial", "complement"])
def test_weights_beyond_the_cap_are_stored_sparse(model, rng):
    X, y = csr_array(np.kron(np.eye(30), [[1, 2], [3, 0]])), np.repeat(np.arange(30), 2)
    dense, capped = NaiveBayes(model=model), NaiveBayes(model=model, max_weights=500)
    state = capped.fit(X, y, rng)
    assert issparse(state["weights"])
    assert state["weights"].nnz <= 500 // 4
    assert np.allclose(capped.score(X, state), dense.score(X, dense.fit(X, y, rng)), atol=1e-4)
