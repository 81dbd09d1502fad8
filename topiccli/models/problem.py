"""What a family is given to fit, and the base of every method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.loading import Loader
from topiccli.engine.method import Method
from topiccli.engine.training import Run, train
from topiccli.messages import Message, msg_n
from topiccli.models.topics import Fitted


@dataclass(frozen=True)
class Problem:
    terms: int
    topics: int
    shards: int
    seed: int
    restart: int = 0
    iterations: int | None = None
    base: NDArray[np.float32] | None = None  # V × padded K counts that stay: old evidence, or seed words
    continues: bool = False  # base is a whole earlier model, and the new documents start from it
    is_logged: bool = False  # measure every iteration; this must not change the result

    def random(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.restart, *purpose])

    def without_base(self) -> "Problem":
        """Small enough to send to workers."""
        return replace(self, base=None)


class TopicMethod(Method[Fitted]):
    outcome_type = Fitted

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def summary(self, fitted: Fitted) -> Message:
        return msg_n(
            "Fitted {count:,} topic: {passes:,} iterations.",
            "Fitted {count:,} topics: {passes:,} iterations.",
            count=fitted.counts.shape[1],
            passes=fitted.passes,
        )


@dataclass(frozen=True)
class Training:
    problem: Problem
    loaders: Sequence[Loader]  # one for each shard
    run: Run
    identity: str = ""  # of the data and the options, for a run that keeps checkpoints

    def restarts(
        self, method: Callable[[Problem], TopicMethod], count: int, iterations: int | None
    ) -> list[TopicMethod]:
        """The method for each restart, each with random numbers of its own."""
        problem = replace(self.problem, iterations=iterations, is_logged=self.run.is_logged)
        return [method(replace(problem, restart=restart)) for restart in range(count)]

    def best_of(self, restarts: Sequence[TopicMethod]) -> Fitted:
        return train(restarts, self.loaders, self.run, self.identity)
