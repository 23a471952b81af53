"""Probabilities, learnt from held-out scores."""

from collections.abc import Sequence
from typing import ClassVar

import attrs
import numpy as np

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.matrices import Array, Matrix, Shortlist
from awacate.matrices.activations import sigmoid, softmax

from .base import Decision, HeldOut
from .logistic import fit_logistic, fit_temperature

_MARGIN_TO_LOGIT = 4.0
"""About right for an SVM. It is where a fit starts, and all there is for a tiny corpus."""
_LANGUAGE_PULL = 4.0
_RARE = 20
"""A label with this many documents is half way to the threshold of the rarest."""
_RIVALS = 30
_TINY = 1e-9


@attrs.frozen
class Calibrated(Decision, name="calibrated"):
    """Turns any learner's scores into probabilities, by how it did on held-out documents.

    With one label to a document: a softmax, whose top probability is corrected for each language.
    With many: one sigmoid for all labels, which allows for their rarity and their rivals.
    """

    needs_held_out: ClassVar[bool] = True

    above: float = option(
        0.45,
        "With many labels: the probability at which a common label applies.",
        above=0,
        below=1,
        only_with={"labels": "multi"},
        search=(0.25, 0.65),
    )
    rare_above: float = option(
        0.15, "The same for the rarest labels.", above=0, below=1, only_with={"labels": "multi"}
    )

    def fit(self, labels: Matrix, multi_label: bool, held_out: HeldOut | None) -> State:
        if not multi_label:
            return _fit_single(held_out)
        rarity = _RARE / (_RARE + np.asarray(labels.sum(axis=0), float))
        return {"rarity": rarity, "w": _fit_multi(held_out, rarity)}

    def rescale(self, scores: Array, languages: Sequence[str], state: State) -> Array:
        if "rarity" in state:
            return sigmoid(_pair_features(scores, state["rarity"]) @ state["w"])
        probabilities = softmax(state["factor"] * scores)
        if not len(state["w"]):
            return probabilities
        top = probabilities.argmax(axis=1)
        documents = np.arange(len(top))
        sure = sigmoid(
            _top_features(probabilities[documents, top], languages, state["languages"]) @ state["w"]
        )
        others = np.array(scores)
        others[documents, top] = -np.inf
        others = softmax(state["factor"] * others)
        # The top label must stay on top, and has it all where it has no rival.
        rival = others.max(axis=1)
        sure = np.where(rival > 0, np.maximum(sure, rival / (1 + rival) + 1e-5), 1)
        probabilities = others * (1 - sure[:, None])
        probabilities[documents, top] = sure
        return np.asarray(probabilities)

    @shortcut("rescale", "choose")
    def state_by_place(self, scores: Shortlist, state: State) -> State:
        return state | {"rarity": scores.of_each(state["rarity"])} if "rarity" in state else state

    def choose(self, scores: Array, state: State) -> Array:
        return np.asarray(scores > self.above + (self.rare_above - self.above) * state["rarity"])


def _fit_single(held_out: HeldOut | None) -> State:
    if held_out is None:
        return {"factor": _MARGIN_TO_LOGIT, "w": np.empty(0)}
    scores, languages = held_out.shortlist, sorted(set(held_out.languages))
    factor, _ = fit_temperature(scores.values, scores.among(held_out.labels))
    probabilities = softmax(factor * scores.values)
    features = _top_features(probabilities.max(axis=1), held_out.languages, languages)
    prior, pull = np.zeros(features.shape[1]), np.full(features.shape[1], _LANGUAGE_PULL)
    prior[1], pull[:3] = 1, (1, 4, 4)
    w = fit_logistic(features, scores.best_labels == held_out.labels.indices, prior, pull)
    return {"factor": factor, "languages": languages, "w": w}


def _top_features(top: Array, languages: Sequence[str], known: list[str]) -> Array:
    odds = np.log((top + _TINY) / (1 - top + _TINY))
    # The flattened odds serve learners whose scores grow with a text's length.
    shared = np.column_stack([np.ones_like(odds), odds, np.arcsinh(odds)])
    own = np.array(languages)[:, None] == np.array(known)
    return np.hstack([shared, own, own * shared[:, 2:]])


def _fit_multi(held_out: HeldOut | None, rarity: Array) -> Array:
    prior = np.array([0, _MARGIN_TO_LOGIT, 0, 0, 0], float)
    if held_out is None:
        return prior
    scores, truth = held_out.shortlist.values, held_out.shortlist.among(held_out.labels)
    rank = min(_RIVALS, scores.shape[1])
    counts = np.isfinite(scores) & (scores >= np.partition(scores, -rank, axis=1)[:, [-rank]])
    features = _pair_features(scores, held_out.shortlist.of_each(rarity))[counts]
    return fit_logistic(features, truth[counts], prior, np.full(5, 0.1))


def _pair_features(scores: Array, rarity: Array) -> Array:
    """Documents by labels by features. Scores are flattened, as some learners' are huge."""
    own = np.arcsinh(np.where(np.isfinite(scores), scores, -1e9))
    behind = np.maximum(own - own.max(axis=1, keepdims=True), -3)
    rare = np.broadcast_to(rarity, own.shape)
    return np.stack([np.ones_like(own), own, behind, rare, rare * np.clip(own, -3, 3)], axis=-1)
