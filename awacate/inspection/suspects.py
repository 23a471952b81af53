"""Finds the documents whose labels are probably wrong."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np

from awacate.classifiers.selection import FEWEST_HELD_OUT
from awacate.corpus import as_documents
from awacate.decisions.calibrated import Calibrated
from awacate.errors import CorpusError
from awacate.system.system import CategorisationSystem
from awacate.system.training.corpus import prepare_corpus
from awacate.system.training.out_of_fold import score_everything
from awacate.system.training.training import fit_decision

from .corpus import RARE


def suspects(
    documents: Iterable[Any], system: CategorisationSystem | None = None
) -> list[dict[str, Any]]:
    """The documents whose labels a system that never saw them disputes, the surest first.

    `doubt` is the probability of the label that it would give less that of the weakest one given.
    """
    settings = attrs.evolve((system or CategorisationSystem()).settings, decision=Calibrated())
    settings, corpus = prepare_corpus(settings, as_documents(documents))
    held = score_everything(settings, corpus)
    if not held.is_enough:
        raise CorpusError(
            f"finding suspects takes at least {FEWEST_HELD_OUT} documents, with two of a label."
        )
    labeller, _ = fit_decision(corpus, held)
    languages = [corpus.languages[row] for row in held.rows.tolist()]
    found, labels = labeller.probabilities(held.scores, languages), corpus.labelled.labels
    probabilities, true = found.values, found.among(labels[held.rows])
    # A label that no other document has could not have been learnt, and is not disputed.
    weakest = np.where(true & np.isfinite(probabilities), probabilities, 1).min(axis=1)
    if found.labels is not None:  # One that was learnt, but is not among the likeliest, is.
        is_common = labels.sum(axis=0) >= RARE
        listed = (true & found.of_each(is_common)).sum(axis=1)
        weakest[listed < labels[held.rows] @ is_common.astype(int)] = 0
    rivals = np.where(true, 0, probabilities.clip(min=0))
    doubts = rivals.max(axis=1) - np.where(np.diff(labels[held.rows].indptr), weakest, 0.5)
    suggested = found.with_values(rivals).best_labels
    return [
        {
            "id": (document := corpus.labelled.documents[held.rows[row]]).id,
            "labels": list(document.labels or ()),
            "suggested": corpus.labelled.names[suggested[row]],
            "doubt": float(doubts[row]),
            "text": document.content[:200],
        }
        for row in np.argsort(-doubts, kind="stable")[: (doubts > 0).sum()].tolist()
    ]
