"""What held-out scores tell: how good a model is likely to be, and which labels may be wrong."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np

from awacate.corpus import as_documents
from awacate.decisions.calibrated import Calibrated
from awacate.errors import CorpusError
from awacate.matrices import Matrix
from awacate.system.model.model import Model
from awacate.system.system import CategorisationSystem
from awacate.system.training.out_of_fold import FEWEST, rehearse
from awacate.system.training.training import decided, prepared

from .evaluate import filed_at
from .measures import Evaluation, Outcome


def estimate(model: Model) -> Evaluation | None:
    """How a calibrated model's rehearsals did on the training documents that they had not seen."""
    if not (held := model.state["held_out"]):
        return None

    def names(labels: Matrix) -> list[tuple[str, ...]]:
        rows = np.split(labels.indices, labels.indptr[1:-1])
        return [tuple(model.labels[number] for number in row.tolist()) for row in rows]

    levels = filed_at(model)
    rows = zip(
        names(held["true"]),
        names(held["given"]),
        held["languages"],
        held["confidence"].tolist(),
        strict=True,
    )
    return Evaluation(
        [
            Outcome(None, true, given, {}, code, sure, levels(sure, code))
            for true, given, code, sure in rows
        ]
    )


def suspects(
    documents: Iterable[Any], system: CategorisationSystem | None = None
) -> list[dict[str, Any]]:
    """The documents whose labels a system that never saw them disputes, the surest first.

    `doubt` is the probability of the label that it would give less that of the weakest one given.
    """
    settings = attrs.evolve((system or CategorisationSystem()).settings, decision=Calibrated())
    settings, corpus, _, languages = prepared(settings, as_documents(documents))
    if not (rehearsal := rehearse(settings, corpus, languages, everything=True)):
        raise CorpusError(
            f"finding suspects takes at least {FEWEST} documents, with two of a label."
        )
    state = decided(settings, corpus, languages, rehearsal)
    probabilities = settings.decision.rescale(
        rehearsal.scores, state["held_out"]["languages"], state["decision"]
    )
    true = corpus.labels[rehearsal.numbers].toarray()
    # A label that no other document has could not have been learnt, and is not disputed.
    weakest = np.where(true, np.where(np.isfinite(rehearsal.scores), probabilities, 1), 1).min(
        axis=1
    )
    rivals = np.where(true, 0, probabilities)
    doubts = rivals.max(axis=1) - np.where(true.any(axis=1), weakest, 0.5)
    return [
        {
            "id": (document := corpus.documents[rehearsal.numbers[row]]).id,
            "labels": list(document.labels or ()),
            "suggested": corpus.names[rivals[row].argmax()],
            "doubt": float(doubts[row]),
            "text": document.content[:200],
        }
        for row in np.argsort(-doubts, kind="stable")[: (doubts > 0).sum()].tolist()
    ]
