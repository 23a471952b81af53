"""Adding up several methods' scores, for the learner `blend` and the classifier `ensemble`."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from awacate.errors import ConfigError
from awacate.matrices import Array

_STEPS = 5
_MOST_CANDIDATES = 60


def check_shares(name: str, members: int, shares: Sequence[float]) -> None:
    if not members or (shares and (len(shares) != members or not any(shares))):
        raise ConfigError(f"{name} needs members, and no shares or one for each, not all 0.")


def candidate_shares(members: int) -> list[tuple[float, ...]]:
    """Every way to share 1 out in fifths, or more coarsely among many, the first member first."""
    steps = _STEPS
    while steps > 1 and comb(steps + members - 1, steps) > _MOST_CANDIDATES:
        steps -= 1
    return [
        tuple(picks.count(member) / steps for member in range(members))
        for picks in combinations_with_replacement(range(members), steps)
    ]


def centred(scores: Array) -> Array:
    """Only the differences between class scores mean the same in every method."""
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def scales_of(scores: Sequence[Array]) -> Array:
    """The factors that give each member's scores the spread of the first's."""
    spreads = np.array([np.sqrt(np.mean(own**2)) if own.any() else 1 for own in scores])
    return np.asarray(spreads[0] / spreads, float)


def weighted_sum(parts: Iterable[tuple[float, float, Array]]) -> Array:
    """Of each member's share, scale and scores."""
    return np.asarray(sum(share * scale * scores for share, scale, scores in parts))
