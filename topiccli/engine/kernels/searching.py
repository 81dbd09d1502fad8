"""The largest dot products of some rows with many others.

A product is always added up in the same order, so unlike one from BLAS it depends on its two rows alone.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.kernels.compiling import Floats, inner, lane_zeros, prange, threaded, threads
from topiccli.engine.kernels.lanes import WIDTH, count_at_most, fill, load, store

Indices = NDArray[np.int32]

MATCHES_AT_ONCE = 2**15
CACHED_VALUES = 2**15  # of the searched rows, which stay in the second-level cache while every asked row passes
_GROUP = 4  # asked rows that share each load of the searched ones


class Matches(NamedTuple):
    """For each asked row, best first; of equals, the earliest. Where too few are found, the scores end in -inf."""

    places: Indices
    scores: Floats


class _Work(NamedTuple):
    asked: Floats  # padded with zeros to whole groups
    tiles: Floats  # tile t has a row for each dimension, and in its lanes the searched rows from WIDTH × t
    is_present: NDArray[np.bool_]  # for each lane of each tile
    offsets: Indices  # with `excluded`, the searched rows that each asked row must not get, in order
    excluded: Indices
    places: Indices  # with `scores`, each asked row's matches as a heap that has the worst first
    scores: Floats


class Search:
    """Rows that are all zeros match nothing."""

    def __init__(self, among: Floats, top: int | None, jobs: int) -> None:
        count, dimensions = among.shape
        self._top = min(top or count, count)
        self._jobs = jobs
        padded = np.pad(among, ((0, -count % WIDTH), (0, 0)))
        self._is_present = np.asarray(padded.any(axis=1))
        self._tiles = lane_zeros(padded.size // WIDTH, WIDTH)
        self._tiles[:] = padded.reshape(-1, WIDTH, dimensions).transpose(0, 2, 1).reshape(-1, WIDTH)
        self.rows_at_once = max(MATCHES_AT_ONCE // self._top, 1)

    def __call__(self, asked: Floats, excluded: Any) -> Matches:
        """`excluded` is a CSR matrix with an entry for each pair that must not match."""
        count, dimensions = asked.shape
        padded = np.pad(asked, ((0, -count % _GROUP), (0, 0)))
        is_blank = ~padded.any(axis=1)
        places = np.zeros((len(padded), self._top), np.int32)
        scores = np.full(places.shape, -np.inf, np.float32)
        scores[is_blank] = np.inf  # nothing can beat it
        excluded = excluded.sorted_indices()
        work = _Work(
            asked=np.ascontiguousarray(padded),
            tiles=self._tiles,
            is_present=self._is_present,
            offsets=excluded.indptr.astype(np.int32),
            excluded=excluded.indices.astype(np.int32),
            places=places,
            scores=scores,
        )
        cuts = _GROUP * np.linspace(0, len(padded) // _GROUP, self._jobs + 1).astype(np.int64)
        with threads(self._jobs):
            _search(cuts, max(CACHED_VALUES // (WIDTH * dimensions), 1), work, lane_zeros(self._jobs, WIDTH))
        scores[is_blank] = -np.inf
        order = np.lexsort((places[:count], -scores[:count]))
        return Matches(np.take_along_axis(places[:count], order, 1), np.take_along_axis(scores[:count], order, 1))


@threaded
def _search(cuts: NDArray[np.int64], cached_tiles: int, work: _Work, scratch: Floats) -> None:
    for run in prange(len(cuts) - 1):
        _search_rows(cuts[run], cuts[run + 1], cached_tiles, work, scratch[run : run + 1])


@inner
def _search_rows(first_row: int, end_row: int, cached_tiles: int, work: _Work, scratch: Floats) -> None:
    asked = work.asked
    dimensions = asked.shape[1]
    tiles = len(work.tiles) // dimensions
    for first_tile in range(0, tiles, cached_tiles):
        for row in range(first_row, end_row, _GROUP):
            for tile in range(first_tile, min(first_tile + cached_tiles, tiles)):
                first = second = third = fourth = fill(0)
                for k in range(dimensions):
                    lanes = load(work.tiles, tile * dimensions + k, 0)
                    first += lanes * asked[row, k]
                    second += lanes * asked[row + 1, k]
                    third += lanes * asked[row + 2, k]
                    fourth += lanes * asked[row + 3, k]
                for member, products in enumerate((first, second, third, fourth)):
                    if count_at_most(products, work.scores[row + member, 0]) < WIDTH:
                        store(scratch, 0, 0, products)
                        _offer(row + member, tile, work, scratch)


@inner
def _offer(row: int, tile: int, work: _Work, products: Floats) -> None:
    for lane in range(WIDTH):
        place = tile * WIDTH + lane
        if products[0, lane] > work.scores[row, 0] and work.is_present[place] and not _is_excluded(row, place, work):
            _replace_worst(work.places[row], work.scores[row], place, products[0, lane])


@inner
def _is_excluded(row: int, place: int, work: _Work) -> bool:
    low = np.int64(work.offsets[row])
    high = np.int64(work.offsets[row + 1])
    while low < high:
        middle = (low + high) // 2
        if work.excluded[middle] == place:
            return True
        if work.excluded[middle] < place:
            low = middle + 1
        else:
            high = middle
    return False


@inner
def _replace_worst(places: Indices, scores: Floats, place: int, score: np.float32) -> None:
    """`place` is later than any in the heap, so it is worse than its equals."""
    node = 0
    while 2 * node + 1 < len(scores):
        child = 2 * node + 1
        other = child + 1
        if other < len(scores) and (scores[other], -places[other]) < (scores[child], -places[child]):
            child = other
        if scores[child] >= score:
            break
        places[node] = places[child]
        scores[node] = scores[child]
        node = child
    places[node] = place
    scores[node] = score
