"""The shard that PLSA, NMF and variational LDA share: counts by document and by word, and each document's sums."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Batch
from topiccli.engine.kernels.compiling import Floats, lane_empty, lane_zeros
from topiccli.engine.kernels.mixture import FLOOR, expected_counts
from topiccli.engine.shards import NUMBER, STATE, Shards, WordSums
from topiccli.models.problem import Problem
from topiccli.runtime.arrays import Arrays

LEAN = 0.3  # the weight of the documents that a topic starts from
LEAN_TERMS = 100  # about how many terms they have
NOISE = 0.3


class Totals(NamedTuple):
    term_counts: NDArray[np.float64]  # V
    documents: int
    length_logs: float  # Σ_d n_d log n_d


def prepare(topics: int, batch: Batch, number: int) -> Arrays:
    """The state is D × padded K, with the batch's rows in their order. A `_t` marks the transpose."""
    counts = batch.counts
    shard: Arrays = {"documents": batch.documents}
    for suffix, matrix in (("", counts), ("_t", counts.tocsc())):
        shard[f"offsets{suffix}"] = matrix.indptr.astype(np.int32, copy=False)
        shard[f"columns{suffix}"] = matrix.indices.astype(np.int32, copy=False)
        shard[f"counts{suffix}"] = matrix.data
    shard[STATE] = lane_zeros(counts.shape[0], topics)
    shard[STATE] += FLOOR
    shard[STATE][:, :topics] = counts.sum(axis=1)[:, None] / topics
    return shard


def first_word_sums(problem: Problem, shards: Shards, term_counts: NDArray[Any]) -> Floats:
    """Each topic starts as the whole corpus with a lean towards a few documents, unless the base says where it lies."""
    sums = lane_zeros(problem.terms, problem.topics)
    if not problem.continues:
        [leaning] = shards.run(partial(_sampled_documents, problem.without_base())).word_sums
        sums += leaning * np.float32(LEAN * term_counts.sum() / problem.topics)
        if problem.base is not None:
            sums[:, problem.base.any(axis=0)] = 0
    # The noise parts topics that drew copies of one document.
    noise = problem.random(0).standard_exponential((problem.terms, problem.topics), np.float32) * np.float32(NOISE)
    even_counts = (term_counts / problem.topics).astype(np.float32)
    sums[:, : problem.topics] += (noise + np.float32(1 - NOISE)) * even_counts[:, None]
    return sums * np.float32(0.1) if problem.continues else sums


def _sampled_documents(problem: Problem, shard: Arrays) -> tuple[WordSums, None]:
    """Each topic's column gets the term frequencies of a few documents of the first shard."""
    sums = lane_zeros(problem.terms, problem.topics)
    offsets = shard["offsets"]
    documents = len(offsets) - 1
    if shard[NUMBER].item() == 0 and documents:
        each = max(1, min(round(LEAN_TERMS * documents / offsets[-1]), documents // problem.topics))
        drawn = problem.random(2).choice(documents, (problem.topics, each), replace=documents < problem.topics)
        for topic, rows in enumerate(drawn):
            for row in rows:
                entries = slice(offsets[row], offsets[row + 1])
                counts = shard["counts"][entries]
                sums[shard["columns"][entries], topic] += counts / (each * counts.sum())
    return [sums], None


def shard_totals(shard: Arrays) -> tuple[WordSums, Totals]:
    terms = np.bincount(shard["columns"], shard["counts"], len(shard["offsets_t"]) - 1)
    lengths = np.add.reduceat(shard["counts"], shard["offsets"][:-1], dtype=np.float64)
    return [], Totals(terms.astype(np.float64), len(lengths), float((lengths * np.log(lengths)).sum()))


def update_documents(shard: Arrays, documents: Floats, words: Floats) -> Floats:
    """Replace the shard's state by the documents' expected counts. Returns each entry's dot product."""
    return expected_counts(shard["offsets"], shard["columns"], shard["counts"], documents, words, shard[STATE])


def word_sums(shard: Arrays, documents: Floats, words: Floats) -> Floats:
    """The terms' expected counts. They and `words` are V × padded K, and `documents` is D × padded K."""
    sums = lane_empty(*words.shape)
    expected_counts(shard["offsets_t"], shard["columns_t"], shard["counts_t"], words, documents, sums)
    return sums


def sum_of_logs(counts: Floats, values: Floats) -> float:
    return float(np.sum(np.multiply(np.log(values, out=values), counts, out=values), dtype=np.float64))
