"""Count and measure the join's units on one card, for one thread."""

import numpy as np

from recurlab.queens.engine.base import Stop
from recurlab.queens.engine.gpu import listing
from recurlab.queens.engine.gpu.cards import Card
from recurlab.queens.engine.gpu.device import Array, Device, on
from recurlab.queens.engine.gpu.pairing import Tuning, count_pairs, groups
from recurlab.queens.engine.gpu.shapes import KEY_BYTES, TASK

_MOST_UNITS = 8192  # at a time. A launch may have 65,535 rows of blocks, and a unit takes two.
_LISTS_SHARE = 0.3  # of the room for keys. The rest is for splitting them.
_MOST_HALF_KEYS = 2**30
_LEAST_SCRATCH = 2**22


def bytes_taken(key_bytes: int) -> int:
    """All that a join takes of the card's memory, if it has so many bytes for keys."""
    return key_bytes + key_bytes // 16 + _LEAST_SCRATCH


class CardJoin:
    """It has the same calls as the CPU's join, and gives the same counts."""

    def __init__(self, n: int, card: Card, key_bytes: int, tuning: Tuning, stop: Stop) -> None:
        self._n, self._card, self._tuning = n, card, tuning
        with on(card):
            self._device = Device(card, key_bytes, bytes_taken(key_bytes) - key_bytes, stop)
            self._lister = listing.Lister(self._device, n)
        self._most_half = min(int(_LISTS_SHARE * key_bytes) // KEY_BYTES // 2, _MOST_HALF_KEYS)
        self._longest_half = 0

    def count(self, first: int, end: int) -> int:
        return sum(self._unit_counts(first, end))

    def count_ranges(self, size: int, first: int, end: int) -> list[int]:
        counts = self._unit_counts(first, end)
        return [sum(counts[start : start + size]) for start in range(0, len(counts), size)]

    def count_part(self, number: int, top_word: int, bottom_word: int) -> int:
        """A half whose word is a tie is counted once, so make these two words the only ties."""
        pieces, _ = listing.units(self._n, number, number + 1)
        pieces["first_word"], pieces["last_word"] = 0, -1
        pieces["ties"] = [[top_word, -1], [bottom_word, -1]]
        return self._pair_counts(pieces, 1)[0]

    def measure(self, number: int, stride: int) -> tuple[int, int]:
        pieces, [weight] = listing.units(self._n, number, number + 1)
        if not weight:
            return 0, 0
        pieces["sharing_step"] = stride
        with on(self._card):
            [[tops, bottoms]] = self._lister.listed(pieces)["size"].tolist()
        return stride * tops, stride * bottoms

    def _unit_counts(self, first: int, end: int) -> list[int]:
        counts = []
        for start in range(first, end, _MOST_UNITS):
            pieces, weights = listing.units(self._n, start, min(start + _MOST_UNITS, end))
            pairs = self._pair_counts(pieces[weights > 0], len(pieces))
            counts += [
                found * weight for found, weight in zip(pairs, weights.tolist(), strict=True)
            ]
        return counts

    def _pair_counts(self, pieces: Array, unit_count: int) -> list[int]:
        device = self._device
        # A half's length is known only once it is listed. Few are longer than all before them.
        pieces["capacity"] = min(self._longest_half, self._most_half)
        with on(self._card), device.scratch.borrowed():
            sums = device.put(np.zeros(unit_count, "u8"))
            self._count_pieces(pieces, sums)
            return [int(found) for found in device.get(sums, np.dtype("u8"), unit_count)]

    def _count_pieces(self, pieces: Array, sums: int) -> None:
        for group in groups(pieces, pieces["capacity"].sum(axis=1), 2 * self._most_half):
            with self._device.keys.borrowed():
                listed = self._lister.listed(group)
                listed = listed[listed["size"].all(axis=1)]  # an empty half makes no pairs
                fits = (listed["size"] <= listed["capacity"]).all(axis=1)
                count_pairs(self._device, self._tasks(listed[fits]), sums, self._tuning)
            if not fits.all():
                self._longest_half = max(self._longest_half, int(listed["size"].max()))
                again = [self._lister.sliced(piece, self._most_half) for piece in listed[~fits]]
                self._count_pieces(np.concatenate(again), sums)

    def _tasks(self, listed: Array) -> Array:
        tasks, diagonals = np.zeros(len(listed), TASK), (1 << max(0, self._n - 1)) - 1
        tasks["keys"], tasks["size"] = listed["keys"], listed["size"]
        tasks["unit"], tasks["live"] = listed["unit"][:, 0], diagonals << 32 | diagonals
        return tasks
