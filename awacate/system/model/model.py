"""A trained system."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from awacate.classifiers.documents import Documents
from awacate.components import hooks
from awacate.components.options import Table
from awacate.corpus import UNDETERMINED, Contents, Document, as_documents
from awacate.errors import ConfigError, few
from awacate.matrices import Array
from awacate.runtime.executor import spread
from awacate.runtime.threads import in_parallel
from awacate.system.config.settings import Settings
from awacate.system.languages import identify_with, languages_of
from awacate.system.preprocessing import preprocess
from awacate.system.topology import languages_for_classifiers
from awacate.text import TokenisedTexts
from awacate.text.batch import batch_slices

from . import file
from .explanation import explain
from .labeller import confidence
from .prediction import Prediction
from .selective import Thresholds
from .state import ModelState

_MOST_SCORES = 1 << 20
"""Documents times labels in one batch."""
_DIGITS = 6

Classified = tuple[Sequence[Document], list[Prediction]]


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
    state: ModelState

    def __repr__(self) -> str:
        return f"<Model of {len(self.labels)} labels in {', '.join(self.languages)}>"

    @property
    def config(self) -> Table:
        """The configuration that it was trained with, with every default filled in."""
        return self.settings.to_table()

    @property
    def is_calibrated(self) -> bool:
        """Whether its scores are probabilities that held-out documents have borne out."""
        return self.state.held_out is not None

    @property
    def gives_probabilities(self) -> bool:
        """Whether its scores are probabilities at all. If not, they only rank the labels."""
        meanings = {own.meaning for own in self.state.topology.classifiers.values()}
        return self.state.labeller.rescales or meanings <= {"probability", "log-probability"}

    @property
    def features(self) -> int:
        """How many features its classifiers use in all."""
        return sum(own.feature_count for own in self.state.topology.classifiers.values())

    @property
    def fields(self) -> list[str]:
        """The fields that it reads of a document, besides the title and the text."""
        return list(self.state.fields)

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
        classified = self._classify_batches(batches, top, min_precision, explain)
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
        return self._classify_batches(batches, top, min_precision, explain)

    def scores(self, documents: Iterable[Any]) -> Array:
        """Documents by `labels`. A text with no evidence has minus infinity throughout."""
        batches = list(self._batches(as_documents(documents)))
        parts = in_parallel(lambda batch: self._score(batch)[0], batches)
        return np.vstack([np.empty((0, len(self.labels))), *parts])

    def identify(self, documents: Iterable[Any]) -> list[str]:
        """The language of each text, by the model's identifier, or `pretrained` if it has none."""
        return identify_with(self.state.identifier, documents)

    def thresholds(self, min_precision: float) -> Thresholds:
        """The least confidence that is filed, by language; under `None`, for any other."""
        if not 0 < min_precision < 1:
            raise ConfigError(
                f"`min_precision=` must be between 0 and 1, as in 0.95, not {min_precision}."
            )
        if not self.state.labeller.rescales:
            raise ConfigError(
                "this model is not calibrated, so it can promise no precision. Train it with the "
                "preset default, or with the setting decision.use=calibrated."
            )
        held_out = self.state.held_out
        return held_out.thresholds(min_precision) if held_out else {None: np.inf}

    def is_sure(self, confidence: float, language: str, thresholds: Thresholds) -> bool:
        """Nothing is promised of a language that was not learnt."""
        return self._has_learnt(language) and confidence >= thresholds.get(
            language, thresholds[None]
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. Whatever was there stays whole unless this succeeds."""
        contents = self.settings, self.labels, self.multi_label, self.languages, self.state
        file.write(Path(path), file.Contents(*contents))

    def raw_scores(self, documents: Sequence[Document], languages: Sequence[str]) -> Array:
        """The classifiers' own scores for documents as they are: no hook or identifier runs."""
        return self.state.topology.score(self._for_classifiers(documents, languages))

    def _for_classifiers(
        self,
        documents: Sequence[Document],
        languages: Sequence[str],
        texts: TokenisedTexts | None = None,
    ) -> Documents:
        told = languages_for_classifiers(self.settings, languages)
        return Documents.of(documents, multi_label=self.multi_label, languages=told, texts=texts)

    def _has_learnt(self, language: str) -> bool:
        return (
            language in self.languages
            or language == UNDETERMINED
            or [*self.languages] == [UNDETERMINED]
        )

    def _batches(self, documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
        lengths = [document.length for document in documents]
        most = max(1, min(20_000, _MOST_SCORES // len(self.labels)))
        for span in batch_slices(lengths, most):
            yield preprocess(documents[span], self.state.plugins)

    def _classify_batches(
        self,
        batches: Iterable[Sequence[Document]],
        top: int,
        min_precision: float | None,
        explain: bool,
    ) -> Iterator[Classified]:
        if top < 0:
            raise ConfigError(f"`top=` must be at least 0, not {top}.")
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
        reported = set[str]()
        for documents, predictions in spread(work, batches, in_parallel):
            if self.state.fields:
                missing = {name for found in predictions for name in found.missing_fields}
                if unreported := sorted(missing - reported):
                    hooks.notice(f"Some documents lack {few(unreported)}, which the model reads.")
                reported |= missing
            hooks.call("awacate_predictions_made", documents=documents, predictions=predictions)
            yield documents, predictions

    def _score(self, documents: Sequence[Document]) -> tuple[Array, list[str], Documents]:
        """The scores, the languages, and the documents as the classifiers got them."""
        texts, labeller = TokenisedTexts(Contents(documents)), self.state.labeller
        texts.keep_tokens()
        languages = languages_of(self.state.identifier, documents, texts)
        given = self._for_classifiers(documents, languages, texts)
        scores = self.state.topology.score(given, raw=labeller.rescales)
        if labeller.rescales:
            scores = labeller.probabilities(scores, languages)
        return scores, languages, given

    def _classify(
        self, documents: Sequence[Document], top: int, thresholds: Thresholds | None, explains: bool
    ) -> Classified:
        scores, languages, given = self._score(documents)
        chosen, names = self.state.labeller.choose(scores), self.labels
        best = _best(scores, top)
        best_scores = scores[np.arange(len(scores))[:, None], best].round(_DIGITS).tolist()
        confidences = confidence(scores, chosen).tolist()
        predictions = [
            Prediction(
                document.id,
                [],
                {names[n]: s for n, s in zip(numbers, values, strict=True) if s != -np.inf},
                language,
                self._has_learnt(language),
                confidence=sure,
            )
            for document, numbers, values, language, sure in zip(
                documents, best.tolist(), best_scores, languages, confidences, strict=True
            )
        ]
        rows, labels = chosen.nonzero()
        if self.multi_label:
            order = np.argsort(-scores[chosen], kind="stable")
            rows, labels = rows[order], labels[order]
        for row, label in zip(rows.tolist(), labels.tolist(), strict=True):
            predictions[row].labels.append(names[label])
        if self.state.fields:
            for document, prediction in zip(documents, predictions, strict=True):
                self._note_missing_fields(document, prediction)
        if explains:
            for document, prediction, own in zip(given, predictions, scores, strict=True):
                self._explain(document, prediction, own)
        if thresholds:
            for prediction in predictions:
                prediction.review = not self.is_sure(
                    prediction.confidence, prediction.language, thresholds
                )
                prediction.labels = [] if prediction.review else prediction.labels
        return documents, predictions

    def _note_missing_fields(self, document: Document, prediction: Prediction) -> None:
        fields = self.state.fields
        prediction.missing_fields = tuple(name for name in fields if not document.values(name))
        if any(fields[name] for name in prediction.missing_fields):
            prediction.confidence = -np.inf  # No held-out document was like this one.

    def _explain(self, document: Document, prediction: Prediction, scores: Array) -> None:
        labels = [self.labels.index(label) for label in prediction.labels] or [int(scores.argmax())]
        topology = self.state.topology
        classifier = topology.classifiers[topology.route(prediction.language)]
        has_evidence = scores.max() > -np.inf
        prediction.explanations = (
            explain(classifier, document, labels, self.labels, self.fields) if has_evidence else []
        )


def _best(scores: Array, top: int) -> Array:
    """The columns of each row's `top` scores, best first. The commoner label wins a tie."""
    if scores.shape[1] <= 8 * top:
        return (-scores).argsort(axis=1, kind="stable")[:, :top]
    some = np.sort(np.argpartition(-scores, top, axis=1)[:, :top], axis=1)
    order = np.argsort(-np.take_along_axis(scores, some, axis=1), axis=1, kind="stable")
    return np.take_along_axis(some, order, axis=1)


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model file. Nothing in it is run: it holds only names, settings and numbers."""
    with file.reading(Path(path)) as contents:
        model = Model(*contents)
        # Parts that do not fit together fail here, and count as damage. A plugin's fault must not.
        if all(type(own).__module__.startswith("awacate.") for own in model.settings.components):
            scores, _, _ = model._score([Document("a", language=UNDETERMINED)])
            if scores.shape != (1, len(model.labels)):
                raise ValueError("its labels do not match its classifier")
        return model
