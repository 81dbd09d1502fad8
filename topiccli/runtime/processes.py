"""An ordered, lazy map over worker processes or threads."""

import atexit
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from itertools import chain, islice
from typing import TypeVar

from topiccli.errors import InputError
from topiccli.machine import free_memory
from topiccli.messages import msg

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_PROCESSES = 61  # Windows allows no more
PROCESS_BYTES = 2**27  # about what one holds while it finds words


class Workers:
    """Runs tasks on an executor that is started only when there are several tasks to share."""

    def __init__(self, jobs: int = 1) -> None:
        self.jobs = jobs
        self.executor: Executor | None = None

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in the order of the tasks, with only a few tasks in memory at once."""
        tasks = iter(tasks)
        first = list(islice(tasks, 2))
        if self.executor is None:
            if self.jobs == 1 or len(first) < 2:
                yield from map(function, chain(first, tasks))
                return
            self.executor = _process_pool(self.jobs)
        submit = self.executor.submit
        try:
            yield from in_order(lambda task: submit(function, task), chain(first, tasks), 3 * self.jobs)
        except BrokenExecutor:
            raise InputError(
                msg("A worker process was killed, perhaps for lack of memory. Run it again with fewer {option.jobs}.")
            ) from None

    def close(self) -> None:
        if self.executor:
            self.executor.shutdown(cancel_futures=True)
            self.executor = None


def in_order(submit: Callable[[Task], "Future[Result]"], tasks: Iterable[Task], ahead: int) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    for task in tasks:
        running.append(submit(task))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def threaded_map(function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int) -> Iterator[Result]:
    """For work that lets go of the GIL. The threads report to whoever the caller does."""
    context = copy_context()
    with ThreadPoolExecutor(jobs) as pool:
        yield from pool.map(lambda task: context.copy().run(function, task), tasks)


def twice(items: Iterable[Task]) -> tuple[Iterator[Task], Iterator[Task]]:
    """A follower and a leader. itertools.tee would keep up to 57 items that both have passed, and these are chunks."""
    waiting: deque[Task] = deque()

    def lead() -> Iterator[Task]:
        for item in items:
            waiting.append(item)
            yield item

    def follow() -> Iterator[Task]:
        while waiting:
            yield waiting.popleft()

    return follow(), lead()


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    workers = Workers(jobs)
    try:
        yield workers
    finally:
        workers.close()


def collect_rarely() -> None:
    """Importing numba and reading documents make many objects and few cycles."""
    gc.set_threshold(500_000)


def _process_pool(jobs: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor

    from topiccli.runtime.spawning import WorkerContext

    affordable = max(1, free_memory() // PROCESS_BYTES)
    return ProcessPoolExecutor(min(jobs, affordable, MOST_PROCESSES), WorkerContext(), _follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()
    atexit.register(os._exit, 0)  # freeing its caches one by one would keep the parent waiting
    threading.Thread(target=wait, daemon=True).start()
