"""Stratified n-fold cross-validation."""

import heapq
from collections.abc import Iterable

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.errors import CorpusError, counted
from awacate.components.options import option
from awacate.matrices import Array
from awacate.system.units import Units

from .base import Evaluator


@attrs.frozen
class CrossValidation(Evaluator, name="cross-validation"):
    """Tests every document once, in folds that have every label in proportion."""

    folds: int = option(5, "How many folds.", minimum=2)

    def tests(self, units: Units, rng: Generator) -> Iterable[Array]:
        if len(units) < self.folds:
            raise CorpusError(
                f"{counted(len(units), 'distinct text')} cannot fill {self.folds} folds. Lower "
                "evaluator.folds."
            )
        # Dealing stratum after stratum, always to the smallest fold, evens out both.
        smallest, fold_of = [(0, fold) for fold in range(self.folds)], np.empty(len(units), int)
        for unit in units.shuffled(rng).tolist():
            size, fold = smallest[0]
            heapq.heapreplace(smallest, (size + int(units.sizes[unit]), fold))
            fold_of[unit] = fold
        return [fold_of == fold for fold in range(self.folds)]
