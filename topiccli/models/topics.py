"""What a fit finds, and the topics that are made of it."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.messages import msg
from topiccli.runtime.arrays import Arrays, require

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Priors:
    alpha: NDArray[np.float64]  # K; zeros where the model has no prior on a document's shares
    eta: float = 0.0
    beta: float = 1.0  # the inverse temperature

    @property
    def smoothing(self) -> float:
        """η, or so little that it only keeps each probability above zero."""
        return max(self.eta, 1e-12)


@dataclass(frozen=True)
class Fitted:
    counts: NDArray[Any]  # V × K, without the problem's base
    priors: Priors
    score: float = 0.0  # higher is better, among restarts
    passes: int = 0
    arrays: Arrays = field(default_factory=dict)  # those that the family declares
    stability: NDArray[np.float64] | None = None  # K, where chains were run


class Topics(NamedTuple):
    """The parts of a model that have these names."""

    topic_word: NDArray[np.float32]
    topic_share: NDArray[np.float64]
    topic_mass: NDArray[np.float64]
    priors: Priors

    def in_order(self, order: NDArray[np.intp]) -> "Topics":
        priors = replace(self.priors, alpha=self.priors.alpha[order])
        return Topics(self.topic_word[order], self.topic_share[order], self.topic_mass[order], priors)


def smoothed_topics(counts: NDArray[Any], priors: Priors) -> Topics:
    """From V × K counts, P(w | z) ∝ n_wz + η."""
    topic_word = np.array(counts.T, np.float32, order="C")
    mass = topic_word.sum(axis=1, dtype=np.float64)
    topic_word += np.float32(priors.smoothing)
    topic_word /= topic_word.sum(axis=1, dtype=np.float64, keepdims=True).astype(np.float32)
    return Topics(topic_word, _shares(mass), mass, priors)


def unit_axes(axes: NDArray[Any], priors: Priors) -> Topics:
    """From V × K axes. Each one's length is its mass, and its share is of the sum of squares."""
    lengths = np.linalg.norm(axes, axis=0)
    topic_word = np.ascontiguousarray(axes.T / lengths[:, None], np.float32)
    return Topics(topic_word, _shares(lengths**2), lengths, priors)


def require_distributions(topic_word: NDArray[np.float32]) -> None:
    sums = topic_word.sum(axis=1)
    require(topic_word.min() >= 0 and np.allclose(sums, 1, atol=1e-3), msg("a topic does not sum to 1"))


def _shares(mass: NDArray[np.float64]) -> NDArray[np.float64]:
    mass = np.maximum(mass, 1e-12 * mass.sum())
    return np.asarray(mass / mass.sum())
