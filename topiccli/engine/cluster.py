"""Shards that stay on Dask workers. Only the word-topic sums travel in a pass."""

from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from topiccli.engine.batches import Piece
from topiccli.engine.shards import Host, Prepare, Result, Step
from topiccli.runtime.cluster import Cluster


class ClusterShards:
    def __init__(self, cluster: Cluster, pieces: list[Piece], jobs: int) -> None:
        workers = cluster.workers()[: len(pieces)]
        self._pieces, self._jobs = pieces, jobs
        shares = [(pieces[place :: len(workers)], len(pieces) == 1) for place in range(len(workers))]
        self._hosts = cluster.actors(_WorkerHost, dict(zip(workers, shares, strict=True)))

    def prepare(self, prepare: Prepare, checkpoint: Path | None) -> None:
        self._hosts.call("prepare", prepare, checkpoint and checkpoint.absolute())

    def run(self, step: Step) -> Result:
        details: list[Any] = [None] * len(self._pieces)
        results = self._hosts.call("run", step)
        for place, (_, some) in enumerate(results):
            details[place :: len(results)] = some
        return Result([reduce(np.add, parts) for parts in zip(*(sums for sums, _ in results), strict=True)], details)

    def save(self, checkpoint: Path) -> None:
        self._hosts.call("save", checkpoint)

    def first_alone(self) -> Host:
        return Host(self._pieces[:1], self._jobs)


class _WorkerHost(Host):
    def __init__(self, pieces: list[Piece], is_alone: bool) -> None:
        from distributed import get_worker

        worker = get_worker()
        super().__init__(pieces, worker.state.nthreads, None if is_alone else Path(worker.local_directory))
