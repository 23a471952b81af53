"""Stratified n-fold cross-validation."""

from collections.abc import Iterable

import attrs
from numpy.random import Generator

from awacate.components.options import option
from awacate.errors import CorpusError, counted
from awacate.matrices import Array

from .evaluator import Evaluator
from .groups import Groups


@attrs.frozen
class CrossValidation(Evaluator, name="cross-validation"):
    """Tests every document once, in folds that have every label in proportion."""

    folds: int = option(5, "How many folds.", minimum=2)

    def tests(self, groups: Groups, rng: Generator) -> Iterable[Array]:
        if len(groups) < self.folds:
            raise CorpusError(
                f"{counted(len(groups), 'distinct text')} cannot fill {self.folds} folds. Lower "
                "evaluator.folds."
            )
        folds = groups.folds(self.folds, rng)
        return [folds == fold for fold in range(self.folds)]
