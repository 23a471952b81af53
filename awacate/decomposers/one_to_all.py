"""Each label against all the others."""

import attrs
from numpy.random import Generator

from awacate.learners.problems import one_to_all_code
from awacate.matrices import Array

from .base import Decomposer


@attrs.frozen
class OneToAll(Decomposer, name="one-to-all"):
    """One problem for each label. Its margin is the label's score."""

    @property
    def decodes_to_margins(self) -> bool:
        return True

    def code(self, labels: int, rng: Generator) -> Array:
        return one_to_all_code(labels)

    def decode(self, margins: Array, code: Array) -> Array:
        return margins
