"""How good a model is likely to be, going by its held-out training documents."""

import numpy as np

from awacate.matrices import Matrix
from awacate.system.model.model import Model

from .evaluate import filed_at
from .measures import Evaluation, Outcome


def estimate(model: Model) -> Evaluation | None:
    """The measures of a calibrated model's out-of-fold predictions."""
    if not (held := model.state.held_out):
        return None

    def names(labels: Matrix) -> list[tuple[str, ...]]:
        rows = np.split(labels.indices, labels.indptr[1:-1])
        return [tuple(model.labels[number] for number in row.tolist()) for row in rows]

    levels = filed_at(model)
    rows = zip(
        names(held.true), names(held.given), held.languages, held.confidence.tolist(), strict=True
    )
    return Evaluation(
        [
            Outcome(None, true, given, {}, code, sure, levels(sure, code))
            for true, given, code, sure in rows
        ]
    )
