"""Counts of things known only by their hash, so that a model can carry them without the text."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

CARRIED = 500_000  # entries that a model keeps for later updates


@dataclass(frozen=True)
class Tally:
    rows: NDArray[np.uint64] = field(default_factory=lambda: np.zeros((0, 3), np.uint64))  # hash, count, documents

    @classmethod
    def of(cls, hashes: NDArray[np.uint64], documents: NDArray[np.int64]) -> "Tally":
        """From occurrences in document order."""
        order = np.argsort(hashes, kind="stable")
        hashes, documents = hashes[order], documents[order]
        rows = np.ones((len(hashes), 3), np.uint64)
        rows[:, 0] = hashes
        rows[1:, 2] = (hashes[1:] != hashes[:-1]) | (documents[1:] != documents[:-1])
        return cls._summed(rows)

    @classmethod
    def from_columns(cls, hashes: NDArray[np.uint64], counts: ArrayLike) -> "Tally":
        rows = np.zeros((len(hashes), 3), np.uint64)
        rows[:, 0], rows[:, 1] = hashes, counts
        return cls.total(cls(rows))

    @classmethod
    def load(cls, rows: NDArray[np.uint64]) -> "Tally":
        if rows.dtype != np.uint64 or rows.shape[1:] != (3,):
            raise ValueError("a table of hashes has the wrong shape")
        return cls(rows)

    @classmethod
    def total(cls, *tallies: "Tally") -> "Tally":
        rows = np.concatenate([tally.rows for tally in tallies])
        return cls._summed(rows[np.argsort(rows[:, 0], kind="stable")])

    @classmethod
    def _summed(cls, rows: NDArray[np.uint64]) -> "Tally":
        if not len(rows):
            return cls()
        starts = np.flatnonzero(np.append(True, rows[1:, 0] != rows[:-1, 0]))
        return cls(np.column_stack([rows[starts, 0], np.add.reduceat(rows[:, 1:], starts)]))

    def look_up(self, hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """The count and documents of each hash; zeros where it is absent."""
        if not len(self.rows):
            return np.zeros((len(hashes), 2), np.uint64)
        found = self.rows[np.searchsorted(self.rows[:, 0], hashes).clip(max=len(self.rows) - 1)]
        return np.where(found[:, :1] == hashes[:, None], found[:, 1:], np.uint64(0))

    def has(self, hashes: NDArray[np.uint64]) -> NDArray[np.bool_]:
        return self.look_up(hashes)[:, 0] > 0

    def carried(self, min_count: int) -> "Tally":
        """The most frequent entries."""
        rows = self.rows[self.rows[:, 1] >= min_count]
        return Tally(rows[np.sort(np.argsort(rows[:, 1], kind="stable")[-CARRIED:])])


class RunningTally:
    """Adds many tallies in time that grows with their total size, not with its square."""

    def __init__(self, start: Tally) -> None:
        self._parts = [start]

    def add(self, tally: Tally) -> None:
        self._parts.append(tally)
        if sum(len(part.rows) for part in self._parts) > 2 * len(self._parts[0].rows) + 1_000_000:
            self._parts = [self.total()]

    def total(self) -> Tally:
        return Tally.total(*self._parts)
