"""The interface of decisions."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import attrs

from awacate.components.component import Component, State
from awacate.matrices import Array, Matrix, Shortlist


def _listed(scores: Array | Shortlist) -> Shortlist:
    return Shortlist.of(scores)


@attrs.frozen(eq=False)
class HeldOut:
    """Training documents, scored by a system that learnt nothing at all from them."""

    shortlist: Shortlist = attrs.field(alias="scores", converter=_listed)
    labels: Matrix
    languages: Sequence[str]

    @cached_property
    def scores(self) -> Array:
        """Documents by labels. Minus infinity is a label that the system did not know, or that
        is not among a tree's likeliest. With thousands of labels, use `shortlist`."""
        return self.shortlist.toarray()


@attrs.frozen
class Decision(Component, kind="decision"):
    """Says which labels apply, where a document may have many. It may first rescale the scores.

    Whatever it says, a text with no evidence gets no label. Any other gets its best one in a
    single-label corpus, and at least that one unless some training documents had none.
    """

    needs_held_out: ClassVar[bool] = False

    def fit(self, labels: Matrix, multi_label: bool, held_out: HeldOut | None) -> State:
        """Learn from the training labels. A corpus may be too small to hold anything out."""
        return {}

    def rescale(self, scores: Array, languages: Sequence[str], state: State) -> Array:
        """Override this to turn the learner's raw scores into probabilities."""
        return scores

    @property
    def rescales(self) -> bool:
        return not self.inherits(Decision, "rescale")

    def state_by_place(self, scores: Shortlist, state: State) -> State | None:
        """A state with which `rescale` and `choose` can take a shortlist's places for labels.

        Without one, they are given all the labels, which is slow with thousands.
        """
        return None

    @abstractmethod
    def choose(self, scores: Array, state: State) -> Array:
        """Boolean, documents by labels, from the scores as rescaled."""
