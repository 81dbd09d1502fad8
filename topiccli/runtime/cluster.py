"""A Dask cluster that the user started. Nothing here listens on a port."""

import logging
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from topiccli import __version__
from topiccli.errors import InputError
from topiccli.runtime.processes import Result, Task, Workers, in_order

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
MOST_LOSSES = 10


class WorkerLost(Exception):
    pass


class Cluster(Workers):
    def __init__(self, client: Any, address: str) -> None:
        super().__init__()
        self._client, self._address, self._losses = client, address, 0

    def workers(self) -> list[str]:
        deadline = time.monotonic() + WORKER_SECONDS
        while not (workers := self.living()):
            if time.monotonic() > deadline:
                raise InputError(f"{self._address} has no workers. Start some with: dask worker {self._address}")
            time.sleep(0.2)
        return workers

    def living(self) -> list[str]:
        if self._client.status != "running":
            raise InputError(f"Lost the Dask scheduler at {self._address}. Start it again; a fit can --resume.")
        return sorted(self._client.nthreads())

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Dask itself repeats the tasks of a lost worker. The function, which may hold a model, is sent once."""
        from distributed import KilledWorker

        shared = self._client.submit(_unpacked, _packed(function), pure=False)
        ahead = 3 * len(self.workers())
        try:
            yield from in_order(
                lambda task: self._client.submit(_apply, shared, _packed(task), pure=False), tasks, ahead
            )
        except (CancelledError, KilledWorker):
            raise InputError(
                f"The cluster at {self._address} gave up on a task. See its logs, and try again."
            ) from None

    def actors(self, kind: type, arguments: Mapping[str, tuple[Any, ...]]) -> "Actors":
        """One object on each of these workers."""
        futures = [
            self._client.submit(_Actor, kind, _packed(its), actor=True, workers=[worker])
            for worker, its in arguments.items()
        ]
        return Actors(self, list(arguments), futures)

    def wait(self, futures: list[Any], workers: list[str]) -> list[Any]:
        """Raises WorkerLost if one of the workers goes before the results come."""
        results = []
        for future in futures:
            while True:
                try:
                    results.append(future.result(timeout=1))
                    break
                except TimeoutError:
                    self._check(workers)
                except InputError:
                    raise
                except Exception:
                    time.sleep(2)  # the scheduler hears of a death a little after we do
                    self._check(workers)
                    raise
        return results

    def _check(self, workers: list[str]) -> None:
        if lost := sorted(set(workers) - set(self.living())):
            self._losses += 1
            if self._losses > MOST_LOSSES:
                raise InputError("Workers keep dying. Check their memory limit and logs, then run it with --resume.")
            raise WorkerLost(f"Lost the worker at {lost[0]}.")


class Actors:
    def __init__(self, cluster: Cluster, workers: list[str], futures: list[Any]) -> None:
        self._cluster, self._workers = cluster, workers
        self._futures = futures  # Dask ends an actor when its future is dropped
        self._actors = cluster.wait(futures, workers)

    def call(self, method: str, *arguments: object) -> list[Any]:
        message = _packed(arguments)
        try:
            futures = [actor.call(method, message) for actor in self._actors]
        except (RuntimeError, ValueError) as error:  # Dask already knows that the actor is gone
            raise WorkerLost("Lost a worker.") from error
        return [pickle.loads(result) for result in self._cluster.wait(futures, self._workers)]


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    import asyncio

    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Install topiccli with its extra: pip install '.[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        asyncio.run(asyncio.wait_for(_greet(address), CONNECT_SECONDS))
        client: Any = Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address} ({str(error) or 'no answer'}). "
            "Start one with `dask scheduler`, and give its address as tcp://HOST:PORT."
        ) from None
    try:
        cluster = Cluster(client, address)
        cluster.workers()
        try:
            versions = set(client.run(_version).values())
        except Exception:
            versions = {"none"}
        if versions != {__version__}:
            raise InputError(f"Install topiccli {__version__} on every worker; found {', '.join(sorted(versions))}.")
        yield cluster
    finally:
        with suppress(Exception):
            client.close(timeout=2)


async def _greet(address: str) -> None:
    """Client would wait for ever on a port where something else listens, such as Dask's own dashboard."""
    from distributed.comm import core

    await (await core.connect(address)).close()  # type: ignore[no-untyped-call]


def _version() -> str:
    return __version__


# Dask looks inside arguments for its own keys and tasks, slowly; bytes pass through untouched.
def _packed(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def _unpacked(message: bytes) -> Any:
    return pickle.loads(message)


def _apply(function: Callable[[Any], Any], task: bytes) -> Any:
    return function(_unpacked(task))


class _Actor:
    def __init__(self, kind: type, arguments: bytes) -> None:
        self._held = kind(*_unpacked(arguments))

    def call(self, method: str, arguments: bytes) -> bytes:
        return _packed(getattr(self._held, method)(*_unpacked(arguments)))
