"""The papers' way from a text to its scores."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Literal

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import shortcut
from awacate.components.options import option
from awacate.components.state import Fitted, saved_as
from awacate.decomposers.base import Decomposer
from awacate.errors import ConfigError
from awacate.learners.base import Learner, Meaning
from awacate.matrices import Array, Matrix, Shortlist, dense
from awacate.matrices.checks import checked_scores
from awacate.processors.base import DocumentProcessor
from awacate.runtime.memory import release
from awacate.runtime.threads import in_parallel
from awacate.selectors.base import FeatureSelector
from awacate.weightings.base import Weighting

from .attribution import attribute
from .base import Attribution, Classifier
from .counting import BatchPart, Processors, count_batch
from .documents import Documents
from .features import Features, fit_features

_NEIGHBOURS = 5


@attrs.frozen
class Stages:
    """All that a pipeline is made of."""

    processor: DocumentProcessor
    processors: dict[str, DocumentProcessor]
    selector: FeatureSelector | Literal["none"]
    weighting: Weighting
    learner: Learner
    decomposer: Decomposer
    max_terms: int


@saved_as("pipeline")
@attrs.frozen(eq=False)
class PipelineState:
    processors: Processors
    features: Features
    decomposer: Fitted[Decomposer]
    label_count: int
    ids: list[str | int | None]
    """Of the training rows, if the learner keeps those."""


@attrs.frozen
class Pipeline(Classifier, name="pipeline"):
    """A processor, a selector, a weighting, and a decomposer over a learner.

    An option that is left out is taken from the top of the config, where it has the same name.
    """

    processor: DocumentProcessor | None = option(None, "What turns texts into terms.")
    processors: dict[str, DocumentProcessor] | None = option(
        None, "Those of single languages, if not the `[language.CODE.processor]` tables."
    )
    selector: FeatureSelector | Literal["none"] | None = option(None, "What chooses the terms.")
    weighting: Weighting | None = option(None, "What turns counts into weights.")
    learner: Learner | None = option(None, "What learns from them.")
    decomposer: Decomposer | None = option(None, "What fits the learner to many labels.")
    max_terms: int | None = option(None, "The most terms in each block.", minimum=1)

    @cached_property
    def stages(self) -> Stages:
        own = {name: getattr(self, name) for name in attrs.fields_dict(Stages)}
        if None in own.values():
            raise ConfigError(
                "a pipeline gets its stages from a config, so it must be part of one."
            )
        return Stages(**own)

    @property
    def uses_language(self) -> bool:
        return self.stages.processor.uses_language or bool(self.stages.processors)

    @property
    def gives_shortlist(self) -> bool:
        return self.stages.decomposer.gives_shortlist

    def meaning(self, multi_label: bool) -> Meaning:
        return self.stages.decomposer.gives(self.stages.learner, multi_label)

    def precompute(self, documents: Documents) -> None:
        self._processors(documents).counts(documents)

    def fit(
        self, documents: Documents, y: Matrix, names: Sequence[str], rng: Generator
    ) -> PipelineState:
        multi_label = bool((np.diff(y.indptr) != 1).any())
        documents = Documents.of(documents, multi_label=multi_label, in_training=True)
        stages, processors = self.stages, self._processors(documents)
        parts = processors.counts(documents)
        order = np.concatenate([part.places for part in parts])
        selector = None if stages.selector == "none" else stages.selector
        weighting, y = stages.weighting.for_input(stages.learner.takes), y[order]
        features, rows = fit_features(parts, y, selector, weighting, stages.max_terms)
        release()
        task = stages.learner, rows, y, documents.multi_label, rng
        if (taxonomy := documents.taxonomy) and taxonomy.has_hierarchy:
            learnt = stages.decomposer.fit_hierarchy(*task, taxonomy.paths(names))
        else:
            learnt = stages.decomposer.fit(*task)
        ids = [documents[number].id for number in order] if stages.learner.keeps_rows else []
        return PipelineState(
            processors, features, Fitted(stages.decomposer, learnt), len(names), ids
        )

    def score(self, documents: Documents, state: PipelineState) -> Array | Shortlist:
        return _scores(Documents.of(documents), state, [self.stages.learner])[0]

    def candidates(self, multi_label: bool) -> Sequence[Classifier]:
        variants = self.stages.learner.variants()[
            : 1 if multi_label or self.gives_shortlist else None
        ]
        return [attrs.evolve(self, learner=variant) for variant in variants]

    def score_candidates(self, documents: Documents, state: Any) -> Sequence[Array | Shortlist]:
        candidates = self.candidates(documents.multi_label)
        if not self.inherits(Pipeline, "score"):
            return [candidate.score(documents, state) for candidate in candidates]
        return _scores(documents, state, self.stages.learner.variants()[: len(candidates)])

    @shortcut("fit", "score")
    def attribution(
        self, document: Documents, state: PipelineState, labels: Array
    ) -> Attribution | None:
        batch = document.batch(*state.processors.batch_rows(document)[0])
        blocks, only = state.processors.blocks(batch), np.arange(1)
        row, _ = state.features.transform(BatchPart(count_batch(batch, only, blocks), only, only))
        decomposer, relative = state.decomposer, self.meaning(document.multi_label) != "margin"
        parts = decomposer.component.contributions_to(
            labels, self.stages.learner, row, decomposer.state, relative=relative
        )
        return None if parts is None else attribute(row, parts, batch, blocks, state.features)

    @shortcut("fit")
    def nearest_documents(self, document: Documents, state: PipelineState) -> list[dict[str, Any]]:
        if not state.ids:
            return []
        row, _ = state.features.transform(state.processors.counts(document)[0])
        decomposer = state.decomposer
        found = decomposer.component.nearest_rows(self.stages.learner, row, decomposer.state)
        pairs = zip(*(own[0, :_NEIGHBOURS].tolist() for own in found or ()), strict=True)
        return [{"id": state.ids[n], "distance": far} for n, far in pairs if far < np.inf]

    @shortcut("fit", "prepare")
    def feature_count(self, state: PipelineState) -> int:
        return state.features.width

    def _processors(self, documents: Documents) -> Processors:
        own = self.stages.processor, self.stages.processors
        return documents.once(own, partial(Processors.fit, *own))


def _scores(
    documents: Documents, state: PipelineState, learners: Sequence[Learner]
) -> list[Array | Shortlist]:
    """Each learner's scores. They must be able to share the state."""
    decomposer = state.decomposer.component

    def score(part: BatchPart) -> list[tuple[Array, Shortlist]]:
        X, evidence = state.features.transform(part)
        scores = []
        for learner in learners:
            found = decomposer.score(learner, X, state.decomposer.state)
            found = found if isinstance(found, Shortlist) else dense(found)
            if found.shape != (shape := (len(evidence), state.label_count)):
                checked_scores(decomposer, "score", found, shape)
            own = Shortlist.of(found)
            if np.count_nonzero(evidence) < len(evidence):
                own = own.with_values(np.where(evidence[:, None], own.values, -np.inf))
            scores.append((part.places, own))
        return scores

    if not (parts := state.processors.counts(documents)):
        return [np.empty((0, state.label_count)) for _ in learners]
    return [Shortlist.joined(own).plain for own in zip(*in_parallel(score, parts), strict=True)]
