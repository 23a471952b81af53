"""Checks for the components that work on matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import default_rng
from scipy.sparse import csr_array

from awacate.decomposers.base import Decomposer
from awacate.distances.base import Distance
from awacate.learners import Learner, LinearLearner, Profile
from awacate.learners.problems import memberships
from awacate.matrices import Array, Matrix, Rows, dense
from awacate.matrices.checks import checked
from awacate.selectors.base import FeatureSelector
from awacate.weightings.base import Weighting

from . import samples
from .probes import Probe

_CLASSES = (2, 5)


def check_learner(learner: Learner) -> None:
    """Raise `ConformanceError` unless the learner will work wherever a built-in one does."""
    probe = Probe.of(learner, "learner")
    for classes in _CLASSES:
        X, y = samples.counts(classes)
        if learner.takes == "weights":
            X = csr_array(X / np.maximum(np.linalg.norm(X.toarray(), axis=1, keepdims=True), 1))
        what = f"{classes} classes, with an empty row and an empty column"
        state = probe.learn(what, learner.fit, X, y, default_rng(0))
        scores = _rows_of(probe, learner.score, X, state, classes)
        probe.require(
            np.mean(scores.argmax(axis=1) == y) > 1.2 / classes,
            f"is no better than chance on {classes} classes that are easy to learn. Column c of "
            "score() must be for class c, and higher must be better.",
        )
        probe.require(
            learner.gives != "probability" or np.allclose(scores.sum(axis=1), 1, atol=1e-3),
            "declares that it gives probabilities, but a row of them does not sum to 1.",
        )
        if isinstance(learner, LinearLearner) and learner.score_link != "identity":
            probe.require(
                np.allclose(scores, LinearLearner.score(learner, X, state.state), atol=1e-3),
                f"declares the link {learner.score_link!r}, but its score() gives something else.",
            )
    probe.in_a_system(learner=learner)
    probe.on_corpus(
        "two-class problems", probe.documents(3), {"learner": learner, "decomposer": "pairwise"}
    )


def check_distance(distance: Distance) -> None:
    """Raise `ConformanceError` unless the distance will work in the `profile` learner."""
    probe = Probe.of(distance, "distance")
    for classes in _CLASSES:
        X, y = samples.counts(classes)
        profiles = csr_array(memberships(y).T.astype(float) @ X)
        state = probe.learn(f"{classes} profiles", distance.fit, profiles, profiles.sum(axis=1))
        distances = _rows_of(probe, distance.measure, X, state, classes)
        probe.require(
            distances[np.arange(len(y)), y].mean() <= distances.mean() + 1e-9,
            "puts texts far from their own profile. Lower must mean nearer.",
        )
    probe.in_a_system(learner=Profile(distance=distance), must_learn=False)


def check_weighting(weighting: Weighting) -> None:
    """Raise `ConformanceError` unless the weighting will work wherever a built-in one does."""
    probe = Probe.of(weighting, "weighting")
    for classes in _CLASSES:
        X, y = samples.counts(classes)
        state = probe.learn(f"{classes} labels", weighting.fit, Rows.of(X), memberships(y))
        _rows_of(probe, weighting.weigh, X, state, X.shape[1])
    probe.in_a_system(weighting=weighting)


def check_selector(selector: FeatureSelector) -> None:
    """Raise `ConformanceError` unless the selector will work wherever a built-in one does."""
    probe = Probe.of(selector, "selector")
    for classes in _CLASSES:
        X, y = samples.counts(classes)
        what = f"{classes} labels, with an empty row and an empty column"
        kept = probe.call(what, selector.columns, Rows.of(X), memberships(y))
        probe.require(len(kept), "keeps no term of a corpus in which most are common and telling.")
    probe.in_a_system(selector=selector, must_learn=False)


def check_decomposer(decomposer: Decomposer) -> None:
    """Raise `ConformanceError` unless the decomposer will work with any learner."""
    probe = Probe.of(decomposer, "decomposer")
    for labels in _CLASSES:
        code = probe.call(f"{labels} labels", decomposer.code, labels, default_rng(0))
        probe.require(
            np.ndim(code) == 2 and len(np.unique(code, axis=0)) == labels,
            f"must give each of {labels} labels a row of its own in code(), unlike the others.",
        )
        margins = np.vstack([code, np.zeros_like(code[0])]).astype(float)
        scores = _rows_of(probe, decomposer.decode, margins, np.asarray(code, np.int8), labels)
        probe.require(
            np.array_equal(scores[:-1].argmax(axis=1), np.arange(labels)),
            "must give a label the highest score in decode() when the margins are its code word.",
        )
    probe.in_a_system(decomposer=decomposer)


def _rows_of(
    probe: Probe,
    method: Callable[[Any, Any], Any],
    X: Matrix | Array,
    state: Any,
    width: int,
) -> Array:
    """The method's rows: finite, of the right shape, and the same however they are batched."""

    def rows(some: Any, what: str) -> Array:
        result = probe.call(what, method, some, state)
        with probe.doing(what):
            return checked(probe.component, method.__name__, result, (some.shape[0], width))

    whole = rows(X, "some rows, one of them empty")
    probe.require(
        np.isfinite(whole).all(),
        f"returned an infinite number from {method.__name__}(). Look for a log of zero.",
    )
    for row in 0, 1:
        probe.require(
            np.allclose(rows(X[[row]], "a single row"), dense(whole[[row]]), atol=1e-4),
            f"gives a row another result in {method.__name__}() when it comes alone. Learn what "
            "depends on other rows in fit().",
        )
    return whole
