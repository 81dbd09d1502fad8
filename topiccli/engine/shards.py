"""Running one step over every shard: in memory, from disk, or (through cluster.py) on other machines."""

import shutil
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Counts, Piece
from topiccli.engine.kernels.compiling import lane_copy, threads
from topiccli.engine.kernels.counting import add_exactly
from topiccli.runtime.arrays import Arrays, damage_reported, read_arrays, require

STATE = "state"  # the one array of a shard that changes, and so is in checkpoints
CACHE = "cache"  # an array that a step can make again, kept only while the shard stays in memory


class Result(NamedTuple):
    word_sums: list[NDArray[Any]]  # each V × padded K, added over the shards
    details: list[Any]  # something small from each shard, in the shards' order

    def total(self, field: int | None = None) -> Any:
        """The details, or one field of each, added in order."""
        return sum(detail if field is None else detail[field] for detail in self.details)


WordSums = list[NDArray[np.float32]]
Prepare = Callable[[Counts, int], Arrays]  # a shard's counts and its number
Step = Callable[[Arrays], tuple[WordSums, Any]]


class Shards(Protocol):
    def prepare(self, prepare: Prepare, checkpoint: Path | None) -> None: ...

    def run(self, step: Step) -> Result: ...

    def save(self, checkpoint: Path) -> None: ...

    def first_alone(self) -> "Shards":
        """The first shard, in this process: a fair sample of the corpus."""


class Host:
    """Holds some shards. The only shard of a fit stays in memory. Several need `scratch`, and are mapped in turn."""

    def __init__(self, pieces: Sequence[Piece], jobs: int, scratch: Path | None = None) -> None:
        self._pieces, self.jobs = pieces, jobs
        self._resident: Arrays = {}
        self._folder = Path(mkdtemp(dir=scratch)) if scratch else None
        if self._folder:
            weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def prepare(self, prepare: Prepare, checkpoint: Path | None) -> None:
        for piece in self._pieces:
            self._resident = {}
            with threads(self.jobs):
                shard = prepare(piece.counts(), piece.number) | {"number": np.array([piece.number])}
            if checkpoint:
                with checked(checkpoint):
                    saved = read_arrays(state_path(checkpoint, piece.number))[STATE]
                    require(saved.shape == shard[STATE].shape, "a shard has the wrong shape")
                    require(saved.dtype.kind == "f" or saved.max(initial=0) < shard["topics"], "an unknown topic")
                    np.copyto(shard[STATE], saved, casting="no")
            if self._folder:
                for name, array in shard.items():
                    np.save(self._folder / f"{piece.number}.{name}.npy", array)
            else:
                self._resident = shard

    def run(self, step: Step) -> Result:
        totals: list[NDArray[np.float64]] = []
        details = []
        with threads(self.jobs):
            for piece in self._pieces:
                sums, detail = step(self._open(piece))
                if not self._folder:
                    return Result(sums, [detail])
                totals = totals or [np.zeros(each.shape) for each in sums]
                for total in totals:
                    add_exactly(sums.pop(0), total)
                details.append(detail)
        return Result(totals, details)

    def save(self, checkpoint: Path) -> None:
        for piece in self._pieces:
            np.savez(state_path(checkpoint, piece.number), state=self._open(piece)[STATE])

    def first_alone(self) -> "Host":
        return Host(self._pieces[:1], self.jobs)

    def _open(self, piece: Piece) -> Arrays:
        if not self._folder:
            return self._resident
        files = self._folder.glob(f"{piece.number}.*.npy")
        return {file.suffixes[0][1:]: np.asarray(np.load(file, mmap_mode="r+")) for file in files}


def state_path(checkpoint: Path, shard: int) -> Path:
    return checkpoint / f"{shard}.npz"


def checked(checkpoint: Path) -> AbstractContextManager[None]:
    return damage_reported(checkpoint, "checkpoint", "Delete it and fit again.")


def as_lanes(sums: NDArray[Any]) -> NDArray[np.float32]:
    """Word sums in the layout that kernels take, copied only if they are not so already."""
    is_ready = sums.dtype == np.float32 and sums.flags.writeable and sums.flags.aligned
    return sums if is_ready else lane_copy(sums)
