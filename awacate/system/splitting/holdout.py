"""Evaluators that hold some documents out."""

from collections.abc import Iterable

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.options import option
from awacate.errors import CorpusError
from awacate.matrices import Array

from .evaluator import Evaluator
from .groups import Groups


@attrs.frozen
class Holdout(Evaluator, name="holdout"):
    """Tests on a random share of the documents, with every label in proportion."""

    test_share: float = option(0.2, "The share of documents to test on.", above=0, below=1)
    repeats: int = option(1, "How many splits to make.", minimum=1)

    def tests(self, groups: Groups, rng: Generator) -> Iterable[Array]:
        return [groups.random_share(self.test_share, rng) for _ in range(self.repeats)]


@attrs.frozen
class CategoryHoldout(Evaluator, name="category-holdout"):
    """Trains on a share of each category, up to a cap, and tests on all the rest."""

    train_share: float = option(0.8, "The share of each category to train on.", above=0, below=1)
    cap: int = option(
        300,
        "The most training documents of a category. Each counts under its rarest label.",
        minimum=1,
    )
    repeats: int = option(10, "How many shuffles to make.", minimum=1)

    def tests(self, groups: Groups, rng: Generator) -> Iterable[Array]:
        totals = np.bincount(groups.strata, groups.sizes)
        allowed = np.minimum(np.round(totals * self.train_share), self.cap)
        for _ in range(self.repeats):
            order = groups.shuffled(rng)
            strata, sizes = groups.strata[order], groups.sizes[order]
            so_far = np.cumsum(sizes) - (np.cumsum(totals) - totals)[strata]
            tested = np.empty(len(groups), bool)
            tested[order] = (so_far > allowed[strata]) & (so_far > sizes)  # The first one trains.
            yield tested


@attrs.frozen
class TimeHoldout(Evaluator, name="time-holdout"):
    """Tests on the newest documents, as a model in use is. Undated ones are trained on."""

    test_share: float = option(0.2, "The share of dated documents to test on.", above=0, below=1)

    def tests(self, groups: Groups, rng: Generator) -> Iterable[Array]:
        if np.isnan(groups.times).all():
            raise CorpusError(
                f"{self.component_title} needs dates, and no document has one. Name their field "
                "with `date_field=`."
            )
        return [groups.newest(self.test_share)]
