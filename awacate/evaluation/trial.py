"""One system on one split, timed."""

import time
from collections.abc import Sequence
from contextlib import suppress

import attrs

from awacate.components import hooks
from awacate.corpus import Document
from awacate.errors import AwacateError
from awacate.runtime.memory import peak_bytes
from awacate.system.system import CategorisationSystem

from .evaluate import evaluate
from .measures import Evaluation

_WARM_UP_DOCUMENTS = 40


@attrs.frozen
class Trial:
    evaluation: Evaluation
    features: int
    train_seconds: float
    classify_seconds: float
    peak_mb: float
    """Of the process so far, with the corpus and the libraries."""


def run_trial(
    system: CategorisationSystem, train: Sequence[Document], test: Sequence[Document]
) -> Trial:
    start = time.perf_counter()
    model = system.train(train)
    trained = time.perf_counter()
    evaluation = evaluate(model, test)
    seconds = trained - start, time.perf_counter() - trained
    return Trial(evaluation, model.features, *seconds, peak_bytes() / 1e6)


def warm_up(system: CategorisationSystem, documents: Sequence[Document]) -> None:
    """Load the kernels and libraries, so that the first split is not charged for them."""
    sample = documents[:: max(1, len(documents) // _WARM_UP_DOCUMENTS)]
    with suppress(AwacateError), hooks.quietly():
        system.train(sample).classify(sample)
