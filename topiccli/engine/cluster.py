"""Shards that stay on Dask workers. Only the word-topic sums travel in a pass."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from topiccli.engine.loading import Loader
from topiccli.engine.shards import Detail, Host, Prepare, Result, Step
from topiccli.engine.snapshots import Snapshot
from topiccli.runtime.cluster import Cluster


class ClusterShards:
    def __init__(self, cluster: Cluster, loaders: Sequence[Loader], jobs: int) -> None:
        self._loaders = loaders
        self._jobs = jobs
        workers = cluster.workers()[: len(loaders)]
        is_alone = len(loaders) == 1
        arguments = {worker: (loaders[place :: len(workers)], is_alone) for place, worker in enumerate(workers)}
        self._hosts = cluster.actors(_WorkerHost, arguments)

    def prepare(self, prepare: Prepare, snapshot: Snapshot | None = None) -> None:
        self._hosts.call("prepare", prepare, snapshot)

    def run(self, step: Step[Detail]) -> Result[Detail]:
        results: list[Result[Detail]] = self._hosts.call("run", step)
        details: list[Any] = [None] * len(self._loaders)
        for place, result in enumerate(results):
            details[place :: len(results)] = result.details
        parts_of_sums = zip(*(result.word_sums for result in results), strict=True)
        return Result([reduce(np.add, parts) for parts in parts_of_sums], details)

    def save(self, snapshot: Snapshot) -> None:
        self._hosts.call("save", snapshot)

    def first_alone(self) -> Host:
        return Host(self._loaders[:1], self._jobs)


class _WorkerHost(Host):
    def __init__(self, loaders: Sequence[Loader], is_alone: bool) -> None:
        from distributed import get_worker

        worker = get_worker()
        super().__init__(loaders, worker.state.nthreads, None if is_alone else Path(worker.local_directory))
