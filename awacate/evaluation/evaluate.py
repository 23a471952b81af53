"""Tests a model on labelled documents, or a system on splits of them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.options import build
from awacate.corpus import Contents, Document, as_documents, label_key, relabelled
from awacate.errors import CorpusError, counted, few
from awacate.system.model.model import Model
from awacate.system.preprocessing import preprocess
from awacate.system.system import CategorisationSystem
from awacate.system.training.labels import has_answer
from awacate.text.fingerprints import fingerprints

from .measures import LEVELS, Evaluation, Outcome

SCORES_KEPT = 20
"""Of each document, so that thousands of labels never make a dense table."""


def evaluate(
    model: Model, documents: Iterable[Any], labels: Iterable[Any] | None = None
) -> Evaluation:
    """Compare the model's labels with the documents' own. Every labelled document counts."""
    tested = to_test(model, documents, labels)
    seen = int(np.isin(fingerprints(Contents(tested)), model.state.fingerprints).sum())
    spellings = {label_key(label): label for label in model.labels}
    spelt = {
        label: spellings.setdefault(label_key(label), label)
        for label in dict.fromkeys(label for document in tested for label in document.labels or ())
    }
    if unseen := list(spellings.values())[len(model.labels) :]:
        hooks.notice(f"The model never saw {few(unseen)}, so those documents count as mistakes.")
    outcomes, levels = [], filed_at(model)
    with hooks.stage("Classifying", len(tested)) as advance:
        for batch, predictions in model.stream([tested], top=SCORES_KEPT):
            for document, found in zip(batch, predictions, strict=True):
                truth = tuple(dict.fromkeys(spelt[label] for label in document.labels or ()))
                given, sure, code = tuple(found.labels), found.confidence, found.language
                outcomes.append(
                    Outcome(found.id, truth, given, found.scores, code, sure, levels(sure, code))
                )
            advance(len(batch))
    return Evaluation(outcomes, seen_in_training=seen)


def to_test(
    model: Model, documents: Iterable[Any], labels: Iterable[Any] | None = None
) -> list[Document]:
    """The documents whose right answer is known, through the model's label map if no other."""
    found = as_documents(documents, labels)
    if label_map := model.state.label_map:
        mapped = iter(relabelled([d for d in found if d.history.label_map is None], label_map))
        found = [next(mapped) if d.history.label_map is None else d for d in found]
    return with_labels(preprocess(found, model.state.plugins), model.multi_label)


def filed_at(model: Model) -> Callable[[float, str], tuple[float, ...] | None]:
    """From a confidence and a language to the levels of precision at which the model files."""
    if not model.is_calibrated:
        return lambda sure, code: None
    promises = {level: model.thresholds(level) for level in LEVELS}
    return lambda sure, code: tuple(
        p for p, least in promises.items() if model.is_sure(sure, code, least)
    )


def validate(
    system: CategorisationSystem, documents: Iterable[Any], labels: Iterable[Any] | None = None
) -> list[Evaluation]:
    """Train and test on each split of the system's evaluator. Everything is learnt anew in each."""
    settings, corpus = system.settings, preprocess(as_documents(documents, labels))
    system = system.settled_for(corpus)
    corpus = with_labels(corpus, system.settings.labels == "multi")
    evaluator = build("evaluator", settings.evaluator or "holdout")
    return [
        evaluate(system.train([corpus[n] for n in train]), [corpus[n] for n in test])
        for train, test in evaluator.splits(corpus, default_rng(settings.seed))
    ]


def with_labels(documents: Sequence[Document], multi_label: bool) -> list[Document]:
    """The documents whose right answer is known."""
    known = [document for document in documents if has_answer(document, multi_label)]
    if not known:
        raise CorpusError(
            f"found no label in {counted(len(documents), 'document')}, so there is nothing to "
            "compare with. Name the field that holds them with `label_field=`."
        )
    if left_out := len(documents) - len(known):
        hooks.notice(f"Left out of the evaluation: {counted(left_out, 'document')} with no label.")
    return known
