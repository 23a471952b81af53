"""The interface of classifiers."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import attrs
from numpy.random import Generator

from awacate.components.component import Component, components_in
from awacate.learners.base import Meaning
from awacate.matrices import Array, Matrix, Shortlist

from .documents import Documents
from .selection import best_of


@attrs.frozen(eq=False)
class Attribution:
    """A document's scores for some labels, and what each of its parts added to them."""

    scores: Array
    of_tokens: Array
    """Tokens by labels."""
    of_metadata: dict[str, Array]
    """For the terms that belong to no word, such as `source: EFE`."""


@attrs.frozen
class Classifier(Component, kind="classifier"):
    """Learns from whole documents and the names of their labels.

    Define `fit` and `score`. That is enough for every topology, and for calibration, explanations,
    evaluation, the service and the model file.
    """

    gives: ClassVar[Meaning] = "similarity"
    """What `score` returns."""

    @abstractmethod
    def fit(self, documents: Documents, y: Matrix, names: Sequence[str], rng: Generator) -> Any:
        """A dict of plain data. `y` is boolean, documents by labels, and `names` its columns."""

    @abstractmethod
    def score(self, documents: Documents, state: Any) -> Array | Shortlist:
        """Documents by labels. Higher is better, and minus infinity means no evidence."""

    @property
    def gives_shortlist(self) -> bool:
        """Whether `score` returns only each document's likeliest labels, as a `Shortlist`."""
        return False

    @property
    def known_labels(self) -> Sequence[str]:
        """The labels that it can give with no training document. Each other in `y` has one."""
        return ()

    @property
    def uses_language(self) -> bool:
        """Whether it needs each document's language, so that training must add an identifier."""
        return False

    @property
    def is_slow_to_fit(self) -> bool:
        """Whether training should fit it to one fold only, before it fits it to all documents."""
        return False

    @property
    def fields_in_use(self) -> set[str]:
        """The `document_fields` of the parts that count towards its scores."""
        return {name for part in components_in(self) for name in part.document_fields}

    def meaning(self, multi_label: bool) -> Meaning:
        """`gives`, for a classifier where that depends on its options or on the corpus."""
        return self.gives

    def precompute(self, documents: Documents) -> None:
        """Do, with `documents.once`, the work on a training corpus that needs no labels."""

    # Settings that held-out documents choose, such as a blend's shares.

    def candidates(self, multi_label: bool) -> Sequence["Classifier"]:
        """The classifiers whose held-out scores `choose` needs. If only one, that is used."""
        return [self]

    def score_candidates(self, documents: Documents, state: Any) -> Sequence[Array | Shortlist]:
        """What each of the `candidates` scores, from the state that this one has learnt."""
        return [self.score(documents, state)]

    def choose(
        self, scores: Sequence[Shortlist], y: Matrix, languages: Array, multi_label: bool
    ) -> tuple["Classifier", Shortlist]:
        """The classifier to train in this one's place, and its scores. There may be no documents.

        `scores` has each candidate's, for the held-out documents.
        """
        best = best_of(scores, y, multi_label)
        return self.candidates(multi_label)[best], scores[best]

    def scores_of_choice(
        self, chosen: "Classifier", scores: Sequence[Shortlist], languages: Array, multi_label: bool
    ) -> Shortlist:
        """The scores of what `choose` gave, from each candidate's for other documents.

        Override it too if `choose` can give a classifier that is not one of the `candidates`.
        """
        candidates = self.candidates(multi_label)
        return scores[candidates.index(chosen) if chosen in candidates else 0]

    # What it can tell of itself.

    def attribution(self, document: Documents, state: Any, labels: Array) -> Attribution | None:
        """If one document's scores are a sum over its words. Else words are removed in turn."""
        return None

    def nearest_documents(self, document: Documents, state: Any) -> list[dict[str, Any]]:
        """The `id` and `distance` of the training documents nearest to one document."""
        return []

    def feature_count(self, state: Any) -> int:
        return 0
