"""Running one step over every shard: in memory, from disk, or (through cluster.py) on other machines.

A shard is a dictionary of arrays. Those whose names begin with STATE change in place, and are in checkpoints.
"""

import shutil
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Generic, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Batch
from topiccli.engine.kernels.compiling import lane_copy, threads
from topiccli.engine.kernels.counting import add_exactly
from topiccli.engine.loading import Loader
from topiccli.engine.snapshots import Snapshot, checkpoint_damage_reported
from topiccli.messages import msg
from topiccli.runtime.arrays import Arrays, require

STATE = "state"
CACHE = "cache"  # an array that a step can make again, kept only while the shard stays in memory
NUMBER = "number"  # of the shard, as an array of one value

Detail = TypeVar("Detail")
WordSums = list[NDArray[np.float32]]
Prepare = Callable[[Batch, int], Arrays]  # a shard's batch and its number
Step = Callable[[Arrays], tuple[WordSums, Detail]]


@dataclass(frozen=True)
class Result(Generic[Detail]):
    word_sums: list[NDArray[Any]]  # each V × padded K, added over the shards
    details: list[Detail]  # something small from each shard, in the shards' order

    def total(self) -> Detail:
        """The details added in order; named tuples, field by field."""
        details: list[Any] = self.details
        if isinstance(details[0], tuple):
            record: Callable[..., Any] = type(details[0])
            return cast(Detail, record(*map(sum, zip(*details, strict=True))))
        return cast(Detail, sum(details))


class Shards(Protocol):
    def prepare(self, prepare: Prepare, snapshot: Snapshot | None = None) -> None: ...

    def run(self, step: Step[Detail]) -> Result[Detail]: ...

    def save(self, snapshot: Snapshot) -> None: ...

    def first_alone(self) -> "Shards":
        """The first shard, in this process: a fair sample of the corpus."""


class Host:
    """Holds some shards. The only shard of a fit stays in memory. Several need `scratch`, and are mapped in turn."""

    def __init__(self, loaders: Sequence[Loader], jobs: int, scratch: Path | None = None) -> None:
        self.jobs = jobs
        self._loaders = loaders
        self._resident: Arrays = {}
        self._folder = Path(mkdtemp(dir=scratch)) if scratch else None
        if self._folder:
            weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def prepare(self, prepare: Prepare, snapshot: Snapshot | None = None) -> None:
        for loader in self._loaders:
            self._resident = {}
            with threads(self.jobs):
                shard = prepare(loader.load(), loader.number) | {NUMBER: np.array([loader.number])}
            if snapshot:
                _restore(shard, snapshot, loader.number)
            if self._folder:
                for name, array in shard.items():
                    np.save(self._folder / f"{loader.number}.{name}.npy", array)
            else:
                self._resident = shard

    def run(self, step: Step[Detail]) -> Result[Detail]:
        totals: list[NDArray[np.float64]] = []
        details = []
        with threads(self.jobs):
            for loader in self._loaders:
                sums, detail = step(self._open(loader.number))
                if not self._folder:
                    return Result(sums, [detail])
                totals = totals or [np.zeros(each.shape) for each in sums]
                for total in totals:
                    add_exactly(sums.pop(0), total)
                details.append(detail)
        return Result(totals, details)

    def save(self, snapshot: Snapshot) -> None:
        for loader in self._loaders:
            snapshot.write_shard(loader.number, _state_of(self._open(loader.number)))

    def first_alone(self) -> "Host":
        return Host(self._loaders[:1], self.jobs)

    def _open(self, number: int) -> Arrays:
        if not self._folder:
            return self._resident
        files = self._folder.glob(f"{number}.*.npy")
        return {file.stem.partition(".")[2]: np.asarray(np.load(file, mmap_mode="r+")) for file in files}


def as_lanes(sums: NDArray[Any]) -> NDArray[np.float32]:
    """Word sums in the layout that kernels take, copied only if they are not so already."""
    is_ready = sums.dtype == np.float32 and sums.flags.writeable and sums.flags.aligned
    return sums if is_ready else lane_copy(sums)


def _state_of(shard: Arrays) -> Arrays:
    return {name: array for name, array in shard.items() if name.startswith(STATE)}


def _restore(shard: Arrays, snapshot: Snapshot, number: int) -> None:
    with checkpoint_damage_reported(snapshot.folder):
        saved = snapshot.read_shard(number)
        for name, array in _state_of(shard).items():
            require(saved[name].shape == array.shape, msg("a shard has the wrong shape"))
            np.copyto(array, saved[name], casting="no")
