"""A trained system."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import numpy as np

from awacate.classifiers.documents import Documents
from awacate.components import hooks
from awacate.components.options import Table
from awacate.corpus import UNDETERMINED, Contents, Document, as_documents
from awacate.corpus.taxonomy.taxonomy import language_of_names
from awacate.errors import ConfigError, few
from awacate.matrices import Array, Shortlist
from awacate.runtime.executor import spread
from awacate.runtime.threads import in_parallel
from awacate.system.config.settings import Settings
from awacate.system.languages import identify_with, languages_of
from awacate.system.preprocessing import preprocess
from awacate.system.topology import POOLED, languages_for_classifiers
from awacate.text import TokenisedTexts
from awacate.text.batch import BATCH_TEXTS, batch_slices

from . import file
from .explanation import explain, with_names
from .labeller import confidence
from .policy import Policy
from .prediction import Prediction, Predictions
from .selective import MISSING_FIELD, NO_EVIDENCE, NOT_LEARNT, Selection
from .state import ModelState

_MOST_SCORES = 1 << 20
"""In one batch."""
_DIGITS = 6

Classified = tuple[Sequence[Document], list[Prediction]]


class _Scored(NamedTuple):
    scores: Shortlist
    raw: Shortlist
    languages: list[str]
    documents: Documents
    """As the classifiers got them."""


@attrs.frozen(eq=False, repr=False)
class Model:
    """Files documents under their categories.

    It never changes and holds no open file, so threads and processes can share it.
    """

    settings: Settings
    labels: list[str]
    """From the commonest in training down, and then any that had no documents."""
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
    def learnt_labels(self) -> list[str]:
        """Without those that only a vocabulary or a hierarchy has."""
        return [self.labels[n] for n in self.state.topology.classifiers[POOLED].labels.tolist()]

    @property
    def is_calibrated(self) -> bool:
        """Whether its scores are probabilities that held-out documents have borne out."""
        return self.state.held_out is not None

    @property
    def gives_probabilities(self) -> bool:
        """Whether its scores are probabilities at all. If not, they only rank the labels."""
        meanings = {own.meaning for own in self.state.topology.classifiers.values()}
        are_given = meanings <= {"probability", "log-probability"} and not self.has_names
        return self.state.labeller.rescales or are_given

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
        label_precision: Mapping[str, float] | float | None = None,
        min_recall: Mapping[str, float] | None = None,
        exclude: Iterable[str] | None = None,
        explain: bool = False,
        names_in: str | None = None,
    ) -> Predictions:
        """A prediction for each text, `Document` or record, with the `top` best scores.

        With `min_precision`, only those are labelled for which that precision is expected, and the
        others are marked for `review`, with a `reason`. `label_precision` asks that of some labels,
        or of each, by themselves. `min_recall` is for labels that must not be missed, and `exclude`
        for those that only a person may give. `explain` adds the words that decided each.
        A vocabulary's names are in each document's language, unless `names_in` gives another.
        """
        asked = min_precision is not None or label_precision or min_recall or exclude
        policy = Policy(min_precision, label_precision, min_recall, exclude) if asked else None
        batches = list(self._batches(as_documents(documents)))
        classified = self._classify_batches(batches, top, policy, explain, names_in)
        found = Predictions(own for _, predictions in classified for own in predictions)
        if hasattr(documents, "iloc"):
            found.keep_index(documents.axes[0])  # type: ignore[attr-defined]
        return found

    def stream(
        self,
        chunks: Iterable[Sequence[Document]],
        *,
        top: int = 5,
        policy: Policy | None = None,
        explain: bool = False,
        names_in: str | None = None,
    ) -> Iterator[Classified]:
        """Classify lists of documents as they come. Yields batches, each with its predictions.

        Given a `policy`, even an empty one, each prediction has its `doubt`.
        """
        batches = chain.from_iterable(map(self._batches, chunks))
        return self._classify_batches(batches, top, policy, explain, names_in)

    def scores(self, documents: Iterable[Any]) -> Array:
        """Documents by `labels`. A text with no evidence has minus infinity throughout."""
        batches = list(self._batches(as_documents(documents)))
        parts = in_parallel(lambda batch: self._score(batch).scores.toarray(), batches)
        return np.vstack([np.empty((0, len(self.labels))), *parts])

    def identify(self, documents: Iterable[Any]) -> list[str]:
        """The language of each text, by the model's identifier, or `pretrained` if it has none."""
        return identify_with(self.state.identifier, documents)

    def selection(self, policy: Policy) -> Selection:
        """The thresholds at which this model keeps to a policy."""
        if (policy.asks_precision or policy.min_recall) and not self.state.labeller.rescales:
            raise ConfigError(
                "this model is not calibrated, so it can promise no precision or recall. Train it "
                "with the preset default, or with the setting decision.use=calibrated."
            )
        return self._selections(policy)

    @cached_property
    def _selections(self) -> Callable[[Policy], Selection]:
        """A service is asked for the same few again and again."""
        return lru_cache(16)(partial(Selection.of, names=self.labels, held_out=self.state.held_out))

    @property
    def has_names(self) -> bool:
        """Whether it was trained with a vocabulary that names its labels."""
        return self.state.name_evidence is not None

    def names(
        self, labels: Iterable[str] | None = None, language: str | None = None
    ) -> dict[str, str]:
        """The names of some labels, or of all.

        Where `language` has none, it is in that of most training documents, in English, or in any.
        """
        if not (taxonomy := self.state.taxonomy):
            return {}
        usual = language or UNDETERMINED, next(iter(self.languages)), "en"
        return taxonomy.names_of(self.labels if labels is None else labels, usual)

    def has_learnt(self, language: str) -> bool:
        """Nothing is promised of a language that it has not."""
        learnt = self.state.learnt_languages
        return language in learnt or language == UNDETERMINED or learnt == [UNDETERMINED]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. Whatever was there stays whole unless this succeeds."""
        contents = self.settings, self.labels, self.multi_label, self.languages, self.state
        file.write(Path(path), file.Contents(*contents))

    def raw_scores(self, documents: Sequence[Document], languages: Sequence[str]) -> Shortlist:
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

    def _batches(self, documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
        lengths = [document.length for document in documents]
        most = max(
            1, min(BATCH_TEXTS, _MOST_SCORES // self.state.topology.classifiers[POOLED].width)
        )
        for span in batch_slices(lengths, most):
            if batch := preprocess(documents[span], self.state.plugins):
                yield batch

    def _classify_batches(
        self,
        batches: Iterable[Sequence[Document]],
        top: int,
        policy: Policy | None,
        explain: bool,
        names_in: str | None,
    ) -> Iterator[Classified]:
        if top < 0:
            raise ConfigError(f"`top=` must be at least 0, not {top}.")
        selection = None if policy is None else self.selection(policy)
        if selection and (where := selection.unpromised):
            hooks.notice(
                "The training corpus is too small, or too hard, to promise a precision of "
                f"{', '.join(where)}. Those documents are all for review."
            )
        work = partial(self._classify, top=top, selection=selection, explains=explain)
        reported = set[str]()
        names_in = names_in and language_of_names(self.state.taxonomy, names_in)
        for documents, predictions in spread(work, batches, in_parallel):
            for found in predictions if self.has_names else ():
                labels = (*found.labels, *found.scores)
                found.names = self.names(labels, names_in or found.language)
            if self.state.fields:
                missing = {name for found in predictions for name in found.missing_fields}
                if unreported := sorted(missing - reported):
                    hooks.notice(f"Some documents lack {few(unreported)}, which the model reads.")
                reported |= missing
            hooks.call("awacate_predictions_made", documents=documents, predictions=predictions)
            yield documents, predictions

    def _score(self, documents: Sequence[Document]) -> _Scored:
        texts, labeller = TokenisedTexts(Contents(documents)), self.state.labeller
        texts.keep_tokens()
        languages = languages_of(self.state.identifier, documents, texts)
        given = self._for_classifiers(documents, languages, texts)
        raw = self.state.topology.score(given, raw=labeller.rescales or self.has_names)
        if pile := self.state.pile_scores:
            raw = pile.mixed_into(raw, documents, self.state.fields)
        if names := self.state.name_evidence:
            raw = names.add(raw, texts.batch(given.rows))
        scores = labeller.probabilities(raw, languages) if labeller.rescales else raw
        return _Scored(scores, raw, languages, given)

    def _classify(
        self, documents: Sequence[Document], top: int, selection: Selection | None, explains: bool
    ) -> Classified:
        scores, raw, languages, given = self._score(documents)
        chosen, names = self.state.labeller.choose(scores), self.labels
        missed = selection.missed(scores, chosen) if selection and selection.for_recall else None
        if selection and missed is not None and not selection.policy.asks_precision:
            chosen, missed = selection.with_missed(scores, chosen, missed, self.multi_label)
        best, best_scores = scores.best_with_scores(top)
        confidences = confidence(scores.values, chosen).tolist()
        predictions = [
            Prediction(
                document.id,
                [],
                {names[n]: s for n, s in zip(numbers, values, strict=True) if s != -np.inf},
                language,
                self.has_learnt(language),
                confidence=sure,
            )
            for document, numbers, values, language, sure in zip(
                documents,
                best.tolist(),
                best_scores.round(_DIGITS).tolist(),
                languages,
                confidences,
                strict=True,
            )
        ]
        rows, places = chosen.nonzero()
        if self.multi_label:
            order = np.argsort(-scores.values[chosen], kind="stable")
            rows, places = rows[order], places[order]
        for row, label in zip(rows.tolist(), scores.labels_at(rows, places).tolist(), strict=True):
            predictions[row].labels.append(names[label])
        if self.state.fields:
            for document, prediction in zip(documents, predictions, strict=True):
                prediction.missing_fields = tuple(n for n in self.fields if not document.values(n))
        if explains:
            for row, (document, prediction) in enumerate(zip(given, predictions, strict=True)):
                self._explain(document, prediction, raw[row : row + 1])
        if selection:
            best = self.state.labeller.raw_score_of_best(raw.values, scores.values)
            self._note_doubts(predictions, best.tolist(), given)
            self._note_parents(predictions, scores)
            if selection.policy:
                selection.apply(predictions, None if missed is None else scores.matrix(missed))
        return documents, predictions

    def _note_doubts(
        self, predictions: list[Prediction], raw_scores: list[float], given: Documents
    ) -> None:
        familiarity, fields = self.state.familiarity, self.state.fields
        doubts: Sequence[str | None] = [None] * len(predictions)
        if familiarity and self.is_calibrated:
            doubts = familiarity.doubts(given.texts, [found.language for found in predictions])
        for found, doubt, raw_score in zip(predictions, doubts, raw_scores, strict=True):
            if raw_score == -np.inf:
                doubt = NO_EVIDENCE
            elif not found.language_learnt:
                doubt = NOT_LEARNT
            elif any(fields[name] for name in found.missing_fields):
                doubt = MISSING_FIELD
            found.doubt, found.raw_score = doubt, raw_score

    def _note_parents(self, predictions: list[Prediction], scores: Shortlist) -> None:
        held_out, taxonomy = self.state.held_out, self.state.taxonomy
        if held_out and held_out.parents and taxonomy:
            parents = held_out.parents.likeliest(scores, taxonomy)
            for found, own in zip(predictions, parents, strict=True):
                found.parents = own

    def _explain(self, document: Document, prediction: Prediction, scores: Shortlist) -> None:
        labels = [
            self.labels.index(label) for label in prediction.labels
        ] or scores.best_labels.tolist()
        topology = self.state.topology
        classifier = topology.classifiers[topology.route(prediction.language)]
        has_evidence = scores.values.max() > -np.inf
        learnt = [label for label in labels if has_evidence and label in classifier.labels]
        found = explain(classifier, document, learnt, self.labels, self.fields) if learnt else []
        if has_evidence and (names := self.state.name_evidence):
            shown = self.names([self.labels[n] for n in labels], prediction.language)
            found = with_names(found, document, labels, scores, names, shown)
        prediction.explanations = found


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model file. Nothing in it is run: it holds only names, settings and numbers."""
    with file.reading(Path(path)) as contents:
        model = Model(*contents)
        # Parts that do not fit together fail here, and count as damage. A plugin's fault must not.
        if all(type(own).__module__.startswith("awacate.") for own in model.settings.components):
            scores = model._score([Document("a", language=UNDETERMINED)]).scores
            if scores.shape != (1, len(model.labels)):
                raise ValueError("its labels do not match its classifier")
        return model
