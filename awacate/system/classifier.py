"""One way from texts to scores: features, then a decomposer over a learner."""

from collections.abc import Sequence

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import State
from awacate.matrices import Array

from .features import Features
from .labels import Labelled


@attrs.frozen(eq=False)
class Classifier:
    features: Features

    def fit(
        self, corpus: Labelled, languages: Sequence[str], max_terms: int, rng: Generator
    ) -> State:
        """Learn the labels that `corpus` has documents for, which may not be all its names."""
        texts = [document.content for document in corpus.documents]
        batches = self.features.batches(texts, languages)
        order = np.concatenate([numbers for _, numbers in batches.groups])
        present = np.unique(corpus.labels.indices)
        labels = corpus.labels[order][:, present]
        features, rows = self.features.fit(batches, labels, max_terms)
        stages = self.features.stages
        learnt = stages.decomposer.fit(stages.learner, rows, labels, corpus.multi_label, rng)
        return {"labels": present, "features": features, "decomposer": learnt}

    def score(
        self, texts: Sequence[str], languages: Sequence[str], state: State, labels: int
    ) -> Array:
        """Texts by all `labels`. Minus infinity stands for no evidence, or a label not learnt."""
        scores = np.full((len(texts), labels), -np.inf)
        stages, batches = self.features.stages, self.features.batches(texts, languages)
        for group in batches.groups:
            X, evidence = self.features.transform(batches.batch(group), state["features"])
            found = stages.decomposer.score(stages.learner, X, state["decomposer"])
            scores[np.array(group[1])[evidence, None], state["labels"]] = found[evidence]
        return scores
