"""A trained system."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from awacate.components import hooks
from awacate.components.component import State
from awacate.components.errors import ConfigError
from awacate.components.options import Table
from awacate.components.threads import in_parallel
from awacate.corpus import UNDETERMINED, Document, as_documents
from awacate.identifiers.pretrained import Pretrained
from awacate.matrices import Array
from awacate.matrices.checks import checked
from awacate.text.batch import batch_slices

from . import model_file
from .languages import identified, languages_of
from .prediction import Prediction
from .settings import Settings
from .topology import Topology

_MOST_SCORES = 1 << 21
"""Documents times labels in one batch."""
_DIGITS = 6


@attrs.frozen(eq=False, repr=False)
class Model:
    """Files documents under their categories.

    It never changes and holds no open file, so threads and processes can share it.
    """

    settings: Settings
    labels: list[str]
    """From the commonest in training down."""
    multi_label: bool
    languages: dict[str, int]
    """The number of training documents in each language."""
    state: State

    def __repr__(self) -> str:
        return f"<Model of {len(self.labels)} labels in {', '.join(self.languages)}>"

    @property
    def config(self) -> Table:
        """The configuration that it was trained with, with every default filled in."""
        return self.settings.to_table()

    @property
    def gives_probabilities(self) -> bool:
        """If not, scores only rank the labels."""
        every = self.settings.stages, *self.settings.language.values()
        return all(s.decomposer.gives_probabilities(s.learner, self.multi_label) for s in every)

    @property
    def features(self) -> int:
        """How many features its classifiers use in all."""
        classifiers = self.state["classifiers"].values()
        blocks = [block for state in classifiers for block in state["features"]["blocks"].values()]
        return sum(len(b["vocabulary"]) if "vocabulary" in b else b["width"] for b in blocks)

    def classify(self, documents: Iterable[Any], *, top: int = 5) -> list[Prediction]:
        """A prediction for each text, `Document` or record, with the `top` best scores."""
        batches = list(self._batches(as_documents(documents)))
        return [p for _, predictions in self._classified(batches, top) for p in predictions]

    def stream(
        self, chunks: Iterable[Sequence[Document]], *, top: int = 5
    ) -> Iterator[tuple[Sequence[Document], list[Prediction]]]:
        """Classify lists of documents as they come. Yields batches, each with its predictions."""
        return self._classified(chain.from_iterable(map(self._batches, chunks)), top)

    def scores(self, documents: Iterable[Any]) -> Array:
        """Documents by `labels`. A text with no evidence has minus infinity throughout."""
        batches = list(self._batches(as_documents(documents)))
        parts = in_parallel(lambda batch: self._scored(hooks.as_read(batch))[0], batches)
        return np.vstack([np.empty((0, len(self.labels))), *parts])

    def identify(self, documents: Iterable[Any]) -> list[str]:
        """The language of each text, by the model's identifier, or `pretrained` if it has none."""
        identifier = self.settings.identifier or Pretrained()
        return identified(as_documents(documents), identifier, self.state["identifier"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. Whatever was there stays whole unless this succeeds."""
        facts = {
            "labels": self.labels,
            "multi_label": self.multi_label,
            "languages": self.languages,
        }
        model_file.write(Path(path), self.settings, facts, self.state)

    def _batches(self, documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
        texts = [document.text for document in documents]
        most = max(1, min(20_000, _MOST_SCORES // len(self.labels)))
        return (documents[span] for span in batch_slices(texts, most))

    def _classified(
        self, batches: Iterable[Sequence[Document]], top: int
    ) -> Iterator[tuple[Sequence[Document], list[Prediction]]]:
        if top < 0:
            raise ConfigError(f"top must be at least 0, not {top}.")
        for documents, predictions in in_parallel(partial(self._classify, top=top), batches):
            hooks.manager().hook.awacate_predictions_made(
                documents=documents, predictions=predictions
            )
            yield documents, predictions

    def _scored(self, documents: Sequence[Document]) -> tuple[Array, list[str]]:
        languages = languages_of(documents, self.settings.identifier, self.state["identifier"])
        texts = [document.content for document in documents]
        topology = Topology(self.settings)
        return topology.score(
            texts, languages, self.state["classifiers"], len(self.labels)
        ), languages

    def _classify(
        self, documents: Sequence[Document], top: int
    ) -> tuple[Sequence[Document], list[Prediction]]:
        documents = hooks.as_read(documents)
        scores, languages = self._scored(documents)
        ranking = np.argsort(-scores, axis=1, kind="stable")
        labels = self._chosen(scores, ranking)
        best = ranking[:, :top]
        best_scores = np.take_along_axis(scores, best, axis=1).round(_DIGITS)
        names, knows_languages = self.labels, self.languages.keys() != {UNDETERMINED}
        predictions = [
            Prediction(
                document.id,
                own_labels,
                {names[n]: s for n, s in zip(numbers, values, strict=True) if s != -np.inf},
                language,
                not knows_languages or language in self.languages or language == UNDETERMINED,
            )
            for document, own_labels, numbers, values, language in zip(
                documents, labels, best.tolist(), best_scores.tolist(), languages, strict=True
            )
        ]
        return documents, predictions

    def _chosen(self, scores: Array, ranking: Array) -> list[list[str]]:
        """Each document's labels, best first."""
        possible = np.isfinite(scores)
        if not self.multi_label:
            best = zip(
                ranking[:, 0].tolist(), np.asarray(possible.any(axis=1)).tolist(), strict=True
            )
            return [[self.labels[number]] if evidence else [] for number, evidence in best]
        decision = self.settings.decision
        chosen = checked(
            decision, "choose", decision.choose(scores, self.state["decision"]), scores.shape
        )
        chosen = np.take_along_axis(chosen.astype(bool), ranking, axis=1)
        if not self.state["allows_no_label"]:
            chosen[:, 0] |= ~chosen.any(axis=1)
        chosen &= np.take_along_axis(possible, ranking, axis=1)
        labels: list[list[str]] = [[] for _ in range(len(scores))]
        for document, number in zip(
            chosen.nonzero()[0].tolist(), ranking[chosen].tolist(), strict=True
        ):
            labels[document].append(self.labels[number])
        return labels


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model file. Nothing in it is run: it holds only names, settings and numbers."""
    with model_file.reading(Path(path)) as (settings, facts, state):
        model = Model(settings, facts["labels"], facts["multi_label"], facts["languages"], state)
        # This fails if the parts do not fit. A plugin's own fault is not to be taken for that.
        if all(component["package"] == "awacate" for component in facts["components"]):
            with hooks.quietly():
                model.scores([Document("a", language=UNDETERMINED)])
        return model
