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
from topiccli.models.topics import Topics

STRENGTHS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)  # of the prior on a document's shares, in tokens
STEPS = 30
_LOTS = 2**32  # the numbers that a token may draw in the shuffle


class Completion:
    """Half of a document's tokens give its shares, and the other half are scored.

    Every model gets the same family of priors, not its own, so that the figure compares topics. The documents
    fall in two groups, and each is scored at the strength that suits the other. See Wallach et al. 2009,
    Evaluation methods for topic models.
    """

    def __init__(self, model: Model | Topics, jobs: int) -> None:
        words = lane_copy((1 - UNSEEN) * model.topic_word.T + UNSEEN / model.topic_word.shape[1])
        self._folds = [FoldIn(words, strength * model.topic_share, jobs=jobs) for strength in STRENGTHS]
        self._log_likelihoods = np.zeros((len(STRENGTHS), 2))  # at each strength, of each group
        self._words = words  # V × K
        self.tokens = 0
        self.documents = 0

    def add(self, stream: Stream) -> None:
        stream = replace(stream, weights=np.ones_like(stream.weights))
        is_scored = scored_half(stream)
        seen = stream.where(~is_scored).counts(len(self._words))
        scored = stream.where(is_scored).counts(len(self._words))
        sizes = np.diff(scored.indptr)
        groups = np.repeat((self.documents + np.cumsum(sizes > 0)) % 2, sizes)
        offsets = scored.indptr.astype(np.int32)
        terms = scored.indices.astype(np.int32)
        for fold_in, log_likelihoods in zip(self._folds, self._log_likelihoods, strict=True):
            counts = fold_in(seen, steps=STEPS) + fold_in.alpha
            shares = lane_copy(counts / counts.sum(axis=1, keepdims=True))
            with threads(fold_in.jobs):
                chances = expected_counts(offsets, terms, scored.data, shares, self._words, lane_zeros(*shares.shape))
            log_likelihoods += np.bincount(groups, scored.data * np.log(chances), minlength=2)
        self.tokens += int(is_scored.sum())
        self.documents += int(np.count_nonzero(sizes))

    def perplexity(self) -> float | None:
        if not self.tokens:
            return None
        first, second = self._log_likelihoods.T
        return math.exp(-(first[second.argmax()] + second[first.argmax()]) / self.tokens)


def scored_half(stream: Stream) -> NDArray[np.bool_]:
    """For each token, whether it is an odd one of its document after a shuffle that depends on the length alone."""
    documents = stream.documents()
    places = np.arange(len(documents)) - stream.offsets[documents]
    lengths = np.diff(stream.offsets)[documents]
    lots = _hashed(lengths * _LOTS + places) // _LOTS
    shuffled = np.argsort(documents.astype(np.uint64) * _LOTS + lots, kind="stable")  # by document, then by lot
    is_scored = np.zeros(len(documents), np.bool_)
    is_scored[shuffled] = places % 2 == 1
    return is_scored


def _hashed(numbers: NDArray[np.int64]) -> NDArray[np.uint64]:
    """Two rounds of mixing, with the constants of SplitMix64 (Steele, Lea and Flood 2014)."""
    hashes = numbers.astype(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        hashes = (hashes ^ (hashes >> np.uint64(31))) * np.uint64(multiplier)
    return hashes
