"""The fitting loop: restarts, progress, the log, checkpoints and lost workers."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic

from topiccli.engine.checkpoint import Checkpoint, Saved
from topiccli.engine.kernels.compiling import use_threads
from topiccli.engine.loading import Loader
from topiccli.engine.method import LogRow, Method, Outcome, stamped
from topiccli.engine.shards import Host, Shards
from topiccli.engine.snapshots import checkpoint_damage_reported, rebuilt
from topiccli.messages import msg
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


Restarts = Sequence[Callable[[], Method[Outcome]]]  # each is made when its turn comes


def train(restarts: Restarts[Outcome], loaders: Sequence[Loader], run: Run, identity: str) -> Outcome:
    """The best outcome of some methods. A checkpoint is resumed only if it has the same `identity`."""
    use_threads(run.jobs)
    run.checkpoint = _checkpoint(run, identity)
    while True:
        try:
            with _shards(loaders, run) as shards:
                return _Loop(restarts, shards, run).best()
        except WorkerLost:
            note(msg("Lost a worker. Going on from the last checkpoint."))


def _checkpoint(run: Run, identity: str) -> Checkpoint | None:
    if not run.output or is_stream(run.output):
        if run.resume:
            note(msg("A fit that is not written to a file keeps no checkpoint, so it starts from the beginning."))
        return None
    folder = run.output.with_name(f"{run.output.name}.checkpoint")
    checkpoint = Checkpoint(folder, identity, run.checkpoint_seconds, run.resume)
    if run.resume and not folder.exists():
        note(msg("There is no checkpoint at {folder}, so the fit starts from the beginning.", folder=folder))
    return checkpoint


@contextmanager
def _shards(loaders: Sequence[Loader], run: Run) -> Iterator[Shards]:
    if run.cluster:
        from topiccli.engine.cluster import ClusterShards

        yield ClusterShards(run.cluster, loaders, run.jobs)
    elif len(loaders) == 1:
        yield Host(loaders, run.jobs)
    else:
        with scratch_folder(run.output) as scratch:
            yield Host(loaders, run.jobs, scratch)


class _Loop(Generic[Outcome]):
    def __init__(self, restarts: Restarts[Outcome], shards: Shards, run: Run) -> None:
        self._restarts = restarts
        self._shards = shards
        self._run = run
        self._restart = 0
        self._best: Outcome | None = None
        self._started = time.monotonic()

    def best(self) -> Outcome:
        checkpoint = self._run.checkpoint
        saved = checkpoint.load() if checkpoint else None
        self._restart = saved.values["restart"] if saved else 0
        self._run.log.clear()
        with task(msg("Fitting")) as advance:
            for make in self._restarts[self._restart :]:
                method = make()
                if saved:
                    self._resume(method, saved)
                    saved = None
                else:
                    self._shards.prepare(method.preparation())
                    self._log(method.start(self._shards))
                progress = method.progress()
                while progress.done < progress.total:
                    row = method.advance(self._shards)
                    progress = method.progress()
                    advance(self._restart + progress.done / progress.total, len(self._restarts))
                    self._log([stamped(row)])
                    if checkpoint and checkpoint.is_due():
                        self._save(method, checkpoint)
                self._finish(method)
        assert self._best is not None
        return self._best

    def _finish(self, method: Method[Outcome]) -> None:
        outcome = method.outcome(self._shards)
        del method.state  # the next restart needs the memory
        if self._best is None or outcome.score > self._best.score:
            self._best = outcome
        self._restart += 1

    def _save(self, method: Method[Outcome], checkpoint: Checkpoint) -> None:
        values = {
            "restart": self._restart,
            "state": method.state,
            "best": self._best,
            "log": self._run.log,
            "seconds": time.monotonic() - self._started,
        }
        checkpoint.save(values, self._shards)

    def _resume(self, method: Method[Outcome], saved: Saved) -> None:
        values = saved.values
        self._shards.prepare(method.preparation(), saved.snapshot)
        with checkpoint_damage_reported(saved.snapshot.folder):
            method.state = rebuilt(method.state_type, values["state"])
            if values["best"] is not None:
                self._best = rebuilt(method.outcome_type, values["best"])
        self._run.log += values["log"]
        self._started -= values["seconds"]
        note(msg("Resumed after iteration {iteration:,}.", iteration=method.progress().done))
        if self._run.is_logged and not self._run.log:
            warn(msg("The interrupted fit kept no log, so this log counts its iterations from the checkpoint."))

    def _log(self, rows: list[LogRow]) -> None:
        if not self._run.is_logged:
            return
        log = self._run.log
        restart = self._restart + 1
        for row in rows:
            iteration = log[-1]["iteration"] + 1 if log and log[-1]["restart"] == restart else 1
            measures = {name: float(value) for name, value in row.items()}
            measures["seconds"] -= self._started
            log.append({"iteration": iteration, **measures, "restart": restart})
