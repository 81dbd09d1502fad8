"""The shard that PLSA, NMF and variational LDA share: counts by document and by word, and each document's sums."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.models.data import Counts, split_tokens, with_values
from topiccli.models.kernels.compiling import Floats, lane_copy, lane_zeros
from topiccli.models.kernels.mixture import FLOOR, expected_counts
from topiccli.models.method import Problem, share_moments
from topiccli.models.shards import STATE, Shards
from topiccli.runtime.arrays import Arrays


def prepare(problem: Problem, held_share: float, counts: Counts, number: int) -> Arrays:
    """Layouts are `all`, and with held-out tokens also `rest` and `held`; a `_t` marks a transpose."""
    offsets, columns = counts.indptr.astype(np.int32), counts.indices.astype(np.int32)
    turned = type(counts)((np.arange(counts.nnz, dtype=np.int32), columns, offsets), shape=counts.shape).tocsc()
    shard: Arrays = {"offsets": offsets, "columns": columns, "offsets_t": turned.indptr, "columns_t": turned.indices}
    shard |= {"all": counts.data, "all_t": counts.data[turned.data]}
    if held_share:
        # The same tokens in every restart, so that their scores can be compared.
        held = split_tokens(counts, held_share, np.random.default_rng([problem.seed, number]))
        rest = counts.data - held
        scored = with_values(counts, held).copy()
        scored.eliminate_zeros()
        shard |= {"rest": rest, "rest_t": rest[turned.data], "held": scored.data}
        shard |= {"offsets_held": scored.indptr.astype(np.int32), "columns_held": scored.indices.astype(np.int32)}
    shard[STATE] = lane_zeros(counts.shape[0], problem.topics)
    shard[STATE] += FLOOR
    shard[STATE][:, : problem.topics] = counts.sum(axis=1)[:, None] / problem.topics
    return shard


def first_word_sums(problem: Problem, term_counts: NDArray[Any]) -> Floats:
    """Each term's count spread over the topics at random, unless an earlier model says where it belongs."""
    if problem.continues:
        spread = np.full((problem.terms, problem.topics), 0.1 / problem.topics, np.float32)
    else:
        spread = problem.random(0).standard_exponential((problem.terms, problem.topics), np.float32) / problem.topics
    sums = lane_copy(spread * term_counts[:, None])
    sums += FLOOR
    return sums


def shard_totals(shard: Arrays) -> tuple[None, tuple[NDArray[np.float64], NDArray[np.float64]]]:
    """Each term's count, and the numbers of documents and tokens and Σ n_d log n_d."""
    terms = np.bincount(shard["columns"], shard["all"], len(shard["offsets_t"]) - 1)
    lengths = np.add.reduceat(shard["all"], shard["offsets"][:-1], dtype=np.float64) if len(shard["all"]) else terms[:0]
    return None, (terms, np.array([len(lengths), lengths.sum(), (lengths * np.log(lengths)).sum()]))


def update_documents(shard: Arrays, counts: str, documents: Floats, words: Floats) -> Floats:
    """Replace the shard's state by the documents' expected counts. Returns each entry's dot product."""
    return expected_counts(shard["offsets"], shard["columns"], shard[counts], documents, words, shard[STATE])


def word_sums(shard: Arrays, counts: str, documents: Floats, words: Floats) -> Floats:
    sums = lane_zeros(*words.shape)
    expected_counts(shard["offsets_t"], shard["columns_t"], shard[f"{counts}_t"], words, documents, sums)
    return sums


def moments(shards: Shards, topics: int) -> NDArray[np.float64]:
    return np.asarray(sum(shards.run(partial(_shard_moments, topics)).details))


def _shard_moments(topics: int, shard: Arrays) -> tuple[None, NDArray[np.float64]]:
    return share_moments(shard[STATE], topics)


def sum_of_logs(counts: Floats, values: Floats) -> float:
    return float(np.sum(np.multiply(np.log(values, out=values), counts, out=values), dtype=np.float64))
