"""Each label against each other."""

from typing import Literal

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.options import option
from awacate.errors import ConfigError
from awacate.learners.base import Learner, Meaning
from awacate.learners.problems import pairwise_code, votes
from awacate.matrices import Array

from .base import Decomposer

MOST_LABELS = 300
_LEAST_PROBABILITY = 1e-7


@attrs.frozen
class Pairwise(Decomposer, name="pairwise"):
    """One problem for each pair of labels."""

    method: Literal["voting", "coupling"] = option(
        "voting", "Count wins, or read margins as log-odds and couple them into probabilities."
    )

    def code(self, labels: int, rng: Generator) -> Array:
        if labels > MOST_LABELS:
            raise ConfigError(
                f"{self.component_title} takes at most {MOST_LABELS} labels, and {labels:,} would "
                f"make {labels * (labels - 1) // 2:,} problems. Use one-to-all or ecoc."
            )
        return pairwise_code(labels)

    def decode(self, margins: Array, code: Array) -> Array:
        return votes(margins, code) if self.method == "voting" else _coupled(margins, len(code))

    def gives(self, learner: Learner, multi_label: bool) -> Meaning:
        return "probability" if self.method == "coupling" and not multi_label else "margin"


def _coupled(margins: Array, labels: int) -> Array:
    """The p that minimises the sum of (r_ji p_i - r_ij p_j)² (Wu, Lin and Weng, 2004)."""
    first, second = np.triu_indices(labels, 1)
    wins = np.clip((1 + np.tanh(margins / 2)) / 2, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    r = np.zeros((len(margins), labels, labels))
    r[:, first, second], r[:, second, first] = wins, 1 - wins
    system = -r * r.transpose(0, 2, 1)
    system[:, np.arange(labels), np.arange(labels)] = (r**2).sum(axis=1)
    # Adding ones moves no minimum where p sums to 1, and makes the system regular.
    probabilities = np.maximum(np.linalg.solve(system + 1, np.ones(labels)), 0)
    return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))
