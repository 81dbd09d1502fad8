"""What the fitting loop asks of a way to fit."""

import time
from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from topiccli.engine.shards import Prepare, Shards

LogRow = dict[str, float]


class HasScore(Protocol):
    @property
    def score(self) -> float:
        """Higher is better, among restarts."""


Outcome = TypeVar("Outcome", bound=HasScore)


class Progress(NamedTuple):
    """In passes. The two are equal at the end."""

    done: int
    total: int  # or the best guess at it


class Method(ABC, Generic[Outcome]):
    """A pass at a time, with everything that changes in `state`.

    The state and the outcome go into checkpoints. Each is a dataclass whose fields are arrays, JSON values,
    lists and dictionaries of those, or dataclasses of the same kind.
    """

    state: Any
    state_type: type
    outcome_type: type[Outcome]

    @abstractmethod
    def preparation(self) -> Prepare:
        """How a batch becomes a shard. It is sent to workers, so it carries nothing large."""

    @abstractmethod
    def start(self, shards: Shards) -> list[LogRow]:
        """Set `state`. Returns the stamped rows of any iterations that belong in the log."""

    @abstractmethod
    def advance(self, shards: Shards) -> LogRow:
        """One pass over the shards."""

    @abstractmethod
    def progress(self) -> Progress: ...

    @abstractmethod
    def outcome(self, shards: Shards) -> Outcome: ...


def stamped(row: LogRow) -> LogRow:
    return row | {"seconds": time.monotonic()}
