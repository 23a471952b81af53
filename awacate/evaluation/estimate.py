"""How good a model is likely to be, going by its held-out training documents."""

import numpy as np

from awacate.matrices import Matrix
from awacate.system.model.model import Model
from awacate.system.model.parents import named
from awacate.system.model.prediction import Prediction
from awacate.system.model.selective import NOT_LEARNT

from .evaluate import Filing
from .measures import Evaluation, Outcome


def margin(model: Model, expected: Evaluation) -> float:
    """Half the width of the 95% interval of the estimated accuracy.

    Documents of one group err together, so each group is one draw (a cluster-robust variance).
    """
    size, groups = expected.documents, getattr(model.state.held_out, "groups", None)
    errors = np.array([outcome.is_right for outcome in expected.outcomes]) - expected.accuracy
    squares = ((errors if groups is None else np.bincount(groups, errors)) ** 2).sum()
    return float(1.96 * np.sqrt(squares + 1) / size)  # One more error, in case there were none.


def estimate(model: Model) -> Evaluation | None:
    """The measures of a calibrated model's out-of-fold predictions."""
    if not (held := model.state.held_out):
        return None

    def names(labels: Matrix) -> list[tuple[str, ...]]:
        rows = np.split(labels.indices, labels.indptr[1:-1])
        return [tuple(model.labels[number] for number in row.tolist()) for row in rows]

    filing = Filing(model)
    rows = zip(
        names(held.true), names(held.given), held.languages, held.confidence.tolist(), strict=True
    )
    parents = held.parents and named(held.parents.labels, held.parents.probabilities, model.labels)
    outcomes = []
    for number, (true, given, code, sure) in enumerate(rows):
        doubt = None if model.has_learnt(code) else NOT_LEARNT
        found = Prediction(None, list(given), {}, code, confidence=sure, doubt=doubt)
        if held.best_labels is not None and held.best_scores is not None:
            found.labels.sort(key=model.labels[held.best_labels[number]].__ne__)
            found.raw_score = held.best_scores[number]
        found.parents = parents[number] if parents else ()
        filed = filing.levels(found), None, False, filing.parents(found, true)
        outcomes.append(Outcome(None, true, given, {}, code, sure, *filed))
    return Evaluation(outcomes)
