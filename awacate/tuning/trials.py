"""Tries settings on the folds of a corpus that is tokenised and counted once for them all."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np

from awacate.components import hooks
from awacate.corpus import Document
from awacate.errors import AwacateError, CorpusError
from awacate.system.splitting.evaluator import Split
from awacate.system.splitting.groups import Groups
from awacate.system.system import CategorisationSystem
from awacate.system.training.corpus import TrainingCorpus, prepare_corpus
from awacate.system.training.folds import all_folds
from awacate.system.training.out_of_fold import OutOfFold, fold_by_fold
from awacate.system.training.training import fit_decision, with_names

_ENOUGH = 4000
"""Held-out documents. Time is better spent on another trial than on more of them."""


class Task(NamedTuple):
    changes: dict[str, Any]
    changes_terms: bool
    bars: list[float]
    """After each fold, the micro F1 under which it is given up."""
    deadline: float


class Result(NamedTuple):
    scores: list[float]
    """Micro F1 after each fold that it got to."""
    failure: str | None = None


@attrs.frozen(eq=False)
class Bench:
    system: CategorisationSystem
    corpus: TrainingCorpus
    folds: list[Split]

    @classmethod
    def of(cls, system: CategorisationSystem, documents: Sequence[Document]) -> "Bench":
        corpus = prepare_corpus(system.settings, documents)[1]
        groups = Groups.of(corpus.labelled.documents, corpus.copies)
        if not (folds := all_folds(groups, system.settings.seed)):
            raise CorpusError("there are too few labelled documents to tune on. Add some.")
        needed = int(np.cumsum([len(test) for _, test in folds]).searchsorted(_ENOUGH)) + 1
        return cls(system, corpus, folds[: max(2, needed)])

    def __call__(self, task: Task) -> Result:
        """It also stops before a fold that would end after the deadline."""
        corpus, scores, started = self.corpus, list[float](), time.time()
        if started >= task.deadline:
            return Result([])
        if task.changes_terms:
            corpus = attrs.evolve(corpus, documents=corpus.documents.afresh())
        try:
            with hooks.quietly():
                settings = self.system.from_config(self.system.config, task.changes).settings
                settings = settings.for_labels(corpus.labelled.used)
                for number, found in enumerate(fold_by_fold(settings, corpus, self.folds)):
                    scores.append(_micro_f1(corpus, found))
                    is_late = time.time() + (time.time() - started) / len(scores) > task.deadline
                    if is_late or (number < len(task.bars) and scores[-1] < task.bars[number]):
                        break
        except AwacateError as error:
            return Result(scores, str(error))
        return Result(scores)


def _micro_f1(corpus: TrainingCorpus, found: OutOfFold) -> float:
    if not len(found.rows):
        raise CorpusError("no fold could be learnt from.")
    found = with_names(corpus, found)[0]
    labeller, scores = fit_decision(corpus, found)[0], found.scores
    if labeller.rescales:
        scores = labeller.probabilities(scores, [corpus.languages[n] for n in found.rows.tolist()])
    given, true = scores.matrix(labeller.choose(scores)), corpus.labelled.labels[found.rows]
    return 2 * int(given.multiply(true).sum()) / max(int(given.sum() + true.sum()), 1)
