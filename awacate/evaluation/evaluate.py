"""Tests a model on labelled documents, or a system on splits of them."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache
from typing import Any

from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.options import build
from awacate.corpus import (
    Document,
    as_documents,
    label_key,
    label_names_of,
    relabelled,
    scheme_of,
    split_joined,
    with_corrections,
)
from awacate.corpus.taxonomy.matching import taxonomy_for
from awacate.errors import CorpusError, counted, few
from awacate.runtime.memory import budget
from awacate.system.model.model import Model
from awacate.system.model.policy import Policy
from awacate.system.model.prediction import Prediction
from awacate.system.preprocessing import preprocess
from awacate.system.splitting.copies import Copies
from awacate.system.system import CategorisationSystem
from awacate.system.training.labels import has_answer

from .at_k import SCORES_KEPT
from .measures import LEVELS, Evaluation, Outcome

_BYTES_OF_AN_OUTCOME, _BYTES_OF_A_SCORE = 1400, 70


def evaluate(
    model: Model, documents: Iterable[Any], labels: Iterable[Any] | None = None
) -> Evaluation:
    """Compare the model's labels with the documents' own. Every labelled document counts."""
    tested = to_test(model, documents, labels)
    each = _BYTES_OF_AN_OUTCOME + _BYTES_OF_A_SCORE * min(len(model.labels), SCORES_KEPT)
    budget().require(each * len(tested), "evaluating so many documents", "use a sample")
    known = model.state.fingerprints, model.state.sketches
    seen, near_copies = Copies.of(tested, passages=False).found_in(*known)
    spellings = {label_key(label): label for label in model.labels}
    spelt = {
        label: spellings.setdefault(label_key(label), label)
        for label in dict.fromkeys(label for document in tested for label in document.labels or ())
    }
    if unseen := list(spellings.values())[len(model.labels) :]:
        hooks.notice(f"The model never saw {few(unseen)}, so those documents count as mistakes.")
    outcomes, filing, is_copy = [], Filing(model), iter(near_copies.tolist())
    with hooks.stage("Classifying", len(tested)) as advance:
        for batch, predictions in model.stream([tested], top=SCORES_KEPT, policy=Policy()):
            for document, found in zip(batch, predictions, strict=True):
                truth = tuple(dict.fromkeys(spelt[label] for label in document.labels or ()))
                answer = tuple(found.labels), found.scores, found.language, found.confidence
                about = filing.levels(found), document.date, next(is_copy)
                outcomes.append(
                    Outcome(found.id, truth, *answer, *about, filing.parents(found, truth))
                )
            advance(len(batch))
    taxonomy, scheme = model.state.taxonomy, scheme_of(tested)
    if scheme and not taxonomy:  # It is then only for the measures and the names.
        codes = {name: code for code, name in model.state.label_names.items()}
        taxonomy = taxonomy_for(list(spellings.values()), scheme, codes=codes)
    return Evaluation(outcomes, int(seen.sum()), taxonomy)


def to_test(
    model: Model, documents: Iterable[Any], labels: Iterable[Any] | None = None
) -> list[Document]:
    """The documents whose right answer is known, through the model's label map if no other."""
    found = _spelt_as_in_training(as_documents(documents, labels), model)
    if label_map := model.state.label_map:
        mapped = iter(relabelled([d for d in found if d.history.label_map is None], label_map))
        found = [next(mapped) if d.history.label_map is None else d for d in found]
    return fair_sample(with_labels(preprocess(found, model.state.plugins), model.multi_label))


def _spelt_as_in_training(documents: list[Document], model: Model) -> list[Document]:
    """A test set may have another name for a label's code, or be too small to show a separator."""
    known, theirs = [*model.labels, *model.state.label_map], model.state.label_names
    given = {label for own in {document.labels for document in documents} for label in own or ()}
    renamed = {name: theirs.get(code, name) for code, name in label_names_of(documents).items()}
    if scheme := scheme_of(documents):  # Or it may have a label's name, where training had its id.
        ours = {concept: label for label, concept in reversed(scheme.find(model.labels)[0].items())}
        renamed |= {a: ours[own] for a, own in scheme.find(given)[0].items() if own in ours}
    is_split = any(document.history.joined_labels for document in documents)
    if not is_split and given.issubset(known) and all(old == new for old, new in renamed.items()):
        return documents
    documents = list(map(copy, documents))
    learnt = set(model.labels)
    for document in documents:
        if (written := document.history.joined_labels) and learnt.issuperset(written):
            document.labels = written
        document.labels = document.labels and tuple(renamed.get(a, a) for a in document.labels)
    taxonomy = model.state.taxonomy
    split_joined(documents, known, (), taxonomy.separator if taxonomy else None)
    return documents


class Filing:
    """What a model would do with a prediction at each of the `LEVELS` of precision."""

    def __init__(self, model: Model) -> None:
        self._selections = {p: model.selection(Policy(p)) for p in LEVELS if model.is_calibrated}
        self._shared = cache(tuple)  # Many documents have the same levels, and can share one tuple.
        self._lineage = cache(model.state.taxonomy.lineage) if model.state.taxonomy else None

    def levels(self, found: Prediction) -> tuple[float, ...] | None:
        """Those at which it is filed under its labels."""
        filed = tuple(p for p, own in self._selections.items() if not own.reason(found))
        return self._shared(filed) if self._selections else None

    def parents(self, found: Prediction, truth: Sequence[str]) -> tuple[tuple[float, bool], ...]:
        """Those at which it is filed under a parent, and whether that is above a true label."""
        if not (found.parents and (lineage := self._lineage)):
            return ()
        chosen = [
            (p, parent[0]) for p, own in self._selections.items() if (parent := own.parent(found))
        ]
        return self._shared(tuple((p, any(up in lineage(a) for a in truth)) for p, up in chosen))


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
    documents = with_corrections(documents)
    known = [document for document in documents if has_answer(document, multi_label)]
    if not known:
        raise CorpusError(
            f"found no label in {counted(len(documents), 'document')}, so there is nothing to "
            "compare with. Name the field that holds them with `label_field=`."
        )
    if left_out := len(documents) - len(known):
        hooks.notice(f"Left out of the evaluation: {counted(left_out, 'document')} with no label.")
    return known


def fair_sample(documents: list[Document]) -> list[Document]:
    """Without a model's own answers, and without corrections unless there is nothing else."""
    by_people = [document for document in documents if document.labelled_by != "model"]
    ordinary = [document for document in by_people if not document.labelled_by]
    if not by_people:
        raise CorpusError(
            f"a model gave the labels of all {counted(len(documents), 'document')}, so they are "
            "no test. If people have checked them all, say so with `labelled_by=person`."
        )
    if left_out := len(documents) - len(ordinary or by_people):
        hooks.notice(
            f"Left out of the evaluation: {counted(left_out, 'document')} labelled by a model"
            f"{', or in a review' * (0 < len(ordinary) < len(by_people))}."
        )
    if not ordinary:
        hooks.notice(
            "These are all corrections, so expect better on ordinary documents. If people have "
            "checked every row, say so with `labelled_by=person`."
        )
    return ordinary or by_people
