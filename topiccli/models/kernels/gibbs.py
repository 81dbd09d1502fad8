"""The collapsed Gibbs sampler.

Tokens lie in a grid of cells, by group of documents and group of words. Cells in different rows and
columns touch different counts, so threads sample them at once with no locks and no copies of the counts.
"""

import numpy as np
from numpy.typing import NDArray

from topiccli.models.kernels.compiling import Floats, inner, prange, threaded
from topiccli.models.kernels.lanes import WIDTH, count_at_most, fill, load, offsets_to, store

Indices = NDArray[np.uint32]
Topics = NDArray[np.uint16]

INVERSE = 0  # the row of a thread's scratch that holds 1 / (n_k + Vη)
CUMULATIVE = 1


@inner
def uniform(counter: np.uint64) -> np.float32:
    """SplitMix64: a token's random number depends on its counter alone, not on who draws it."""
    x = counter * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.float32(np.int32(x >> np.uint64(40))) * np.float32(2.0**-24)


@inner
def sample_cell(
    start: int, stop: int, part: int, documents: Indices, words: Indices, z: Topics,
    n_dk: Floats, n_wk: Floats, gained: Floats, group: int, priors: Floats, eta: np.float32,
    topic_at: Topics, scratch: Floats, counter: np.uint64, leaving: np.float32,
) -> None:  # fmt: skip
    """Take `part` tokens out of the counts, draw each from (n_dk + α_k)(n_wk + η) / (n_k + Vη), and put them back.

    The draws of a part do not wait for one another, which keeps the processor's pipeline full.
    priors holds α and n_k + Vη; gained[group] is what this group of words has since added to n_k.
    """
    width, one = n_wk.shape[1], np.float32(1)
    for first in range(start, stop, part):
        tokens = range(np.uint64(first), np.uint64(min(first + part, stop)))
        for i in tokens:
            k = z[i]
            n_dk[documents[i], k] -= leaving
            n_wk[words[i], k] -= leaving
            gained[group, k] -= leaving
        for j in range(0, width, WIDTH):
            store(scratch, INVERSE, j, one / (load(priors, 1, j) + load(gained, group, j)))
        for i in tokens:
            d, w, weights = documents[i], words[i], fill(0)
            for j in range(0, width, WIDTH):
                weights += (
                    (load(n_dk, d, j) + load(priors, 0, j)) * load(scratch, INVERSE, j) * (load(n_wk, w, j) + eta)
                )
                store(scratch, CUMULATIVE, j, weights)
            point, passed = offsets_to(weights, uniform(counter + i)), np.uint64(0)
            for j in range(0, width, WIDTH):
                passed += count_at_most(load(scratch, CUMULATIVE, j), point)
            z[i] = topic_at[passed]
        for i in tokens:
            k = z[i]
            n_dk[documents[i], k] += one
            n_wk[words[i], k] += one
            gained[group, k] += one


@threaded
def sample_round(
    tiles: NDArray[np.int64], cells: NDArray[np.int64], part: int, documents: Indices, words: Indices, z: Topics,
    n_dk: Floats, n_wk: Floats, gained: Floats, priors: Floats, eta: np.float32,
    topic_at: Topics, scratch: Floats, counter: np.uint64, leaving: np.float32,
) -> None:  # fmt: skip
    """Each row of tiles lists one thread's cells."""
    for tile in prange(len(tiles)):
        own = scratch[tile]
        for step in range(tiles.shape[1]):
            cell = tiles[tile, step]
            sample_cell(
                cells[cell], cells[cell + 1], part, documents, words, z, n_dk, n_wk, gained, cell % len(gained),
                priors, eta, topic_at, own, counter, leaving,
            )  # fmt: skip


def topics_in_search_order(topics: int, width: int) -> Topics:
    """The search runs down each lane in turn. Rounding can land on padding, which counts as the topic before it."""
    order = np.append(np.arange(width).reshape(-1, WIDTH).T, width)
    return order[np.maximum.accumulate(np.where(order < topics, np.arange(width + 1), 0))].astype(np.uint16)
