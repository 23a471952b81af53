"""Trains a new model on the desk's labels, and lets it go live if it is no worse than the old."""

from collections.abc import Iterator
from sqlite3 import Connection

import attrs

from awacate.components import hooks
from awacate.corpus import Document
from awacate.corpus.document import History
from awacate.corpus.readers.desk import documents_where, history_in
from awacate.errors import few
from awacate.evaluation.baseline import check_against
from awacate.evaluation.significance import LEVEL
from awacate.system.model.model import Model, load
from awacate.system.splitting.copies import Copies
from awacate.system.system import CategorisationSystem
from awacate.system.topics import MOST_DOCUMENTS
from awacate.system.training.labels import has_answer

from .categories import Categories
from .documents import digest_of
from .file import DeskError, one, settings
from .models import Models

FEWEST_LABELLED = 10
_FEWEST_TESTED, _MOST_TESTED, _TESTED_ONE_IN = 10, 3000, 5
_FAR_FEWER = 0.9


@attrs.frozen
class Material:
    """What there is to learn from. Documents that a model has filed are only part of the pile."""

    system: CategorisationSystem
    labelled: list[Document]
    pile: list[Document]

    @classmethod
    def of(cls, db: Connection) -> "Material":
        history = history_in(db.execute)
        labelled = documents_in(db, "WHERE given_by = 'person'", history)
        pile = documents_in(db, f"WHERE given_by != 'person' ORDER BY draw LIMIT {MOST_DOCUMENTS}")
        changes = {"labels": "multi"} if settings.get(db, "multi_label") else {}
        system = CategorisationSystem.from_config(settings.get(db, "config", "default"), changes)
        system = system.settled_for(labelled)
        multi_label = system.settings.labels == "multi"
        return cls(system, [own for own in labelled if has_answer(own, multi_label)], pile)

    def train(self, labelled: list[Document]) -> Model:
        return self.system.train(labelled, unlabelled=self.pile)


def documents_in(db: Connection, which: str, history: History | None = None) -> list[Document]:
    """`which` chooses among the rows of `documents`. Each one's id is its number."""
    found = []
    for number, document in documents_where(
        db.execute, f"number IN (SELECT number FROM documents {which}) ORDER BY number", history
    ):
        document.id = number
        found.append(document)
    return found


def retrain(models: Models, material: Material) -> None:
    """The models that are compared are twins of the real ones, trained without a fixed fifth of the
    fair sample. So the real ones can learn from every label, and the test is still a test."""
    labelled = material.labelled
    if len(labelled) < FEWEST_LABELLED or len({document.labels for document in labelled}) < 2:
        raise DeskError(
            f"A first model needs {FEWEST_LABELLED} labelled documents, in at least two categories."
        )
    live, tested = models.take_stock(), _set_aside(labelled)
    model, twin = material.train(labelled), None
    if tested:
        aside = {document.id for document in tested}
        with hooks.quietly():
            twin = material.train([document for document in labelled if document.id not in aside])
    problems = list(_problems(models, live, model, twin, tested)) if live else []
    fingerprint = models.keep(model, twin, problems)
    if not problems and models.live_fingerprint() == live:  # Else one was put back meanwhile.
        models.put_live(fingerprint)
    models.prune()


def _set_aside(labelled: list[Document]) -> list[Document]:
    """By their texts alone, so that it is the same ones every time."""
    fair = [(digest_of(document), document) for document in labelled if not document.labelled_by]
    fifth = [pair for pair in fair if pair[0][-1] % _TESTED_ONE_IN == 0]
    tested = [document for _, document in sorted(fifth, key=lambda pair: pair[0])[:_MOST_TESTED]]
    return tested if len(tested) >= _FEWEST_TESTED else []


def _problems(
    models: Models, live: str, model: Model, twin: Model | None, tested: list[Document]
) -> Iterator[str]:
    has_twin = models.check_path(live).exists()
    old = load(models.check_path(live) if has_twin else models.path(live))
    if tested:
        seen, _ = Copies.of(tested, passages=False).found_in(
            old.state.fingerprints, old.state.sketches
        )
        tested = [document for document, is_seen in zip(tested, seen, strict=True) if not is_seen]
    is_better = False
    if twin and len(tested) >= _FEWEST_TESTED:
        with hooks.quietly():
            found = check_against(old, twin, tested)
        is_better = found.new.micro_f1 > found.old.micro_f1 and found.p_value < LEVEL
        if found.is_worse:
            yield (
                f"Its F1 is {found.new.micro_f1:.0%}, against the live model's "
                f"{found.old.micro_f1:.0%}, on {len(tested):,} documents that neither has seen."
            )
        if not found.baseline_misses_precision:  # Else keeping the old one would mend nothing.
            yield from found.filing_problems
    with models.file.reading() as db:
        if one(db, "SELECT is_own FROM models WHERE fingerprint = ?", live):
            return
        known = Categories(db)
    # A model from elsewhere may know more than the desk does, and a small test would not show it.
    accounted_for = {None, *model.learnt_labels}
    if lost := [label for label in old.learnt_labels if known.current(label) not in accounted_for]:
        yield f"It has no documents of {few(map(known.name, lost))}, which the live model knows."
    ours, theirs = (sum(own.languages.values()) for own in (model, old))
    if ours < _FAR_FEWER * theirs and not is_better:
        yield (
            f"It has learnt from {ours:,} documents and the live model from {theirs:,}, and it has "
            "not shown itself better. Add those documents to the desk."
        )
