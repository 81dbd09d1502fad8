"""What the fitting loop asks of a way to fit."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.models.loop.shards import Prepare, Shards, WordSums
from topiccli.models.model import Priors

LogRow = dict[str, float]


@dataclass(frozen=True)
class Problem:
    terms: int
    topics: int
    shards: int
    seed: int
    restart: int = 0
    iterations: int | None = None
    alpha: NDArray[np.float64] | None = None  # each of these three is learned unless given
    eta: float | None = None
    beta: float | None = None
    base: NDArray[np.float32] | None = None  # V × padded K counts that stay: old evidence, or seed words
    continues: bool = False  # base is a whole earlier model, and the new documents start from it
    is_logged: bool = False  # measure every iteration; this must not change the result

    def random(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.restart, *purpose])


class Fitted(NamedTuple):
    counts: NDArray[Any]  # V × K, without the base
    priors: Priors
    score: float  # higher is better, among restarts
    summary: str
    share_moments: NDArray[np.float64]


class Method(ABC):
    """A pass at a time, with everything that changes in `state`, a dataclass of arrays and JSON values."""

    state: Any
    state_type: type

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def preparation(self) -> Prepare:
        """How counts become a shard. It is sent to workers, so it carries nothing large."""

    @abstractmethod
    def start(self, shards: Shards) -> list[LogRow]:
        """Returns the stamped rows of any iterations that belong in the log."""

    @abstractmethod
    def advance(self, shards: Shards) -> LogRow:
        """One pass over the shards."""

    @abstractmethod
    def progress(self) -> tuple[int, int]:
        """Passes done, and the best guess at the total; equal at the end."""

    @abstractmethod
    def result(self, shards: Shards) -> Fitted: ...


def stamped(row: LogRow) -> LogRow:
    return row | {"seconds": time.monotonic()}


def share_moments(n_dk: NDArray[np.float32], topics: int) -> tuple[WordSums, NDArray[np.float64]]:
    """Σ_d x xᵀ, where x is a document's shares and then a 1. Rounded shares add exactly, in any order."""
    moments = np.zeros((topics + 1, topics + 1))
    for start in range(0, len(n_dk), 4096):
        counts = n_dk[start : start + 4096, :topics]
        rows = np.ones((len(counts), topics + 1))
        rows[:, :topics] = np.rint(counts / counts.sum(axis=1, keepdims=True) * 4096) / 4096
        moments += rows.T @ rows
    return [], moments
