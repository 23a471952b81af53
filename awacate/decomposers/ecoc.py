"""Error-correcting output codes (Dietterich and Bakiri, 1995; Allwein and others, 2000)."""

from math import ceil, log2
from typing import Literal

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.options import option
from awacate.errors import ConfigError
from awacate.learners.problems import votes
from awacate.matrices import Array, row_slices

from .base import Decomposer

_MOST_EXHAUSTIVE = 12
_DRAWS = 50


@attrs.frozen
class ECOC(Decomposer, name="ecoc"):
    """Each label has a code word, and each bit is a problem. The nearest word wins."""

    codes: Literal["auto", "exhaustive", "random"] = option(
        "auto", "Every split of the labels, or random ones. auto is exhaustive up to seven labels."
    )
    length: int | None = option(
        None, "The bits of a random code, if not ten times log2 of the labels.", minimum=1
    )
    decoding: Literal["loss", "hamming"] = option(
        "loss", "Sum the hinge loss of the margins, or count wrong bits and let margins break ties."
    )

    def code(self, labels: int, rng: Generator) -> Array:
        if self.codes == "exhaustive" and labels > _MOST_EXHAUSTIVE:
            raise ConfigError(
                f"an exhaustive code for {labels:,} labels is too long: the limit is "
                f'{_MOST_EXHAUSTIVE} labels. Set decomposer.codes = "random".'
            )
        length = self.length or ceil(10 * log2(labels))
        is_small = self.codes == "auto" and labels <= 7 and not self.length
        if self.codes == "exhaustive" or is_small or length >= 2 ** (labels - 1) - 1:
            splits = np.arange(1 << (labels - 1), (1 << labels) - 1)
            return np.transpose(_signs(splits, labels))
        if 2**length < labels:
            raise ConfigError(
                f"{length} bits cannot tell {labels:,} labels apart. Set decomposer.length to at "
                f"least {ceil(log2(labels))}."
            )
        draws = max(1, min(_DRAWS, 10**7 // labels**2))
        drawn = [_random_code(labels, length, rng) for _ in range(draws)]
        return max(drawn, key=_least_distance)

    def decode(self, margins: Array, code: Array) -> Array:
        if self.decoding == "hamming":
            return np.asarray(votes(margins, code) - code.shape[1])
        losses = np.maximum(1 - margins, 0) @ (code.T > 0) + np.maximum(1 + margins, 0) @ (
            code.T < 0
        )
        return np.asarray(-losses / code.shape[1])


def _signs(numbers: Array, bits: int) -> Array:
    """Each number's bits, highest first, as +1 and -1."""
    return np.where(numbers[:, None] >> np.arange(bits)[::-1] & 1, 1, -1).astype(np.int8)


def _random_code(labels: int, length: int, rng: Generator) -> Array:
    """The first bits number the labels, so words are distinct. No split is made twice."""
    numbering = iter(_signs(rng.permutation(labels), ceil(log2(labels))).T)
    splits: dict[bytes, Array] = {}
    while len(splits) < length:
        column = next(numbering, None)
        column = rng.choice(np.array([-1, 1], np.int8), labels) if column is None else column
        if column.min() < column.max():
            splits.setdefault((column * column[0]).tobytes(), column)
    return np.column_stack(list(splits.values()))


def _least_distance(code: Array) -> float:
    words, closest = code.astype(np.float32), -np.inf
    for span in row_slices(len(words), len(words)):
        agreement = words[span] @ words.T
        np.fill_diagonal(agreement[:, span], -np.inf)
        closest = max(closest, agreement.max())
    return float(code.shape[1] - closest) / 2
