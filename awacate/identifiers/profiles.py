"""Identifying is categorising with languages for labels: the nearest n-gram profile wins."""

from abc import abstractmethod

import attrs
from scipy.sparse import csr_array

from awacate.components.component import State
from awacate.components.options import option
from awacate.distances import Beesley, Distance, OutOfPlace
from awacate.matrices import Array, Matrix
from awacate.text import Batch
from awacate.text.terms import TermCounts

from .fitted import FittedIdentifier, letter_ngrams

_APOSTROPHE_AS_LETTER = str.maketrans(dict.fromkeys("'’ʼ", "\N{LATIN SMALL LETTER SALTILLO}"))


@attrs.frozen
class ProfileIdentifier(FittedIdentifier):
    @property
    @abstractmethod
    def distance(self) -> Distance: ...

    def profiles(self, totals: Array) -> State:
        return {"profiles": self.distance.fit(csr_array(totals), totals.sum(axis=1))}

    def closeness(self, counts: Matrix, state: State) -> Array:
        return -self.distance.measure(counts, state["profiles"])


@attrs.frozen
class CavnarTrenkle(ProfileIdentifier, name="cavnar-trenkle"):
    """Compares the ranks of the commonest 1- to 5-grams of letters and apostrophes."""

    size: int = option(400, "How many n-grams a profile keeps.", minimum=1)

    @property
    def distance(self) -> Distance:
        return OutOfPlace(size=self.size)

    def terms(self, batch: Batch) -> TermCounts:
        return letter_ngrams(Batch([t.translate(_APOSTROPHE_AS_LETTER) for t in batch.texts]), 1, 5)


@attrs.frozen
class BeesleyIdentifier(ProfileIdentifier, name="beesley"):
    """Multiplies the probabilities of the pairs of letters in each word."""

    @property
    def distance(self) -> Distance:
        return Beesley()

    def terms(self, batch: Batch) -> TermCounts:
        return letter_ngrams(batch, 2, 2)
