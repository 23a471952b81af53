"""The interface of evaluators."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.component import Component
from awacate.corpus import Document
from awacate.errors import CorpusError, PluginError, counted
from awacate.matrices import Array

from .groups import Groups


@attrs.frozen
class Evaluator(Component, kind="evaluator"):
    """Splits a corpus into training and test documents, once or many times.

    It deals out units, not documents, so no split can part a group or the copies of a text.
    """

    @abstractmethod
    def tests(self, units: Groups, rng: Generator) -> Iterable[Array]:
        """For each split, whether each unit is tested. The others are trained on."""

    def splits(self, documents: Sequence[Document], rng: Generator) -> list[tuple[Array, Array]]:
        """For each split, the numbers of the training documents and of the test documents."""
        units, splits = Groups.of(documents), []
        for tested in map(np.asarray, self.tests(units, rng)):
            if tested.dtype != bool or tested.shape != (len(units),):
                raise PluginError(f"tests() of {self.title} must give a boolean for each unit.")
            if tested.all() or not tested.any():
                raise CorpusError(
                    f"{self.title} cannot split {counted(len(units), 'distinct text')} (a group "
                    "counts as one) into training and test documents. Add documents."
                )
            tested = tested[units.of_document]
            splits.append((np.flatnonzero(~tested), np.flatnonzero(tested)))
        return splits
