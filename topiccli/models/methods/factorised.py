"""The shard that PLSA, NMF and variational LDA share: counts by document and by word, and each document's sums."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Counts
from topiccli.engine.kernels.compiling import Floats, lane_empty, lane_zeros
from topiccli.engine.kernels.mixture import FLOOR, expected_counts
from topiccli.engine.method import Problem
from topiccli.engine.shards import STATE, Shards, WordSums
from topiccli.runtime.arrays import Arrays

LEAN = 0.3  # the weight of the documents that a topic starts from
LEAN_TERMS = 100  # about how many terms they have
NOISE = 0.3


def prepare(topics: int, counts: Counts, number: int) -> Arrays:
    """A `_t` marks the transpose."""
    shard: Arrays = {}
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
        [leaning], _ = shards.run(partial(_sampled_documents, replace(problem, base=None)))
        sums += leaning * np.float32(LEAN * term_counts.sum() / problem.topics)
        if problem.base is not None:
            sums[:, problem.base.any(axis=0)] = 0
    # The noise parts topics that drew copies of one document.
    noise = problem.random(0).standard_exponential((problem.terms, problem.topics), np.float32) * np.float32(NOISE)
    sums[:, : problem.topics] += (noise + np.float32(1 - NOISE)) * (term_counts / problem.topics).astype(np.float32)[
        :, None
    ]
    return sums * np.float32(0.1) if problem.continues else sums


def _sampled_documents(problem: Problem, shard: Arrays) -> tuple[WordSums, None]:
    """Each topic's column gets the term frequencies of a few documents of the first shard."""
    sums, offsets = lane_zeros(problem.terms, problem.topics), shard["offsets"]
    if shard["number"][0] == 0 and (documents := len(offsets) - 1):
        each = max(1, min(round(LEAN_TERMS * documents / offsets[-1]), documents // problem.topics))
        drawn = problem.random(2).choice(documents, (problem.topics, each), replace=documents < problem.topics)
        for topic, rows in enumerate(drawn):
            for entries in (slice(offsets[row], offsets[row + 1]) for row in rows):
                sums[shard["columns"][entries], topic] += shard["counts"][entries] / (
                    each * shard["counts"][entries].sum()
                )
    return [sums], None


def shard_totals(shard: Arrays) -> tuple[WordSums, tuple[NDArray[np.float64], int, float]]:
    """Each term's count, the number of documents, and Σ n_d log n_d."""
    terms = np.bincount(shard["columns"], shard["counts"], len(shard["offsets_t"]) - 1)
    lengths = np.add.reduceat(shard["counts"], shard["offsets"][:-1], dtype=np.float64)
    return [], (terms.astype(np.float64), len(lengths), float((lengths * np.log(lengths)).sum()))


def update_documents(shard: Arrays, documents: Floats, words: Floats) -> Floats:
    """Replace the shard's state by the documents' expected counts. Returns each entry's dot product."""
    return expected_counts(shard["offsets"], shard["columns"], shard["counts"], documents, words, shard[STATE])


def word_sums(shard: Arrays, documents: Floats, words: Floats) -> Floats:
    sums = lane_empty(*words.shape)
    expected_counts(shard["offsets_t"], shard["columns_t"], shard["counts_t"], words, documents, sums)
    return sums


def sum_of_logs(counts: Floats, values: Floats) -> float:
    return float(np.sum(np.multiply(np.log(values, out=values), counts, out=values), dtype=np.float64))
