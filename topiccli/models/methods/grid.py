"""The layout that lets threads sample one shard with the same result at any thread count."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topiccli.engine.kernels.compiling import even_cuts
from topiccli.runtime.arrays import Arrays

MAX_GROUPS = 64
RUNS_IN_GROUP = 8
CELL_TOKENS = 512  # at least, on average


def lay_out(counts: "csr_array[np.float32]", random: np.random.Generator) -> Arrays:
    """One entry a token, sorted by cell, and shuffled within it so that neighbours seldom share a count."""
    counts = counts[random.permutation(counts.shape[0])]  # a group of documents on one subject would mix worse
    repeats = counts.data.astype(np.int64)
    starts = np.append(0, np.cumsum(repeats))[counts.indptr]
    documents = np.repeat(np.arange(counts.shape[0], dtype=np.uint32), np.diff(starts))
    words = np.repeat(counts.indices.astype(np.uint32), repeats)
    groups = min(MAX_GROUPS, 2 ** (max(1, len(words) // CELL_TOKENS).bit_length() - 1 >> 1))

    column = _word_groups(np.bincount(counts.indices, repeats, counts.shape[1]), groups)
    sizes = [[0]]
    for start, stop in pairwise(starts[even_cuts(starts, groups)]):
        order = start + random.permutation(stop - start)
        columns = column[words[order]]
        order = order[np.argsort(columns, kind="stable")]
        documents[start:stop], words[start:stop] = documents[order], words[order]
        sizes.append(np.bincount(columns, minlength=groups).tolist())
    return {
        "documents": documents,
        "words": words,
        "cells": np.cumsum(np.concatenate(sizes)),
        "lengths": np.diff(starts),
    }


def _word_groups(frequency: NDArray[Any], groups: int) -> NDArray[np.uint8]:
    """Runs of words, so that threads do not write to neighbouring rows, dealt back and forth to weigh the same."""
    offsets = np.append(0, np.cumsum(frequency))
    cuts = even_cuts(offsets, RUNS_IN_GROUP * groups)
    turn = np.argsort(np.argsort(-np.diff(offsets[cuts]), kind="stable")) % (2 * groups)
    return np.repeat(np.minimum(turn, 2 * groups - 1 - turn).astype(np.uint8), np.diff(cuts))


@cache
def schedule(groups: int, threads: int) -> NDArray[np.int64]:
    """Cells by round, thread and step.

    A square is done as its two diagonal quarters and then the other two, recursively. So each row and column
    meets its cells in the same order however the square is shared out, and nearby steps share cached counts.
    """
    is_power_of_two = threads & (threads - 1) == 0
    side = min(groups, threads) if is_power_of_two else groups
    rows = columns = np.zeros(1, np.int64)
    while len(rows) < (groups // side) ** 2:
        half = int(rows.max()) + 1
        rows = np.concatenate([rows, rows + half, rows, rows + half])
        columns = np.concatenate([columns, columns + half, columns + half, columns])
    rounds, tiles = np.arange(side)[:, None, None], np.arange(side)[None, :, None]
    size = groups // side
    return np.asarray((tiles * size + rows) * groups + (tiles ^ rounds) * size + columns, np.int64)
