"""The process that retrains, fills the queue and looks for trouble. It ends when that is done."""

import os
import random
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import attrs
from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.single_file import load_file
from awacate.errors import AwacateError, CorpusError
from awacate.evaluation.evaluate import evaluate
from awacate.evaluation.learning_curve import smaller_splits
from awacate.inspection.monitor import monitor
from awacate.inspection.pick import pick
from awacate.inspection.suspects import suspects
from awacate.system.model.model import Model, load
from awacate.system.splitting.groups import Groups
from awacate.system.splitting.holdout import Holdout

from . import decisions, filing, queue
from .categories import Categories
from .documents import numbered
from .file import DeskFile, column, findings, settings
from .models import Models
from .retraining import Material, documents_in, retrain
from .schedule import Progress
from .suggestions import seek_examples

_PICKED, _PICKED_AMONG = 60, 10_000
_MONITORED, _FEWEST_MONITORED = 5000, 50
_MOST_SUSPECTS, _LEAST_DOUBT = 500, 0.5
_FEWEST_FOR_A_CURVE, _PILE_OF_A_CURVE, _GROWTH = 100, 5000, 1.25
_FILED_AT_ONCE = 1000


def work(models: Models) -> None:
    """What editors are waiting for comes first. The slow audits give way to the next retraining."""
    file = models.file
    with file.writing() as db:
        progress = Progress.of(db)
        seek_examples(db, Categories(db))
        is_behind = {
            name: progress.has_other_labels(Progress.at_last(db, name))
            for name in ("model", "audit")
        }
    material = None
    if any(is_behind.values()):
        with file.reading() as db:
            material = Material.of(db)
    if material and is_behind["model"]:
        _attempt(file, "training", partial(retrain, models, material))
        with file.writing() as db:
            progress.note(db, "model")
    if fingerprint := models.take_stock():
        model = load(models.path(fingerprint))
        _attempt(file, "filing", partial(_file_waiting, file, model, fingerprint))
        _attempt(file, "picking", partial(_pick, file, model))
        _attempt(file, "monitoring", partial(_monitor, file, model))

    def is_outdated() -> bool:
        with file.reading() as db:
            return progress.is_far_behind(db)

    if material and fingerprint and not is_outdated():
        _attempt(file, "suspects", partial(_find_suspects, file, material))
        _attempt(file, "curve", partial(_learning_curve, file, material, is_outdated))
        with file.writing() as db:
            progress.note(db, "audit")


def _attempt(file: DeskFile, name: str, step: Callable[[], None]) -> None:
    """One step's failure is shown on the overview, and does not stop the others."""
    problem = None
    try:
        step()
    except AwacateError as error:
        problem = str(error)
    with file.writing() as db:
        findings.put(db, "problems", findings.get(db, "problems", {}) | {name: problem})


def _file_waiting(file: DeskFile, model: Model, fingerprint: str) -> None:
    """A better model may be sure of documents that an earlier one was not."""
    with file.reading() as db:
        precision = settings.get(db, "precision", filing.USUAL_PRECISION)
        basis = [fingerprint, precision]
        if findings.get(db, "filed by") == basis or not model.is_calibrated:
            return
        numbers, known = (
            column(db, "SELECT document FROM queue WHERE reason = 'unsure'"),
            Categories(db),
        )
    for start in range(0, len(numbers), _FILED_AT_ONCE):
        with file.reading() as db:
            documents = numbered(db, numbers[start : start + _FILED_AT_ONCE])
        found = zip(
            documents, filing.predict(model, list(documents.values()), precision), strict=True
        )
        with file.writing() as db:
            known = known.fresh(db)
            latest = numbered(db, documents)  # Some may have been posted again, with another text.
            same = {n: own for n, own in found if latest[n].content == documents[n].content}
            filing.apply(db, known, fingerprint, same)
    with file.writing() as db:
        findings.put(db, "filed by", basis)


def _pick(file: DeskFile, model: Model) -> None:
    """Of a large pile, another part is looked at each time."""
    with file.reading() as db:
        documents = documents_in(
            db,
            "WHERE given_by = 'nobody' AND number NOT IN (SELECT document FROM skips) "
            f"ORDER BY draw < {random.random()}, draw LIMIT {_PICKED_AMONG}",
        )
    picked = pick(model, documents, _PICKED)
    with file.writing() as db:
        queue.clear(db, "picked")
        queue.add(db, "picked", [(int(own.id or 0), n, None) for n, (own, _) in enumerate(picked)])


def _monitor(file: DeskFile, model: Model) -> None:
    """The traffic is what was posted lately, or else a sample of the file that was added last."""
    with file.reading() as db:
        source = "(SELECT source FROM contents WHERE document = number)"
        last = "(SELECT source FROM contents WHERE source NOT NULL ORDER BY document DESC)"
        for which in f"{source} IS NULL ORDER BY number DESC", f"{source} = {last} ORDER BY draw":
            traffic = documents_in(db, f"WHERE given_by != 'person' AND {which} LIMIT {_MONITORED}")
            if len(traffic) >= _FEWEST_MONITORED:
                break
    is_possible = model.is_calibrated and len(traffic) >= _FEWEST_MONITORED
    found = monitor(model, traffic).to_dict() if is_possible else None
    with file.writing() as db:
        findings.put(db, "monitoring", found)


def _find_suspects(file: DeskFile, material: Material) -> None:
    """Labels that somebody has given twice have been looked at enough."""
    found = []
    with suppress(CorpusError):  # There are too few to tell.
        found = [
            s for s in suspects(material.labelled, material.system) if s["doubt"] >= _LEAST_DOUBT
        ]
    with file.writing() as db:
        found = [own for own in found if not decisions.is_second_look(db, own["id"])]
        queue.clear(db, "suspect")
        entries = enumerate(found[:_MOST_SUSPECTS])
        queue.add(db, "suspect", [(own["id"], rank, own["suggested"]) for rank, own in entries])


def _learning_curve(file: DeskFile, material: Material, is_outdated: Callable[[], bool]) -> None:
    """Ever more of the labels, against the same test documents."""
    labelled = material.labelled
    with file.reading() as db:
        earlier = findings.get(db, "curve")
    fair = sum(not document.labelled_by for document in labelled)
    if fair < _FEWEST_FOR_A_CURVE or (earlier and len(labelled) < _GROWTH * earlier["labelled"]):
        return
    material = attrs.evolve(material, pile=material.pile[:_PILE_OF_A_CURVE])
    groups, rng = Groups.of(labelled), default_rng(0)
    splits = Holdout(test_share=0.4 if fair < 2500 else 1000 / fair).split_groups(groups, rng)
    points, tested = [], [labelled[row] for row in splits[0][1]]
    for rows, _ in [*smaller_splits(labelled, splits, groups.of_document, rng), *splits][-3:]:
        if is_outdated():
            return
        found = evaluate(material.train([labelled[row] for row in rows]), tested)
        points.append({"labels": len(rows), "f1": found.micro_f1})
    with file.writing() as db:
        findings.put(
            db, "curve", {"labelled": len(labelled), "tested": len(tested), "points": points}
        )


def _end_with_the_desk() -> None:
    """Its end of the pipe closes however it dies."""
    os.read(0, 1)
    os._exit(0)


def main(desk: Path, live: Path, *plugins: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The desk gets Ctrl-C too, and ends this.
    threading.Thread(target=_end_with_the_desk, daemon=True).start()
    for plugin in plugins:
        load_file(plugin)
    with hooks.quietly():
        try:
            work(Models(DeskFile(desk), live))
        except (AwacateError, OSError) as error:
            sys.exit(f"The desk could not retrain: {error}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
