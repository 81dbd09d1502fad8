"""Short runs of tempered EM on one matrix, each from a random start."""

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Counts, entry_rows, with_values
from topiccli.engine.kernels.chain import Chain, Sparse, run_chain
from topiccli.engine.kernels.compiling import Floats, lane_copy, lane_empty, lane_zeros, padded_width
from topiccli.engine.kernels.lanes import WIDTH

ITERATIONS = 30
LOWEST_BETA = 0.7  # below it, chains on short texts lose real topics too
MELTED_NOISE = 0.8  # the part of the noise that β melts away; all of it would take weak topics too
LEAN_TERMS = 100  # about how many the documents have that a topic starts from
JITTER = 0.3


def chain_work(counts: Counts, topics: int) -> float:
    """About the time that one chain takes, with its part of the rotations, in nanoseconds on a quick processor."""
    vectors = padded_width(topics) / WIDTH
    of_entry = 1.5 + vectors if vectors <= 4 else 2 * vectors  # a wider row does not stay in registers
    return ITERATIONS * (counts.nnz + 2 * sum(counts.shape)) * of_entry + 8 * topics**3


def chain_bytes(counts: Counts, topics: int) -> int:
    documents, features = counts.shape
    return 4 * (counts.nnz + (5 * documents + 2 * features) * padded_width(topics))


class View:
    """Some documents as counts of terms, or of other features. No row is empty."""

    def __init__(self, counts: Counts, seeds: Floats | None) -> None:
        """`seeds` has the seeded topics' counts of the first features."""
        self.counts = counts
        self.seeds = seeds
        self._by_document = _as_sparse(counts)
        self._by_term = _as_sparse(counts.T.tocsr())
        self.lengths = np.add.reduceat(counts.data, counts.indptr[:-1], dtype=np.float64)
        self._frequency = np.bincount(counts.indices, counts.data, counts.shape[1])
        self._proportions = with_values(counts, counts.data / self.lengths[entry_rows(counts)])
        # EM loses a direction whose singular value is under 1/β - 1.
        self.beta = max(LOWEST_BETA, 1 / (1 + MELTED_NOISE * self.noise()))

    def chain(self, topics: int, random: np.random.Generator) -> Floats:
        """Each document's shares of the topics."""
        n_dk, _ = self._run(np.ones((self.counts.shape[0], topics)), self._first_sums(topics, random), ITERATIONS)
        return np.asarray(n_dk / n_dk.sum(axis=1, keepdims=True))

    def word_sums(self, shares: Floats, iterations: int) -> Floats:
        """V × K, from the documents' shares and then some iterations."""
        _, n_wk = self._run(shares, lane_copy(self.counts.T @ shares), iterations)
        return n_wk

    def noise(self, part: float = 1) -> float:
        """The largest singular value of correspondence analysis, were all the inertia noise (Marchenko and Pastur).

        It is that of a corpus of which these documents are this part.
        """
        counts = self.counts
        inertia = max(0, float((self._proportions.data * counts.data / self._frequency[counts.indices]).sum()) - 1)
        return float(np.sqrt(inertia * part / counts.shape[0]) + np.sqrt(inertia / np.count_nonzero(self._frequency)))

    def _first_sums(self, topics: int, random: np.random.Generator) -> Floats:
        """Each topic is half the whole sample and half a few documents, unless it is seeded."""
        documents, features = self.counts.shape
        sums = lane_zeros(features, topics)
        # Jitter parts topics that drew copies of one document.
        random.standard_exponential(dtype=np.float32, out=sums)
        sums += (1 - JITTER) / JITTER
        sums *= (JITTER * self._frequency / topics).astype(np.float32)[:, None]
        each = max(1, min(round(LEAN_TERMS * documents / self.counts.nnz), documents // topics))
        drawn = self._proportions[random.choice(documents, topics * each, replace=documents < topics)]
        leaning = entry_rows(drawn) // each
        is_free = leaning >= (0 if self.seeds is None else self.seeds.shape[1])
        weights = drawn.data * is_free * np.float32(self.lengths.sum() / topics / each)
        np.add.at(sums, (drawn.indices, leaning), weights)
        return sums

    def _run(self, n_dk: NDArray[np.floating], n_wk: Floats, iterations: int) -> tuple[Floats, Floats]:
        """From D × K and V × padded K, which is used up."""
        topics = n_dk.shape[1]
        base = lane_zeros(0 if self.seeds is None else len(self.seeds), topics)
        if self.seeds is not None:
            base[:, : self.seeds.shape[1]] = self.seeds
        chain = Chain(
            by_document=self._by_document,
            by_term=self._by_term,
            beta=np.float32(self.beta),
            is_topic=lane_copy(np.ones(topics)),
            base=base,
            n_dk=lane_copy(n_dk),
            n_wk=n_wk,
            of_documents=lane_empty(*n_dk.shape),
            of_terms=lane_empty(*n_wk.shape),
            dots=np.empty(self.counts.nnz, np.float32),
        )
        run_chain(chain, iterations)
        return chain.n_dk[:, :topics], chain.n_wk[:, :topics]


def _as_sparse(matrix: Counts) -> Sparse:
    return Sparse(matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False), matrix.data)
