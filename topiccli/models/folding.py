"""Counts to topic shares, with the topics fixed."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Counts, Piece
from topiccli.engine.kernels.compiling import Floats, even_cuts, lane_copy, lane_zeros, threads
from topiccli.engine.kernels.mixture import fold_in
from topiccli.engine.shards import as_lanes
from topiccli.models.model import Model
from topiccli.models.moments import Moments, moments_of, no_moments
from topiccli.runtime.processes import Workers

STEPS = 100
TOLERANCE = 2e-4  # the share of a document's tokens that still moves in a step
_MEASURED_AT_ONCE = 2**14  # documents


@dataclass(frozen=True)
class FoldIn:
    words: Floats  # V × padded K
    alpha: NDArray[np.float64]
    beta: float = 1.0
    leave_out: bool = False
    jobs: int = 1
    order: NDArray[np.intp] | None = None  # the topic in each column of `words`, where they are rearranged

    @classmethod
    def of(cls, model: Model, jobs: int) -> "FoldIn":
        """Rounding depends on the order of the topics, so they are taken in one that their numbers do not affect."""
        priors = model.priors
        ranked = sorted(range(model.topics), key=lambda k: (-model.topic_mass[k], model.topic_word[k].tobytes()))
        order = np.array(ranked)
        words = model.topic_word[order].T
        if priors.beta < 1:
            words = words**priors.beta * (model.topic_share[order] ** (1 - priors.beta)).astype(np.float32)
        words = lane_copy(np.maximum(words, 1e-20, out=words))
        return cls(words, priors.alpha, priors.beta, bool(priors.alpha.any()), jobs, order)

    def __call__(self, counts: Counts, best: Floats | None = None, steps: int = STEPS) -> Floats:
        """Expected topic counts, D × K. `best` gets each entry's likeliest topic and its probability."""
        topics, offsets = len(self.alpha), counts.indptr.astype(np.int32)
        n_dk, rows = lane_zeros(counts.shape[0], topics), int(np.diff(offsets).max(initial=0)) + 2
        scratch = lane_zeros(self.jobs * rows, topics).reshape(self.jobs, rows, -1)
        order = np.arange(topics) if self.order is None else self.order
        with threads(self.jobs):
            fold_in(
                even_cuts(offsets, self.jobs, row_cost=4), offsets, counts.indices.astype(np.int32), counts.data.copy(),
                as_lanes(self.words), lane_copy(self.alpha[order]), np.float32(self.beta),
                np.float32(self.leave_out), steps, np.float32(TOLERANCE),
                n_dk, scratch, np.zeros((0, 2), np.float32) if best is None else best,
            )  # fmt: skip
        if best is not None:
            best[:, 0] = order[best[:, 0].astype(np.intp)]
        return n_dk.take(np.argsort(order), axis=1)


def measure_shares(model: Model, pieces: list[Piece], jobs: int, cluster: Workers | None = None) -> Moments:
    """The moments of the shares that `assign` would give the documents of a fit."""
    results = (cluster or Workers()).map(partial(_measure_piece, FoldIn.of(model, jobs)), pieces)
    return sum(results, no_moments(model.topics))


def _measure_piece(fold_in: FoldIn, piece: Piece) -> Moments:
    counts = piece.counts()
    moments = no_moments(len(fold_in.alpha))
    for start in range(0, counts.shape[0], _MEASURED_AT_ONCE):
        expected = fold_in(counts[start : start + _MEASURED_AT_ONCE])
        moments += moments_of(document_shares(expected, fold_in.alpha))
    return moments


def document_shares(expected: Floats, alpha: NDArray[np.float64]) -> NDArray[np.float64]:
    shares = expected + alpha
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-30)
    return shares
