import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import SVC

from awacate import Learner
from awacate.decomposers import AutoDecomposer
from awacate.learners import KNN, KernelSVM, Problems, Profile, Rocchio
from awacate.matrices import Rows

METRICS = {
    "euclidean": "euclidean",
    "cosine": "cosine",
    "manhattan": "manhattan",
    "dot": lambda a, b: 1 / (1 + a @ b),
    "dice": lambda a, b: 1 - 2 * a @ b / (a @ a + b @ b),
    "jaccard": lambda a, b: 1 - a @ b / (a @ a + b @ b - a @ b),
}


def sparse(*rows):
    return csr_array(np.array(rows, np.float32))


def scores(learner, train, y, test):
    return learner.score(test, learner.fit(train, np.array(y), np.random.default_rng(0)))


@pytest.mark.parametrize(
    ("vote", "votes"),
    {"1": [1, 2], "1/s": [1, 1 / 2 + 1 / 4], "1-s": [1 - 1 / 5, 2 - 2 / 8 - 4 / 10]}.items(),
)
def test_knn_by_hand(vote, votes):
    found = scores(KNN(k=3, vote=vote), sparse([2], [5], [7], [20]), [0, 1, 1, 0], sparse([3]))
    assert np.allclose(found, [np.array(votes) / sum(votes)])


@pytest.mark.parametrize("metric", [m for m in METRICS if m != "dot"])
def test_a_copy_takes_all_the_inverse_votes(problem, metric):
    found = scores(KNN(metric=metric, vote="1/s"), problem.unit, problem.y, problem.unit[1:])
    assert np.array_equal(found, problem.labels[1:].toarray())


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("vote", "weights"), [("1", "uniform"), ("1/s", "distance")])
def test_knn_agrees_with_scikit_learn(problem, metric, vote, weights):
    train, y, test = problem.unit[1:80], problem.y[1:80], problem.unit[80:]
    theirs = KNeighborsClassifier(7, metric=METRICS[metric], weights=weights, algorithm="brute")
    expected = theirs.fit(train.toarray().astype(float), y).predict_proba(test.toarray())
    assert np.allclose(
        scores(KNN(k=7, metric=metric, vote=vote), train, y, test), expected, atol=1e-5
    )


@pytest.mark.parametrize("learner", [KNN(k=5), Rocchio()])
def test_shared_work_solves_problems_as_the_plain_loop_does(problem, learner, rng):
    code = rng.integers(-1, 2, (problem.labels.shape[1], 6)).astype(np.int8)
    code[:2] = [[1], [-1]]
    problems, rows = Problems(problem.labels, code), problem.rows(problem.unit)
    states = (
        learner.fit_problems(rows, problems, rng),
        Learner.fit_problems(learner, rows, problems, rng),
    )
    assert "each" not in states[0]
    assert np.allclose(
        learner.score_problems(problem.unit[1:], states[0]),
        Learner.score_problems(learner, problem.unit[1:], states[1]),
        atol=1e-5,
    )


def test_rocchio_by_hand():
    # Class 0: 16 * (2, 1) - 4 * (0, 5) = (32, -4), cut to (32, 0). Class 1: (-8, 76), cut likewise.
    found = scores(Rocchio(), sparse([1, 0], [3, 2], [0, 5]), [0, 0, 1], sparse([3, 4], [0, 0]))
    assert np.allclose(found, [[0.6, 0.8], [0, 0]])


def test_rocchio_without_gamma_is_the_cosine_with_the_centroid(problem):
    centroids = NearestCentroid().fit(problem.X.toarray(), problem.y).centroids_
    found = scores(Rocchio(gamma=0), problem.X, problem.y, problem.X)
    assert np.allclose(found, cosine_similarity(problem.X, centroids), atol=1e-5)


@pytest.mark.parametrize(("threshold", "given"), [(0.8, [0, 1, 0]), (0.7, [1, 1, 0])])
def test_rocchios_threshold_is_a_share_of_the_best_score(threshold, given, rng):
    rocchio, auto = Rocchio(threshold=threshold), AutoDecomposer()
    state = auto.fit(rocchio, Rows.of(np.eye(3)), csr_array(np.eye(3, dtype=bool)), True, rng)
    assert (auto.score(rocchio, sparse([3, 4, 0]), state) > 0).tolist() == [given]


@pytest.mark.parametrize("kernel", ["rbf", "sigmoid"])
@pytest.mark.parametrize("cache_mb", [1, 1000], ids=["libsvm computes", "precomputed"])
def test_kernel_svm_agrees_with_libsvm(problem, kernel, cache_mb):
    train, y = problem.unit[np.tile(np.arange(80), 5)], np.tile(problem.y[:80], 5)
    learner = KernelSVM(kernel=kernel, c=2, gamma=0.6, offset=-0.1, cache_mb=cache_mb)
    ours = scores(learner, train, y, problem.unit[80:])
    machine = SVC(kernel=kernel, C=2, gamma=0.6, coef0=-0.1).fit(train.toarray(), y)
    theirs = machine.decision_function(problem.unit[80:].toarray())
    if theirs.ndim == 1:
        assert np.allclose(learner.two_class_margin(ours), theirs, atol=5e-3)
    else:  # The same votes. The fractions that break ties are a quarter here and a third there.
        assert np.allclose(ours, theirs.round() + (theirs - theirs.round()) * 3 / 4, atol=5e-3)


def test_kernel_svm_by_hand():
    # Two points, both at the bound C = 1: f(x) = k(x, 1) - k(x, -1).
    found = scores(KernelSVM(gamma=1.0), sparse([-1], [1]), [0, 1], sparse([0.5]))
    assert np.allclose(found[0, 1], np.exp(-0.25) - np.exp(-2.25))


PROFILES, TEXT = sparse([6, 3, 1, 0], [0, 1, 4, 5]), sparse([1, 3, 0, 0])
BY_HAND = {
    "beesley": [-np.log(0.6 * 0.3**3), -np.log(0.05 * 0.1**3)],
    "kullback-leibler": [
        0.25 * np.log(0.25 / 0.6) + 0.75 * np.log(0.75 / 0.3),
        0.25 * np.log(0.25 / 0.05) + 0.75 * np.log(0.75 / 0.1),
    ],
    "chi2": [0.35**2 / 0.25 + 0.45**2 / 0.75, 0.25**2 / 0.25 + 0.65**2 / 0.75],
    "cavnar-trenkle": [1 + 1, 3 + 2],
    "presence": [1 + 1, 20 + 1],
}


@pytest.mark.parametrize("distance", BY_HAND)
def test_distances_by_hand(distance):
    found = scores(Profile(distance=distance), PROFILES, [0, 1], TEXT)
    assert np.allclose(-found, [BY_HAND[distance]], atol=1e-5)


def test_rare_terms_are_dropped_within_each_class():
    found = scores(Profile(distance="presence", min_frequency=2), PROFILES, [0, 1], TEXT)
    assert (-found).tolist() == [[2, 40]]


def test_kullback_leibler_agrees_with_scipy(problem):
    counts = problem.X.toarray() + 1
    totals = problem.labels.T @ counts
    expected = [[entropy(text, profile) for profile in totals] for text in counts[:5]]
    found = scores(Profile(), csr_array(counts), problem.y, csr_array(counts[:5]))
    assert np.allclose(-found, expected, atol=1e-5)


@pytest.mark.parametrize("size", [5, 400])
def test_out_of_place_agrees_with_plain_python(problem, size):
    def ranks(counts):
        ranked = sorted(np.flatnonzero(counts), key=lambda term: -counts[term])
        return {term: rank for rank, term in enumerate(ranked[:size])}

    profiles = [ranks(total) for total in problem.labels.T @ problem.X.toarray()]
    expected = [
        [sum(abs(p[t] - r) if t in p else size for t, r in ranks(text).items()) for p in profiles]
        for text in problem.X.toarray()
    ]
    learner = Profile(distance={"use": "cavnar-trenkle", "size": size})
    assert (-scores(learner, problem.X, problem.y, problem.X)).tolist() == expected


def test_a_document_with_no_terms_is_nobodys_neighbour():
    found = scores(KNN(k=1), sparse([0, 0], [0.3, 0.95]), [0, 1], sparse([1, 0]))
    assert found.tolist() == [[0, 1]]
