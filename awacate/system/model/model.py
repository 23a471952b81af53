"""A trained system."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from awacate.components import hooks
from awacate.components.component import State
from awacate.components.options import Table
from awacate.corpus import UNDETERMINED, Document, as_documents
from awacate.errors import ConfigError
from awacate.identifiers.pretrained import Pretrained
from awacate.matrices import Array
from awacate.matrices.checks import checked
from awacate.runtime.executor import spread
from awacate.runtime.threads import in_parallel
from awacate.system.config.settings import Settings
from awacate.system.explanation import explain
from awacate.system.languages import identified, languages_of
from awacate.system.topology import Topology
from awacate.text.batch import batch_slices

from . import file as model_file
from .prediction import Prediction
from .selective import Filing, confidence

_MOST_SCORES = 1 << 20
"""Documents times labels in one batch."""
_DIGITS = 6

Thresholds = dict[str | None, float]
Classified = tuple[Sequence[Document], list[Prediction]]


@attrs.frozen(eq=False, repr=False, slots=False)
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
    def is_calibrated(self) -> bool:
        """Whether its scores are probabilities that held-out documents have borne out."""
        return bool(self.state["held_out"])

    @property
    def gives_probabilities(self) -> bool:
        """Whether its scores are probabilities at all. If not, they only rank the labels."""
        every = self.settings.stages, *self.settings.language.values()
        meanings = {own.decomposer.gives(own.learner, self.multi_label) for own in every}
        return self.state["rescales"] or meanings <= {"probability", "log-probability"}

    @property
    def features(self) -> int:
        """How many features its classifiers use in all."""
        classifiers = self.state["classifiers"].values()
        blocks = [block for state in classifiers for block in state["features"]["blocks"].values()]
        return sum(len(b["vocabulary"]) if "vocabulary" in b else b["width"] for b in blocks)

    def classify(
        self,
        documents: Iterable[Any],
        *,
        top: int = 5,
        min_precision: float | None = None,
        explain: bool = False,
    ) -> list[Prediction]:
        """A prediction for each text, `Document` or record, with the `top` best scores.

        With `min_precision`, only those are labelled for which that precision is expected, and the
        others are marked for `review`. `explain` adds the words that decided each.
        """
        batches = list(self._batches(as_documents(documents)))
        classified = self._classified(batches, top, min_precision, explain)
        return [prediction for _, predictions in classified for prediction in predictions]

    def stream(
        self,
        chunks: Iterable[Sequence[Document]],
        *,
        top: int = 5,
        min_precision: float | None = None,
        explain: bool = False,
    ) -> Iterator[Classified]:
        """Classify lists of documents as they come. Yields batches, each with its predictions."""
        batches = chain.from_iterable(map(self._batches, chunks))
        return self._classified(batches, top, min_precision, explain)

    def scores(self, documents: Iterable[Any]) -> Array:
        """Documents by `labels`. A text with no evidence has minus infinity throughout."""
        batches = list(self._batches(as_documents(documents)))
        parts = in_parallel(lambda batch: self._scored(hooks.as_read(batch))[0], batches)
        return np.vstack([np.empty((0, len(self.labels))), *parts])

    def identify(self, documents: Iterable[Any]) -> list[str]:
        """The language of each text, by the model's identifier, or `pretrained` if it has none."""
        identifier = self.settings.identifier or Pretrained()
        return identified(as_documents(documents), identifier, self.state["identifier"])

    def thresholds(self, min_precision: float) -> Thresholds:
        """The least confidence that is filed, by language; under `None`, for any other."""
        if not 0 < min_precision < 1:
            raise ConfigError(
                f"min_precision must be between 0 and 1, as in 0.95, not {min_precision}."
            )
        if not self.state["rescales"]:
            raise ConfigError(
                "this model is not calibrated, so it can promise no precision. Train it with the "
                "preset default, or with --set decision.use=calibrated."
            )
        return self._filing.thresholds(min_precision)

    def is_sure(self, confidence: float, language: str, thresholds: Thresholds) -> bool:
        """Nothing is promised of a language that was not learnt."""
        return self._has_learnt(language) and confidence >= thresholds.get(
            language, thresholds[None]
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. Whatever was there stays whole unless this succeeds."""
        facts = {
            "labels": self.labels,
            "multi_label": self.multi_label,
            "languages": self.languages,
        }
        model_file.write(Path(path), self.settings, facts, self.state)

    @cached_property
    def _topology(self) -> Topology:
        return Topology(self.settings)

    @cached_property
    def _filing(self) -> Filing:
        return Filing(self.settings.decision, self.multi_label, self.state)

    def _has_learnt(self, language: str) -> bool:
        return (
            language in self.languages
            or language == UNDETERMINED
            or [*self.languages] == [UNDETERMINED]
        )

    def _batches(self, documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
        lengths = [document.length for document in documents]
        most = max(1, min(20_000, _MOST_SCORES // len(self.labels)))
        return (documents[span] for span in batch_slices(lengths, most))

    def _classified(
        self,
        batches: Iterable[Sequence[Document]],
        top: int,
        min_precision: float | None,
        explain: bool,
    ) -> Iterator[Classified]:
        if top < 0:
            raise ConfigError(f"top must be at least 0, not {top}.")
        thresholds = None if min_precision is None else self.thresholds(min_precision)
        if thresholds and np.inf in thresholds.values():
            where = [
                code or ("other languages" if len(thresholds) > 1 else "any language")
                for code, least in reversed(thresholds.items())
                if least == np.inf
            ]
            hooks.notice(
                f"The training corpus is too small, or too hard, to promise a precision of "
                f"{min_precision:.1%} in {', '.join(where)}. Those documents are all for review."
            )
        work = partial(self._classify, top=top, thresholds=thresholds, explains=explain)
        for documents, predictions in spread(work, batches, in_parallel):
            hooks.predictions_made(documents, predictions)
            yield documents, predictions

    def _scored(self, documents: Sequence[Document]) -> tuple[Array, list[str]]:
        languages = languages_of(documents, self.settings.identifier, self.state["identifier"])
        texts, classifiers = [document.content for document in documents], self.state["classifiers"]
        raw = self._topology.score(texts, languages, classifiers, len(self.labels))[0]
        if self.state["rescales"]:
            found = self.settings.decision.rescale(raw, languages, self.state["decision"])
            scores = checked(self.settings.decision, "rescale", found, raw.shape)
        else:
            scores = self._topology.shown(raw, languages, classifiers)
        return np.where(raw > -np.inf, scores, raw), languages

    def _classify(
        self, documents: Sequence[Document], top: int, thresholds: Thresholds | None, explains: bool
    ) -> Classified:
        documents = hooks.as_read(documents)
        scores, languages = self._scored(documents)
        chosen, names = self._filing.chosen(scores), self.labels
        best = _best(scores, top)
        best_scores = scores[np.arange(len(scores))[:, None], best].round(_DIGITS).tolist()
        predictions = [
            Prediction(
                document.id,
                [],
                {names[n]: s for n, s in zip(numbers, values, strict=True) if s != -np.inf},
                language,
                self._has_learnt(language),
            )
            for document, numbers, values, language in zip(
                documents, best.tolist(), best_scores, languages, strict=True
            )
        ]
        rows, labels = chosen.nonzero()
        order = np.argsort(-scores[chosen], kind="stable")
        for row, label in zip(rows[order].tolist(), labels[order].tolist(), strict=True):
            predictions[row].labels.append(names[label])
        for document, prediction, own in (
            zip(documents, predictions, scores, strict=True) if explains else ()
        ):
            self._explain(document, prediction, own)
        if thresholds:
            for prediction, sureness in zip(
                predictions, confidence(scores, chosen).tolist(), strict=True
            ):
                prediction.review = not self.is_sure(sureness, prediction.language, thresholds)
                prediction.labels = [] if prediction.review else prediction.labels
        return documents, predictions

    def _explain(self, document: Document, prediction: Prediction, scores: Array) -> None:
        labels = [self.labels.index(label) for label in prediction.labels] or [int(scores.argmax())]
        route = self._topology.route(prediction.language, self.state["classifiers"])
        own = self._topology.classifier(route), self.state["classifiers"][route]
        has_evidence = scores.max() > -np.inf
        prediction.explanations = (
            explain(*own, document.content, prediction.language, labels, self.labels)
            if has_evidence
            else []
        )


def _best(scores: Array, top: int) -> Array:
    """The columns of each row's `top` scores, best first. The commoner label wins a tie."""
    if scores.shape[1] <= 8 * top:
        return np.argsort(-scores, axis=1, kind="stable")[:, :top]
    some = np.sort(np.argpartition(-scores, top, axis=1)[:, :top], axis=1)
    order = np.argsort(-np.take_along_axis(scores, some, axis=1), axis=1, kind="stable")
    return np.take_along_axis(some, order, axis=1)


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model file. Nothing in it is run: it holds only names, settings and numbers."""
    with model_file.reading(Path(path)) as (settings, facts, state):
        model = Model(settings, facts["labels"], facts["multi_label"], facts["languages"], state)
        # This fails if the parts do not fit. A plugin's own fault is not to be taken for that.
        if all(component["package"] == "awacate" for component in facts["components"]):
            model.scores([Document("a", language=UNDETERMINED)])
        return model
