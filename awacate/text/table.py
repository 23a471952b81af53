"""A hash table from 64-bit keys to their places in an array.

The keys are hashes already, so their high bits choose the slot. A slot holds a place plus one.
"""

import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel


def empty_slots(capacity: int) -> Array:
    return np.zeros(1 << (2 * capacity).bit_length(), np.uint32)


class KeyTable:
    """Numbers keys in order of appearance, and grows as it needs."""

    def __init__(self) -> None:
        self.size, self._slots, self._stored = 0, empty_slots(0), np.empty(0, np.uint64)

    @property
    def keys(self) -> Array:
        return self._stored[: self.size]

    def add(self, keys: Array) -> Array:
        """Each key's number."""
        if self.size + len(keys) > len(self._stored):
            known, capacity = self.keys, (1 << (2 * (self.size + len(keys))).bit_length()) - 1
            self._slots, self._stored = empty_slots(capacity), np.empty(capacity, np.uint64)
            insert(known, self._slots, self._stored, 0)
        numbers, new = insert(keys, self._slots, self._stored, self.size)
        self.size += len(new)
        return numbers

    def find(self, keys: Array) -> Array:
        """Each key's number, or -1."""
        return look_up(keys, self._slots, self._stored)


def number_distinct(keys: Array) -> tuple[Array, Array]:
    """Number keys in order of appearance. Returns each one's number and each number's first."""
    return insert(keys, empty_slots(len(keys) * 2 // 3 + 1), np.empty(len(keys), keys.dtype), 0)


@kernel
def _slot(key: np.uint64, slots: Array, stored: Array) -> np.uint64:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask, one = np.uint64(len(slots) - 1), np.uint64(1)
    at = (key >> np.uint64(32)) & mask
    while slots[at] and stored[slots[at] - one] != key:
        at = (at + one) & mask
    return at


@kernel
def insert(keys: Array, slots: Array, stored: Array, size: int) -> tuple[Array, Array]:
    """Append the new keys to `stored[:size]`. Returns all the places, and which keys were new."""
    places, new = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    added = 0
    for n in range(len(keys)):
        at = _slot(keys[n], slots, stored)
        if not slots[at]:
            stored[size + added] = keys[n]
            new[added] = n
            added += 1
            slots[at] = size + added
        places[n] = slots[at] - 1
    return places, new[:added]


@kernel
def look_up(keys: Array, slots: Array, stored: Array) -> Array:
    """Each key's place in `stored`, or -1."""
    places = np.empty(len(keys), np.int32)
    for n in range(len(keys)):
        places[n] = np.int64(slots[_slot(keys[n], slots, stored)]) - 1
    return places
