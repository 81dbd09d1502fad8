"""Counts of things known only by their hash, so that a model can carry them without the text."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiccli.messages import msg
from topiccli.runtime.arrays import require

CARRIED = 500_000  # entries that a model keeps for later updates

# The columns of a tally's rows.
_HASH = 0
_COUNT = 1
_DOCUMENTS = 2
_COLUMNS = 3


class Counted(NamedTuple):
    """A value for each hash that was asked for."""

    counts: NDArray[np.uint64]
    documents: NDArray[np.uint64]


@dataclass(frozen=True)
class Tally:
    rows: NDArray[np.uint64] = field(default_factory=lambda: np.zeros((0, _COLUMNS), np.uint64))  # sorted by hash

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def of(cls, hashes: NDArray[np.uint64], documents: NDArray[np.int64]) -> "Tally":
        """From the hash and the document of each occurrence."""
        distinct, inverse, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        stride = int(documents.max(initial=0)) + 1
        pairs = np.sort(inverse * stride + documents)
        holders = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // stride)
        return cls(np.column_stack([distinct, counts.astype(np.uint64), holders.astype(np.uint64)]))

    @classmethod
    def from_columns(cls, hashes: NDArray[np.uint64], counts: ArrayLike) -> "Tally":
        rows = np.zeros((len(hashes), _COLUMNS), np.uint64)
        rows[:, _HASH] = hashes
        rows[:, _COUNT] = counts
        return cls.total(cls(rows))

    @classmethod
    def load(cls, rows: NDArray[np.uint64]) -> "Tally":
        require(rows.dtype == np.uint64 and rows.shape[1:] == (_COLUMNS,), msg("a table of hashes has the wrong shape"))
        return cls(rows)

    @classmethod
    def total(cls, *tallies: "Tally") -> "Tally":
        rows = np.concatenate([tally.rows for tally in tallies])
        return cls._summed(rows.take(np.argsort(rows[:, _HASH]), axis=0))

    @classmethod
    def _summed(cls, rows: NDArray[np.uint64]) -> "Tally":
        """From sorted rows, in which a hash may repeat."""
        if not len(rows):
            return cls()
        starts = np.flatnonzero(np.append(True, rows[1:, _HASH] != rows[:-1, _HASH]))
        return cls(np.column_stack([rows[starts, _HASH], np.add.reduceat(rows[:, _COUNT:], starts)]))

    def look_up(self, hashes: NDArray[np.uint64]) -> Counted:
        """Zeros where a hash is absent."""
        if not len(self):
            return Counted(np.zeros_like(hashes), np.zeros_like(hashes))
        found = self.rows.take(np.searchsorted(self.rows[:, _HASH], hashes), axis=0, mode="clip")
        is_there = found[:, _HASH] == hashes
        return Counted(found[:, _COUNT] * is_there, found[:, _DOCUMENTS] * is_there)

    def has(self, hashes: NDArray[np.uint64]) -> NDArray[np.bool_]:
        return self.look_up(hashes).counts > 0

    def carried(self, min_count: int) -> "Tally":
        """The most frequent entries."""
        rows = self.rows[self.rows[:, _COUNT] >= min_count]
        most_frequent = np.argsort(rows[:, _COUNT], kind="stable")[-CARRIED:]
        return Tally(rows[np.sort(most_frequent)])


class RunningTally:
    """Adds many tallies in time that grows with their total size, not with its square."""

    def __init__(self, start: Tally) -> None:
        self._parts = [start]

    def add(self, tally: Tally) -> None:
        self._parts.append(tally)
        if sum(map(len, self._parts)) > 2 * len(self._parts[0]) + 1_000_000:
            self._parts = [self.total()]

    def total(self) -> Tally:
        return Tally.total(*self._parts)
