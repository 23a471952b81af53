import attrs
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, logit
from sklearn.metrics import adjusted_rand_score
from sklearn.svm import LinearSVC

import awacate
from awacate import Rows
from awacate.decomposers import OneToAll, Tree
from awacate.decomposers.tree.clustering import clusters, label_vectors
from awacate.decomposers.tree.search import SLOPE, search
from awacate.decomposers.tree.shape import Shape
from awacate.learners import SVM, Blend, NaiveBayes, Rocchio
from awacate.matrices.strongest import strongest
from awacate.weightings import tfidf

EXACT_SVM = SVM(tolerance=1e-6, max_epochs=5000)
WHOLE = Tree(least_weight=0)


@attrs.frozen
class Centroids(awacate.LinearLearner):
    def weights(self, X, y, rng):
        sums = np.column_stack([X[y == c].mean(axis=0) for c in range(y.max() + 1)])
        return sums, np.arange(y.max() + 1) / 10


@attrs.frozen
class Doubled(SVM):
    def score(self, X, state):
        return 2 * super().score(X, state)


@pytest.fixture(scope="module")
def task():
    """Twelve labels in three families, which share terms."""
    rng = np.random.default_rng(0)
    labels = rng.random((300, 12)) < 0.05
    labels[np.arange(300), np.arange(300) % 12] = True
    terms = np.hstack([labels, labels.reshape(300, 3, 4).any(axis=2).repeat(4, axis=1)])
    X = (terms & (rng.random(terms.shape) < 0.9)) | (rng.random(terms.shape) < 0.05)
    X = X / np.linalg.norm(X, axis=1, keepdims=True).clip(1)
    return csr_array(X.astype(np.float32)), csr_array(labels)


def fit(tree, learner, task, paths=None):
    given = learner, Rows.of(task[0]), task[1], True, np.random.default_rng(0)
    return tree.fit_hierarchy(*given, paths) if paths else tree.fit(*given)


def test_beam_search_by_hand():
    # The root has the nodes 1 and 2. Those have the labels 0 and 1, and 2 and 3.
    shape = Shape(
        np.array([1, 3, 5, 7, 7, 7, 7, 7], np.int32),
        np.array([-1, -1, -1, 0, 1, 2, 3], np.int32),
        4,
    )
    chances = {0: [0.8, 0.6], 1: [0.5, 0.25], 2: [0.9, 0.1]}

    def margins(beams):
        return logit([[p for node in beams[0] if node >= 0 for p in chances[node]]]) / SLOPE

    def found(beam):
        return expit(SLOPE * search(shape, margins, 1, beam, 3).toarray()[0])

    assert np.allclose(found(beam=2), [0.4, 0.2, 0.54, 0])
    assert np.allclose(found(beam=1), [0.4, 0.2, 0, 0])


def test_over_a_hierarchy_it_agrees_with_scikit_learn_node_by_node(task):
    X, y = task[0].astype(float), task[1].toarray()
    state = fit(WHOLE, EXACT_SVM, task, [(12 + label // 4, label) for label in range(12)])

    def chance(rows, truth):
        return expit(SLOPE * LinearSVC(tol=1e-8).fit(X[rows], truth[rows]).decision_function(X))

    families = y.reshape(300, 3, 4).any(axis=2)
    theirs = [
        chance(np.arange(300), family) * chance(np.flatnonzero(family), y[:, label])
        for label in range(12)
        for family in [families[:, label // 4]]
    ]
    ours = WHOLE.score(EXACT_SVM, task[0], state).toarray()
    assert np.allclose(expit(SLOPE * ours), np.transpose(theirs), atol=0.03)


@pytest.mark.parametrize(
    "learner",
    [
        EXACT_SVM,
        Doubled(tolerance=1e-6),
        Centroids(),
        Rocchio(),
        NaiveBayes(),
        NaiveBayes(model="bernoulli"),
        Blend(members=(Centroids(), NaiveBayes()), shares=(1, 0)),
        awacate.learners.KNN(),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_a_tree_of_one_node_is_one_to_all(task, learner):
    flat = OneToAll().score(learner, task[0], fit(OneToAll(), learner, task))
    found = WHOLE.score(learner, task[0], fit(WHOLE, learner, task)).toarray()
    assert np.allclose(found, flat, atol=0.02 * np.abs(flat).max())


def test_clustering_keeps_families_together(task):
    vectors, family = label_vectors(*task), np.arange(12) // 4
    found = [clusters(vectors, 3, np.random.default_rng(seed)) for seed in range(20)]
    assert np.mean([adjusted_rand_score(family, own) for own in found]) > 0.6


@pytest.mark.parametrize("seed", range(15))
def test_every_label_is_one_leaf_and_no_node_is_too_wide(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(1, 80))
    vectors = csr_array((rng.random((count, 4)) < 0.4).astype(np.float32))
    paths = [(*rng.integers(100, 100 + 1 + seed, rng.integers(3)), n) for n in range(count)]
    shape, _ = Shape.grow(vectors, paths, 3, 5, rng)
    assert sorted(shape.labels[shape.labels >= 0]) == list(range(count))
    assert np.diff(shape.children).max() <= 5


@pytest.mark.parametrize("seed", range(10))
def test_the_strongest_terms_whatever_their_order(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(-9, 10, 60).astype(np.float32)
    kept = np.argsort(-np.abs(values), kind="stable")[:25]
    expected = np.zeros(60)
    expected[kept] = values[kept] * np.linalg.norm(values) / np.linalg.norm(values[kept])
    order = rng.permutation(60).astype(np.int32)
    row = csr_array((values[order], order, np.array([0, 60], np.int32)))
    assert np.allclose(strongest(row, 25).toarray()[0], expected)


def test_an_explanation_is_the_gradient_of_the_score(task):
    tree, row = attrs.evolve(WHOLE, leaves=4, branches=2), task[0][[5]]
    state = fit(tree, SVM(), task)
    parts = tree.contributions_to(np.array([5, 6]), SVM(), row, state, relative=False)
    scores = tree.score(SVM(), row, state).of_labels([5, 6])[0]
    assert np.allclose(parts.sum(axis=0), scores, atol=1e-4)
    nudged = row.copy()
    nudged.data[0] *= 1.01
    change = tree.score(SVM(), nudged, state).of_labels([5, 6])[0] - scores
    assert np.allclose(100 * change, parts[0], atol=0.01)


def test_term_weights_are_the_same_for_few_labels_and_many(task, monkeypatch):
    blocks = Rows([task[0][:100], task[0][100:]])
    few = tfidf.TfIdf(focus=1).fit(blocks, task[1])["factors"]
    monkeypatch.setattr(tfidf, "_FEW_LABELS", 0)
    monkeypatch.setattr(tfidf, "_ENTRIES_IN_HAND", 400)
    assert np.allclose(tfidf.TfIdf(focus=1).fit(blocks, task[1])["factors"], few, rtol=1e-4)
