"""The fitting loop: restarts, progress, the log, checkpoints and lost workers."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from topiccli.engine.batches import Piece
from topiccli.engine.checkpoint import Checkpoint
from topiccli.engine.kernels.compiling import lane_copy, use_threads
from topiccli.engine.method import Fitted, LogRow, Method, Problem, stamped
from topiccli.engine.shards import Host, Shards, checked
from topiccli.models.model import Priors
from topiccli.runtime.arrays import require
from topiccli.runtime.cluster import Cluster, WorkerLost
from topiccli.runtime.destinations import is_stream
from topiccli.runtime.files import scratch_folder
from topiccli.runtime.progress import note, task, warn


@dataclass
class Run:
    """How and where a fit runs. None of this changes the model."""

    jobs: int = 1
    output: Path | None = None  # checkpoints and scratch files go beside it
    cluster: Cluster | None = None
    resume: bool = False
    checkpoint_seconds: float | None = None
    is_logged: bool = False
    log: list[LogRow] = field(default_factory=list)
    checkpoint: Checkpoint | None = None


def train(
    make: Callable[[Problem], Method], problem: Problem, pieces: list[Piece], restarts: int, run: Run, identity: str
) -> Fitted:
    use_threads(run.jobs)
    if run.output and not is_stream(run.output):
        folder = run.output.with_name(f"{run.output.name}.checkpoint")
        run.checkpoint = Checkpoint(folder, identity, run.checkpoint_seconds, run.resume)
        if run.resume and not folder.exists():
            note(f"There is no checkpoint at {folder}, so the fit starts from the beginning.")
    elif run.resume:
        note("A fit that is not written to a file keeps no checkpoint, so it starts from the beginning.")
    methods = [make(replace(problem, restart=n, is_logged=run.is_logged)) for n in range(restarts)]
    while True:
        try:
            with _shards(pieces, run) as shards:
                return _Loop(methods, shards, run).best()
        except WorkerLost as lost:
            note(f"{lost} Going on from the last checkpoint.")


@contextmanager
def _shards(pieces: list[Piece], run: Run) -> Iterator[Shards]:
    if run.cluster:
        from topiccli.engine.cluster import ClusterShards

        yield ClusterShards(run.cluster, pieces, run.jobs)
    else:
        with scratch_folder(run.output) as scratch:
            yield Host(pieces, run.jobs, scratch if len(pieces) > 1 else None)


class _Loop:
    def __init__(self, methods: list[Method], shards: Shards, run: Run) -> None:
        self._methods, self._shards, self._run = methods, shards, run
        self._best: Fitted | None = None
        self._started = time.monotonic()

    def best(self) -> Fitted:
        run = self._run
        saved = run.checkpoint.load() if run.checkpoint else None
        run.log.clear()
        with task("Fitting") as advance:
            for restart in range(saved["restart"] if saved else 0, len(self._methods)):
                method = self._methods[restart]
                self._begin(method, saved)
                saved = None
                done, total = method.progress()
                while done < total:
                    row = method.advance(self._shards)
                    done, total = method.progress()
                    advance(restart + done / total, len(self._methods))
                    self._log(method, [stamped(row)])
                    if run.checkpoint and run.checkpoint.is_due():
                        run.checkpoint.save(self._values(restart, method), self._shards)
                fitted = method.result(self._shards)
                del method.state
                if self._best is None or fitted.score > self._best.score:
                    self._best = fitted
        assert self._best
        return self._best

    def _begin(self, method: Method, saved: dict[str, Any] | None) -> None:
        checkpoint = self._run.checkpoint
        if not (saved and checkpoint):
            self._shards.prepare(method.preparation(), None)
            self._log(method, method.start(self._shards))
            return
        self._shards.prepare(method.preparation(), checkpoint.folder)
        with checked(checkpoint.folder):
            state = {name.removeprefix("state."): value for name, value in saved.items() if name.startswith("state.")}
            for name, value in state.items():
                if isinstance(value, np.ndarray) and value.dtype == np.float32 and value.size:
                    require(len(value) == method.problem.terms, "its counts have the wrong shape")
                    state[name] = lane_copy(value)
            method.state = method.state_type(**state)
            self._run.log += saved["log"]
            self._started -= saved["seconds"]
            if "best_counts" in saved:
                eta, beta, score, summary = saved["best"]
                priors = Priors(saved["best_alpha"], eta, beta)
                self._best = Fitted(saved["best_counts"], priors, score, summary)
        note(f"Resumed after iteration {method.progress()[0]:,}.")
        if self._run.is_logged and not self._run.log:
            warn("The interrupted fit kept no log, so this log counts its iterations from the checkpoint.")

    def _log(self, method: Method, rows: list[LogRow]) -> None:
        log, restart = self._run.log, method.problem.restart + 1
        for row in rows if self._run.is_logged else ():
            iteration = 1 + (log[-1]["iteration"] if log and log[-1]["restart"] == restart else 0)
            measures = {name: float(value) for name, value in row.items()}
            measures["seconds"] -= self._started
            log.append({"iteration": iteration, **measures, "restart": restart})

    def _values(self, restart: int, method: Method) -> dict[str, Any]:
        values = {f"state.{name}": value for name, value in vars(method.state).items()}
        values |= {"restart": restart, "log": self._run.log, "seconds": time.monotonic() - self._started}
        if self._best:
            counts, priors, score, summary = self._best
            values |= {"best_counts": counts, "best_alpha": priors.alpha}
            values |= {"best": [priors.eta, priors.beta, score, summary]}
        return values
