"""The shard that PLSA, NMF and variational LDA share: counts by document and by word, and each document's sums."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.batches import Batch
from topiccli.engine.kernels.compiling import Floats, lane_empty, lane_zeros
from topiccli.engine.kernels.mixture import FLOOR, expected_counts
from topiccli.engine.shards import STATE, WordSums
from topiccli.runtime.arrays import Arrays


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
