"""Held-out perplexity by document completion, from a model's topics alone."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.kernels.compiling import lane_copy, lane_zeros, threads
from topiccli.engine.kernels.mixture import expected_counts
from topiccli.languages.stream import Stream
from topiccli.models.folding import FoldIn
from topiccli.models.methods.plsa import UNSEEN
from topiccli.models.model import Model

STRENGTHS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)  # of the prior on a document's shares, in tokens
STEPS = 30


class Completion:
    """Half of a document's tokens give its shares, and the other half are scored.

    Every model gets the same family of priors, not its own, so that the figure compares topics. The documents
    fall in two groups, and each is scored at the strength that suits the other.
    """

    def __init__(self, model: Model, jobs: int) -> None:
        words = lane_copy((1 - UNSEEN) * model.topic_word.T + UNSEEN / len(model.vocabulary))
        self._folds = [FoldIn(words, strength * model.topic_share, jobs=jobs) for strength in STRENGTHS]
        self._sums = np.zeros((len(STRENGTHS), 2))
        self.tokens = self.documents = 0

    def add(self, stream: Stream) -> None:
        stream = replace(stream, weights=np.ones_like(stream.weights))
        is_scored = scored_half(stream)
        words = self._folds[0].words
        seen, scored = (stream.where(half).counts(len(words)) for half in (~is_scored, is_scored))
        sizes = np.diff(scored.indptr)
        groups = np.repeat((self.documents + np.cumsum(sizes > 0)) % 2, sizes)
        offsets, columns = scored.indptr.astype(np.int32), scored.indices.astype(np.int32)
        for fold_in, sums in zip(self._folds, self._sums, strict=True):
            counts = fold_in(seen, steps=STEPS) + fold_in.alpha
            shares = lane_copy(counts / counts.sum(axis=1, keepdims=True))
            with threads(fold_in.jobs):
                chances = expected_counts(offsets, columns, scored.data, shares, words, lane_zeros(*shares.shape))
            sums += np.bincount(groups, scored.data * np.log(chances), 2)
        self.tokens += int(is_scored.sum())
        self.documents += int(np.count_nonzero(sizes))

    def perplexity(self) -> float | None:
        if not self.tokens:
            return None
        first, second = self._sums.T
        return math.exp(-(first[second.argmax()] + second[first.argmax()]) / self.tokens)


def scored_half(stream: Stream) -> NDArray[np.bool_]:
    """Every second token of each document after a shuffle that depends on its length alone."""
    documents = stream.documents()
    places = np.arange(len(documents)) - stream.offsets[documents]
    keys = (places + (np.diff(stream.offsets)[documents] << 32)).astype(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        keys = (keys ^ (keys >> np.uint64(31))) * np.uint64(multiplier)
    is_scored = np.zeros(len(keys), np.bool_)
    is_scored[np.argsort(documents.astype(np.uint64) << np.uint64(32) | keys >> np.uint64(32), kind="stable")] = (
        places % 2
    )
    return is_scored
