"""Says which classifier a document's language gets. It does nothing else."""

from collections.abc import Iterator, Sequence
from functools import partial

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.classifiers.documents import Documents, numbers_by
from awacate.classifiers.fitted import FittedClassifier
from awacate.components import hooks
from awacate.components.state import saved_as
from awacate.corpus import UNDETERMINED
from awacate.errors import CorpusError, counted, few
from awacate.matrices import Array, Matrix, Shortlist
from awacate.runtime.executor import spread

from .config.settings import Settings

POOLED = "pooled"
"""The classifier over every language. It serves those that have none of their own."""
FEWEST_DOCUMENTS = 10
"""A language needs this many training documents for a classifier of its own."""


@saved_as("topology")
@attrs.frozen(eq=False)
class FittedTopology:
    classifiers: dict[str, FittedClassifier]
    """By route: the language that each serves, or `POOLED`."""

    def route(self, language: str) -> str:
        return language if language in self.classifiers else POOLED

    def routes(self, documents: Documents) -> Iterator[tuple[str, Array]]:
        """Each route that some of the documents take, with their numbers."""
        return iter(numbers_by(list(map(self.route, documents.languages))).items())

    def score(self, documents: Documents, *, raw: bool = True) -> Shortlist:
        """Documents by labels. Unless `raw`, as users see them where nothing calibrates them."""

        def score(classifier: FittedClassifier, some: Documents) -> Shortlist:
            scores = classifier.score(some)
            return scores if raw else classifier.user_scores(scores)

        if len(self.classifiers) == 1:
            return score(self.classifiers[POOLED], documents)
        return Shortlist.joined(
            [
                (numbers, score(self.classifiers[route], documents.take(numbers)))
                for route, numbers in self.routes(documents)
            ]
        )


def languages_for_classifiers(settings: Settings, languages: Sequence[str]) -> Sequence[str]:
    """In the topology `neutral`, they are never told."""
    return [UNDETERMINED] * len(languages) if settings.topology == "neutral" else languages


def fit_topology(
    settings: Settings, documents: Documents, y: Matrix, names: Sequence[str]
) -> FittedTopology:
    fit = partial(_fit_route, settings, documents, y, names)
    routes = {POOLED: np.arange(len(documents))}
    if settings.topology == "per-language":
        routes |= _own_routes(settings, documents.languages, y)
    fitted = (spread if len(routes) > 1 else map)(fit, routes.items())
    classifiers = {route: own for route, own in zip(routes, fitted, strict=True) if own}
    lacking = [
        f"{route} ({few([names[n] for n in missing[:3]], 3, len(missing))})"
        for route, own in classifiers.items()
        if len(missing := np.setdiff1d(classifiers[POOLED].labels, own.labels))
    ]
    if lacking:
        hooks.notice(
            f"A language is never given labels that it has no text for: {', '.join(lacking)}."
        )
    return FittedTopology(classifiers)


def _fit_route(
    settings: Settings,
    documents: Documents,
    y: Matrix,
    names: Sequence[str],
    route: tuple[str, Array],
) -> FittedClassifier | None:
    name, numbers = route
    classifier, rng = settings.classifier_for(name), default_rng(settings.seed)
    try:
        return FittedClassifier.fit(classifier, documents.take(numbers), y[numbers], names, rng)
    except CorpusError:
        if name == POOLED:
            raise
        hooks.notice(f"Served by the classifier over all languages, for want of terms: {name}.")
        return None


def _own_routes(settings: Settings, languages: Sequence[str], y: Matrix) -> dict[str, Array]:
    routes, pooled = {}, []
    for language, numbers in sorted(numbers_by(languages).items()):
        labels = len(np.unique(y[numbers].indices))
        if language == UNDETERMINED or len(numbers) < FEWEST_DOCUMENTS or labels < 2:
            sizes = f"{counted(len(numbers), 'document')}, {counted(labels, 'label')}"
            pooled.append(f"{language} ({sizes})")
        elif len(numbers) < len(languages) or language in settings.language:
            routes[language] = numbers
    if pooled:
        hooks.notice(
            f"Served by the classifier over all languages, for want of {FEWEST_DOCUMENTS} "
            f"documents and two labels: {', '.join(pooled)}."
        )
    return routes
