"""The layout that lets threads sample one shard with the same result at any thread count."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topiccli.models.kernels.compiling import even_cuts
from topiccli.runtime.arrays import Arrays

MAX_GROUPS = 64
CELL_TOKENS = 512  # at least, on average


def lay_out(counts: "csr_array[np.float32]", random: np.random.Generator) -> Arrays:
    """One entry a token, sorted by cell, and shuffled within it so that neighbours seldom share a count."""
    repeats = counts.data.astype(np.int64)
    documents = np.repeat(np.repeat(np.arange(counts.shape[0], dtype=np.uint32), np.diff(counts.indptr)), repeats)
    words = np.repeat(counts.indices.astype(np.uint32), repeats)
    groups = min(MAX_GROUPS, 2 ** (max(1, len(words) // CELL_TOKENS).bit_length() - 1 >> 1))

    starts = np.append(0, np.cumsum(repeats))[counts.indptr]
    row = np.repeat(np.arange(groups, dtype=np.uint16), np.diff(even_cuts(starts, groups)))
    # Dealt back and forth by frequency, so that the groups of words weigh the same.
    turn = np.argsort(np.argsort(-np.bincount(counts.indices, repeats, counts.shape[1]), kind="stable")) % (2 * groups)
    column = np.minimum(turn, 2 * groups - 1 - turn).astype(np.uint16)
    cell = row[documents] * np.uint16(groups) + column[words]

    keys = cell.astype(np.uint64) << np.uint64(52)  # the cell, 20 random bits, and the token's place
    keys |= random.integers(2**20, size=len(words), dtype=np.uint64) << np.uint64(32)
    keys |= np.arange(len(words), dtype=np.uint64)
    keys.sort()
    order = keys.astype(np.uint32)
    cells = np.append(0, np.cumsum(np.bincount(cell, minlength=groups**2)))
    return {"documents": documents[order], "words": words[order], "cells": cells}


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
    return (tiles * size + rows) * groups + (tiles ^ rounds) * size + columns
