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

Split = tuple[Array, Array]


@attrs.frozen
class Evaluator(Component, kind="evaluator"):
    """Splits a corpus into training and test documents, once or many times.

    It deals out whole groups, so no split can part documents that belong together.
    """

    @abstractmethod
    def tests(self, groups: Groups, rng: Generator) -> Iterable[Array]:
        """For each split, whether each group is tested. The others are trained on."""

    def splits(self, documents: Sequence[Document], rng: Generator) -> list[Split]:
        """For each split, the numbers of the training documents and of the test documents."""
        return self.split_groups(Groups.of(documents), rng)

    def split_groups(self, groups: Groups, rng: Generator) -> list[Split]:
        """`splits`, for documents whose groups are known."""
        if not len(groups):
            raise CorpusError(
                "there is nothing to test on: a model gave every label, or a person as a "
                "correction (see labelled_by). Add ordinary documents that people have labelled."
            )
        splits = []
        for tested in map(np.asarray, self.tests(groups, rng)):
            if tested.dtype != bool or tested.shape != (len(groups),):
                raise PluginError(
                    f"tests() of {self.component_title} must give a boolean for each group."
                )
            if tested.all() or not tested.any():
                raise CorpusError(
                    f"{self.component_title} cannot split {counted(len(groups), 'distinct text')} "
                    "(a group counts as one) into training and test documents. Add documents."
                )
            tested = np.append(tested, False).take(groups.of_document, mode="clip")
            splits.append((np.flatnonzero(~tested), np.flatnonzero(tested & groups.can_be_tested)))
        return splits
