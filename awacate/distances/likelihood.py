"""Distances from the probability that a profile gives a text."""

import attrs
import numpy as np

from awacate.components.component import State
from awacate.matrices import Array, Matrix, by_term, product, with_values

from .base import Distance, shares

_ABSENT = 0.5


@attrs.frozen
class Beesley(Distance, name="beesley"):
    """Minus the log of the product of the terms' probabilities. An absent term has half a count."""

    def fit(self, profiles: Matrix, sizes: Array) -> State:
        gains = with_values(profiles, np.log(profiles.data / _ABSENT))
        return {"gains": by_term(gains), "absent": -np.log(_ABSENT / np.maximum(sizes, 1))}

    def measure(self, counts: Matrix, state: State) -> Array:
        return np.outer(counts.sum(axis=1), state["absent"]) - product(counts, state["gains"])


@attrs.frozen
class KullbackLeibler(Beesley, name="kullback-leibler"):
    """The text's relative entropy, given the profile. An absent term has half a count."""

    def measure(self, counts: Matrix, state: State) -> Array:
        text = shares(counts)
        entropy = -with_values(text, text.data * np.log(text.data)).sum(axis=1)
        return np.asarray(super().measure(text, state) - entropy[:, None])
