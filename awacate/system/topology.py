"""Says which processor and which classifier a document's language gets. It does nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.component import State
from awacate.corpus import UNDETERMINED
from awacate.errors import CorpusError, counted, few
from awacate.learners.base import Learner
from awacate.matrices import Array
from awacate.runtime.executor import spread

from .classifier import Classifier
from .config.settings import Settings
from .features import Features
from .training.labels import Labelled

POOLED = "pooled"
"""The classifier over every language. It serves those that have none of their own."""
FEWEST_DOCUMENTS = 10
"""A language needs this many training documents for a classifier of its own."""


@attrs.frozen(eq=False)
class Topology:
    settings: Settings

    def classifier(self, route: str) -> Classifier:
        settings = self.settings
        if route != POOLED:
            return Classifier(Features(settings.language.get(route, settings.stages), {}, False))
        own = {code: stages.processor for code, stages in settings.language.items()}
        return Classifier(Features(settings.stages, own, settings.topology == "neutral"))

    def fit(self, corpus: Labelled, languages: Sequence[str]) -> State:
        """Each classifier's state, by the language that it serves."""
        if self.settings.topology != "per-language":
            return {POOLED: self._fit(POOLED, corpus, languages)}
        routes = {POOLED: list(range(len(languages)))} | self._own_routes(corpus, languages)
        states = spread(partial(self._fit_route, corpus, languages), routes.items())
        state = {route: own for route, own in zip(routes, states, strict=True) if own}
        lacking = [
            f"{route} ({few(np.delete(corpus.names, own['labels']).tolist(), 3)})"
            for route, own in state.items()
            if len(own["labels"]) < len(corpus.names)
        ]
        if lacking:
            hooks.notice(
                f"A language is never given labels that it has no text for: {', '.join(lacking)}."
            )
        return state

    def _fit_route(
        self, corpus: Labelled, languages: Sequence[str], route: tuple[str, list[int]]
    ) -> State | None:
        name, numbers = route
        try:
            return self._fit(name, corpus.take(np.array(numbers)), [languages[n] for n in numbers])
        except CorpusError:
            if name == POOLED:
                raise
            hooks.notice(f"Served by the classifier over all languages, for want of terms: {name}.")
            return None

    def _fit(self, route: str, corpus: Labelled, languages: Sequence[str]) -> State:
        rng = default_rng(self.settings.seed)
        return self.classifier(route).fit(corpus, languages, self.settings.max_terms, rng)

    def score(
        self,
        texts: Sequence[str],
        languages: Sequence[str],
        state: State,
        labels: int,
        variants: Sequence[Learner] = (),
    ) -> Array:
        """Raw scores: the shared learner, or its `variants`, by texts by labels."""
        shared = self.settings.stages.learner
        variants = variants or [shared]
        if len(state) == 1:
            return self.classifier(POOLED).score(texts, languages, state[POOLED], labels, variants)
        scores = np.empty((len(variants), len(texts), labels))
        for route, numbers in self._routes(languages, state):
            classifier = self.classifier(route)
            own = classifier.features.stages.learner
            some = [texts[n] for n in numbers], [languages[n] for n in numbers]
            scores[:, numbers] = classifier.score(
                *some, state[route], labels, variants if own is shared else [own]
            )
        return scores

    def shown(self, scores: Array, languages: Sequence[str], state: State) -> Array:
        """Raw scores as users see them where nothing calibrates them."""
        if len(state) == 1:
            return self.classifier(POOLED).shown(scores, state[POOLED])
        shown = np.empty_like(scores)
        for route, numbers in self._routes(languages, state):
            shown[numbers] = self.classifier(route).shown(scores[numbers], state[route])
        return shown

    def _routes(self, languages: Sequence[str], state: State) -> Iterable[tuple[str, list[int]]]:
        return numbers_by([self.route(code, state) for code in languages]).items()

    def route(self, language: str, state: State) -> str:
        return language if language in state else POOLED

    def _own_routes(self, corpus: Labelled, languages: Sequence[str]) -> dict[str, list[int]]:
        routes, pooled = {}, []
        for language, numbers in sorted(numbers_by(languages).items()):
            labels = len(np.unique(corpus.labels[np.array(numbers)].indices))
            if language == UNDETERMINED or len(numbers) < FEWEST_DOCUMENTS or labels < 2:
                sizes = f"{counted(len(numbers), 'document')}, {counted(labels, 'label')}"
                pooled.append(f"{language} ({sizes})")
            elif len(numbers) < len(languages) or language in self.settings.language:
                routes[language] = numbers
        if pooled:
            hooks.notice(
                f"Served by the classifier over all languages, for want of {FEWEST_DOCUMENTS} "
                f"documents and two labels: {', '.join(pooled)}."
            )
        return routes


def numbers_by(keys: Sequence[str]) -> dict[str, list[int]]:
    numbers = defaultdict(list)
    for number, key in enumerate(keys):
        numbers[key].append(number)
    return numbers
