"""Finding good topics quickly, on one shard, for every method to start from.

EM runs with spare topics while β falls from 1, and then the topics that differ least are merged. Without the
spares, a fit often spends two topics on one subject and one on two, and no later step undoes that.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from topiccli.models.kernels.compiling import Floats, lane_copy
from topiccli.models.loop.method import Problem
from topiccli.models.loop.shards import STATE, Shards, WordSums
from topiccli.models.methods.dirichlet import Vector
from topiccli.models.methods.em import Em
from topiccli.runtime.arrays import Arrays
from topiccli.runtime.progress import task

SPARE_SHARE = 0.25
MOST_SPARE = 24
TWINS = 0.92  # topics that overlap more than this are merged first, however large
BETAS = np.linspace(1, 0.68, 45).tolist()


def cooled_topics(problem: Problem, shards: Shards) -> Floats:
    """Word sums, from a fixed schedule of β."""
    em, sample = with_spares(problem), shards.first_alone()
    sample.prepare(em.preparation(), None)
    em.start(sample)
    with task("Warming up") as advance:
        for done, em.state.beta in enumerate(BETAS, 1):
            em.iterate(sample)
            advance(done, len(BETAS))
    return without_spares(em, sample, problem, twins_first=True)


def with_spares(problem: Problem) -> Em:
    topics = problem.topics + min(MOST_SPARE, 2 + int(SPARE_SHARE * problem.topics), problem.topics)
    base = problem.base
    if base is not None:
        base = lane_copy(np.pad(base[:, : problem.topics], ((0, 0), (0, topics - problem.topics))))
    return Em(replace(problem, topics=topics, shards=1, beta=1.0, base=base))


def without_spares(em: Em, sample: Shards, problem: Problem, twins_first: bool) -> Floats:
    """Merging two topics loses nothing if they have the same terms, or else the same documents."""
    topics = em.problem.topics
    sums = em.state.word_sums[:, :topics].T.copy()
    [by_documents] = sample.run(partial(_document_overlaps, topics)).details
    mass = sums.sum(axis=1, dtype=np.float64)
    # Squaring the weight spares the large topics, which measured better on real text.
    weight = (np.outer(mass, mass) / np.add.outer(mass, mass)) ** 2
    overlap = np.maximum(overlaps(sums.T), by_documents)
    loss = np.where(twins_first & (overlap > TWINS), -overlap, (1 - overlap) * weight)
    loss[np.tril_indices(topics)] = np.inf
    if problem.base is not None:  # seeded topics come first, and stay
        loss[:, : np.count_nonzero(problem.base.any(axis=0))] = np.inf
    is_kept = np.ones(topics, np.bool_)
    for _ in range(topics - problem.topics):
        kept, gone = np.unravel_index(loss.argmin(), loss.shape)
        sums[kept] += sums[gone]
        is_kept[gone], loss[gone], loss[:, gone] = False, np.inf, np.inf
        for line in (loss[kept], loss[:, kept]):
            line[line > 0] *= 2  # it now has more to lose
    return lane_copy(sums[is_kept].T)


def overlaps(counts: Floats) -> Vector:
    """The Bhattacharyya coefficient of each two columns. Whole numbers add exactly, in whatever order BLAS takes."""
    products = np.zeros((counts.shape[1],) * 2)
    for start in range(0, len(counts), 4096):
        roots = np.rint(np.sqrt(counts[start : start + 4096].clip(0)) * 256).astype(np.float64)
        products += roots.T @ roots
    lengths = np.sqrt(np.maximum(np.diag(products), 1))
    return np.asarray(np.minimum(products / np.outer(lengths, lengths), 1))


def _document_overlaps(topics: int, shard: Arrays) -> tuple[WordSums, Vector]:
    return [], overlaps(shard[STATE][:, :topics])
