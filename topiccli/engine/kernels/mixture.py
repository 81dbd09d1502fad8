"""The posterior of a count factorises into a document's row times a word's row, so it is never stored.

PLSA, variational LDA, NMF and folding in all rest on that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.kernels.compiling import Floats, even_cuts, inner, prange, thread_count, threaded
from topiccli.engine.kernels.lanes import WIDTH, fill, load, maximum, power, prefetch, store, total

Indices = NDArray[np.int32]

FLOOR = np.float32(1e-9)  # keeps products of counts clear of float32's slow denormal range
_BLOCK = 32  # entries whose rows stay in the first-level cache between the two loops


def expected_counts(
    offsets: Indices, columns: Indices, counts: Floats, own: Floats, other: Floats, out: Floats
) -> Floats:
    """out[r] = Σ_c n_rc own[r] other[c] / (own[r] · other[c]). Returns those dot products, one for each entry.

    n is a sparse R × C matrix, `own` and `out` are R × padded K, and `other` is C × padded K.
    """
    dots = np.empty(len(counts), np.float32)
    _expected_counts(even_cuts(offsets, thread_count(), row_cost=4), offsets, columns, counts, own, other, out, dots)
    return dots


@threaded
def _expected_counts(
    cuts: NDArray[np.int64], offsets: Indices, columns: Indices, counts: Floats,
    own: Floats, other: Floats, out: Floats, dots: Floats,
) -> None:  # fmt: skip
    for run in prange(len(cuts) - 1):
        expect_rows(cuts[run], cuts[run + 1], offsets, columns, counts, own, other, out, dots)


@inner
def expect_rows(
    first_row: int, end_row: int, offsets: Indices, columns: Indices, counts: Floats,
    own: Floats, other: Floats, out: Floats, dots: Floats,
) -> None:  # fmt: skip
    width = own.shape[1]
    last = np.uint64(len(columns) - 1)
    for r in range(first_row, end_row):
        for j in range(0, width, WIDTH):
            store(out, r, j, FLOOR)
        for start in range(offsets[r], offsets[r + 1], _BLOCK):
            entries = range(np.uint64(start), np.uint64(min(start + _BLOCK, offsets[r + 1])))
            for i in entries:
                c = columns[i]
                later = columns[min(i + np.uint64(_BLOCK), last)]
                products = fill(0)
                for j in range(0, width, WIDTH):
                    prefetch(other, later, j)
                    products += load(own, r, j) * load(other, c, j)
                dots[i] = total(products)
            for j in range(0, width, WIDTH):
                weighted = fill(0)
                for i in entries:
                    weighted += load(other, columns[i], j) * (counts[i] / dots[i])
                store(out, r, j, load(out, r, j) + weighted * load(own, r, j))


@threaded
def temper(sums: Floats, beta: np.float32, scale: Floats, out: Floats) -> None:
    """out = sums^β × scale, where scale is one row."""
    for r in prange(len(sums)):
        for j in range(0, sums.shape[1], WIDTH):
            store(out, r, j, power(maximum(load(sums, r, j), FLOOR), beta) * load(scale, 0, j))


class Folding(NamedTuple):
    """Documents, as the three arrays of a sparse D × V matrix, under fixed topics."""

    offsets: Indices
    columns: Indices
    counts: Floats
    words: Floats  # V × padded K
    alpha: Floats  # one row, or one for each document
    beta: np.float32
    leave_out: np.float32  # 1 or 0
    steps: int  # at most
    tolerance: np.float32  # the share of a document's tokens that may still move in a step
    n_dk: Floats  # D × padded K, zeros; it gets the expected counts
    # For each entry, or else empty. They get its likeliest topic and that topic's probability.
    best_topics: Indices
    best_probabilities: Floats


@threaded
def fold_in(cuts: NDArray[np.int64], folding: Folding, scratch: Floats) -> None:
    """`scratch` has a block for each run of cuts, with two rows more than the longest document has entries."""
    for run in prange(len(cuts) - 1):
        own = scratch[run]
        for d in range(cuts[run], cuts[run + 1]):
            _fold_document(d, folding, own)


@inner
def _fold_document(d: int, f: Folding, scratch: Floats) -> None:
    """P(z | d, w) ∝ words[w] ((n_dk + α)^β - leave_out P(z | d, w)), until the counts settle.

    Leaving a token's own share out gives nearly the posterior mean that a long Gibbs run would (CVB0, Asuncion et al.
    2009). Row i of scratch is entry i's P(z | d, w); its last two rows are the document's factor and old counts.
    """
    start = f.offsets[d]
    size = f.offsets[d + 1] - start
    width = f.words.shape[1]
    prior = min(d, len(f.alpha) - 1)
    factor = len(scratch) - 1
    old = len(scratch) - 2
    length = np.float32(0)
    for i in range(size):
        length += f.counts[start + i]
    for step in range(f.steps):
        for j in range(0, width, WIDTH):
            before = store(scratch, old, j, load(f.n_dk, d, j))
            store(scratch, factor, j, power(before + load(f.alpha, prior, j) + (FLOOR if step else 1), f.beta))
            store(f.n_dk, d, j, 0)
        for i in range(size):
            w = f.columns[start + i]
            count = f.counts[start + i]
            own = f.leave_out * min(count, np.float32(1)) if step else np.float32(0)
            weights = fill(0)
            for j in range(0, width, WIDTH):
                others = maximum(load(scratch, factor, j) - load(scratch, i, j) * own, FLOOR)
                weights += store(scratch, i, j, others * load(f.words, w, j))
            scale = np.float32(1) / total(weights)
            for j in range(0, width, WIDTH):
                store(f.n_dk, d, j, load(f.n_dk, d, j) + store(scratch, i, j, load(scratch, i, j) * scale) * count)
        moved = fill(0)
        for j in range(0, width, WIDTH):
            moved += maximum(load(f.n_dk, d, j) - load(scratch, old, j), 0)
        if total(moved) <= f.tolerance * length:
            break
    for i in range(size if len(f.best_topics) else 0):
        for k in range(width):
            if scratch[i, k] > f.best_probabilities[start + i]:
                f.best_topics[start + i] = k
                f.best_probabilities[start + i] = scratch[i, k]
