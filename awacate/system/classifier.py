"""One way from texts to scores: features, then a decomposer over a learner."""

from collections.abc import Sequence

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.corpus import Contents
from awacate.decisions.logistic import softmax
from awacate.learners.base import Learner
from awacate.matrices import Array
from awacate.runtime.memory import release

from .features import Features
from .training.labels import Labelled

_LEAST_PROBABILITY = 0.01


@attrs.frozen(eq=False)
class Classifier:
    features: Features

    def fit(
        self, corpus: Labelled, languages: Sequence[str], max_terms: int, rng: Generator
    ) -> State:
        """Learn the labels that `corpus` has documents for, which may not be all its names."""
        batches = self.features.batches(Contents(corpus.documents), languages)
        order = np.concatenate([numbers for _, numbers in batches.groups])
        present = np.unique(corpus.labels.indices)
        labels = corpus.labels[order][:, present]
        features, rows = self.features.fit(batches, labels, max_terms)
        release()
        stages = self.features.stages
        learnt = stages.decomposer.fit(stages.learner, rows, labels, corpus.multi_label, rng)
        del rows
        release()
        state = {
            "labels": present,
            "many": corpus.multi_label,
            "features": features,
            "decomposer": learnt,
        }
        if hasattr(stages.learner, "neighbours"):
            state["ids"] = [corpus.documents[number].id for number in order.tolist()]
        return state

    def score(
        self,
        texts: Sequence[str],
        languages: Sequence[str],
        state: State,
        labels: int,
        learners: Sequence[Learner],
    ) -> Array:
        """Raw scores, `learners` by texts by all `labels`. The learners must share this state.

        Minus infinity stands for no evidence, or a label not learnt. Probabilities come as their
        logarithms, so that every learner's scores can be calibrated alike.
        """
        scores = np.full((len(learners), len(texts), labels), -np.inf)
        decomposer, batches = (
            self.features.stages.decomposer,
            self.features.batches(texts, languages),
        )
        for group in batches.groups:
            X, evidence = self.features.transform(batches.batch(group), state["features"])
            places = np.array(group[1])[evidence, None], state["labels"]
            for own, learner in zip(scores, learners, strict=True):
                found = decomposer.score(learner, X, state["decomposer"])[evidence]
                is_chance = decomposer.gives(learner, state["many"]) == "probability"
                own[places] = np.log(found + _LEAST_PROBABILITY) if is_chance else found
        return scores

    def shown(self, scores: Array, state: State) -> Array:
        """Raw scores as users see them where nothing calibrates them."""
        stages = self.features.stages
        meaning = stages.decomposer.gives(stages.learner, state["many"])
        if meaning == "probability":
            return np.maximum(np.exp(scores) - _LEAST_PROBABILITY, 0)
        return softmax(scores) if meaning == "log-probability" else scores
