"""Shards that stay on Dask workers. Only the word-topic sums travel in a pass."""

from pathlib import Path
from typing import Any

from topiccli.models.data import Piece
from topiccli.models.shards import Host, Prepare, Result, Step
from topiccli.runtime.cluster import Cluster


class ClusterShards:
    def __init__(self, cluster: Cluster, pieces: list[Piece]) -> None:
        workers = cluster.workers()[: len(pieces)]
        self._count = len(pieces)
        shares = [(pieces[place :: len(workers)], len(pieces) == 1) for place in range(len(workers))]
        self._hosts = cluster.actors(_WorkerHost, dict(zip(workers, shares, strict=True)))

    def prepare(self, prepare: Prepare, checkpoint: Path | None) -> None:
        self._hosts.call("prepare", prepare, checkpoint and checkpoint.absolute())

    def run(self, step: Step) -> Result:
        total = None
        details: list[Any] = [None] * self._count
        results = self._hosts.call("run", step)
        for place, (sums, some) in enumerate(results):
            total = sums if total is None else total + sums
            details[place :: len(results)] = some
        return Result(total, details)

    def save(self, checkpoint: Path) -> None:
        self._hosts.call("save", checkpoint)


class _WorkerHost(Host):
    def __init__(self, pieces: list[Piece], is_alone: bool) -> None:
        from distributed import get_worker

        worker = get_worker()
        super().__init__(pieces, is_alone, worker.state.nthreads, Path(worker.local_directory))
