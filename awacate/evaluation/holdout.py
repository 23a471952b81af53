"""One random split."""

from collections.abc import Iterable

import attrs
from numpy.random import Generator

from awacate.components.options import option
from awacate.matrices import Array
from awacate.system.units import Units

from .base import Evaluator


@attrs.frozen
class Holdout(Evaluator, name="holdout"):
    """Tests on a random share of the documents, with every label in proportion."""

    test_share: float = option(0.2, "The share of documents to test on.", above=0, below=1)
    repeats: int = option(1, "How many splits to make.", minimum=1)

    def tests(self, units: Units, rng: Generator) -> Iterable[Array]:
        return [units.random_share(self.test_share, rng) for _ in range(self.repeats)]
