"""The nearest frequency profile (Gadri and Moussaoui, 2017)."""

from typing import ClassVar, Literal

import attrs
import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array, vstack

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.components.state import prepare
from awacate.distances.base import Distance
from awacate.distances.likelihood import KullbackLeibler
from awacate.matrices import Array, Matrix, Rows
from awacate.matrices.checks import checked

from .base import Learner, any_term_order


@attrs.frozen
class Profile(Learner, name="profile"):
    """One frequency profile for each class. The score is minus the distance to it."""

    takes: ClassVar[Literal["weights", "counts"]] = "counts"

    distance: Distance = option(KullbackLeibler(), "How a text is compared with a profile.")
    min_frequency: int = option(
        0, "The paper's s: drop a term from a class in which it occurs fewer times.", minimum=0
    )
    threshold: float = option(
        0.9,
        "With many labels and the decomposer auto: give those this far from the worst to the best.",
        minimum=0,
        maximum=1,
        only_with={"labels": "multi"},
    )

    def fit(self, X: Matrix, y: Array, rng: Generator) -> State:
        return self._fit(Rows.of(X), y)

    @shortcut("fit")
    def fit_rows(self, rows: Rows, y: Array, rng: Generator) -> State:
        return self._fit(rows, y)

    def prepare(self, state: State) -> State:
        return state | {"profiles": prepare(self.distance, state["profiles"])}

    @any_term_order
    def score(self, X: Matrix, state: State) -> Array:
        distances = self.distance.measure(_positive(X), state["profiles"])
        return -checked(self.distance, "measure", distances, (X.shape[0], state["classes"]))

    def cutoffs(self, scores: Array) -> Array:
        return np.asarray(scores.min(axis=1) + self.threshold * np.ptp(scores, axis=1))

    def _fit(self, rows: Rows, y: Array) -> State:
        classes, profiles, sizes = np.arange(y.max() + 1), [], []
        for span in rows.spans(len(classes)):
            totals = np.maximum(rows.totals(y[:, None] == classes[span]), 0)
            sizes.append(totals.sum(axis=1))
            profiles.append(csr_array(np.where(totals >= self.min_frequency, totals, 0)))
        learnt = self.distance.fit(csr_array(vstack(profiles)), np.concatenate(sizes))
        return {"profiles": learnt, "classes": len(classes)}


def _positive(X: Matrix) -> Matrix:
    """A term of weight zero, or below, is not in the text."""
    return X if (X.data > 0).all() else csr_array(X.multiply(X > 0))
