"""What the fitting loop asks of a way to fit."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.shards import Prepare, Shards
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
