"""Finding good topics quickly, on one shard, for every method to start from.

EM often spends two topics on one subject and one on two, and no later step undoes that. So it runs with spare topics
while β falls from 1. Now and then the topics that differ least are merged, and the largest are split in their place.
"""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.engine.kernels.compiling import Floats, lane_copy
from topiccli.engine.shards import STATE, Prepare, Shards, WordSums
from topiccli.messages import msg
from topiccli.models.methods.dirichlet import Vector
from topiccli.models.methods.em import Em
from topiccli.models.problem import Problem
from topiccli.runtime.arrays import Arrays
from topiccli.runtime.progress import task

SPARE_SHARE = 0.25
MOST_SPARE = 24
RENEWALS = (12, 24)  # the iterations after which the spares are used again
MELTED = 0.04  # the distinctness at which cooling stops, or topics might never part again
COMMON_TERMS = 1000  # terms are numbered most frequent first
BETAS = np.linspace(1, 0.68, 45).tolist()


class Merge(NamedTuple):
    kept: int
    gone: int  # the topic that joins it


class WarmStart:
    def __init__(self, problem: Problem, shards: Shards) -> None:
        self._wanted = problem.topics
        base = problem.base
        topics = problem.topics + min(MOST_SPARE, 2 + int(SPARE_SHARE * problem.topics), problem.topics)
        if base is not None:
            base = lane_copy(np.pad(base[:, : problem.topics], ((0, 0), (0, topics - problem.topics))))
        self.em = Em(replace(problem, topics=topics, shards=1, base=base))
        self.sample = shards.first_alone()
        self._most_distinct = 1e-9

    def begin(self, prepare: Prepare) -> None:
        self.sample.prepare(prepare)
        self.em.start(self.sample)

    def iterate(self, beta: float, is_measured: bool = False) -> float:
        state = self.em.state
        if state.iteration in RENEWALS:
            self._renew_spares()
        state.beta = beta
        state.iteration += 1
        return self.em.iterate(self.sample, is_measured)

    def distinctness(self) -> float:
        """How well a token's term tells its topic, against the best so far. Too low a β melts all topics into one."""
        sums = self.em.state.word_sums[:COMMON_TERMS].astype(np.float64)
        shares = sums.sum(axis=0) / sums.sum()
        gain = float((np.square(sums).sum(axis=1) / sums.sum(axis=1)).sum() / sums.sum() - np.square(shares).sum())
        self._most_distinct = max(self._most_distinct, gain)
        return gain / self._most_distinct

    def word_sums(self) -> Floats:
        """Without the spares."""
        merges = self._cheapest_merges()
        sums = _merge(self.em.state.word_sums, merges)[:, : self.em.problem.topics]
        return lane_copy(np.delete(sums, [merge.gone for merge in merges], axis=1))

    def _renew_spares(self) -> None:
        """The halves of a split topic share its documents evenly and its terms at random, and part if they can."""
        state = self.em.state
        merges = self._cheapest_merges()
        freed = [merge.gone for merge in merges]
        totals = _merge(state.document_totals[None], merges)[0]
        totals[freed] = 0
        largest = np.argsort(-totals, kind="stable")[: len(freed)].tolist()
        totals[freed] = totals[largest] = totals[largest] / 2
        sums = _merge(state.word_sums, merges)
        sums[:, freed] = sums[:, largest] * self.em.problem.random(3).random((len(sums), len(freed)), np.float32)
        sums[:, largest] -= sums[:, freed]
        self.sample.run(partial(_renew_documents, merges, largest, freed))

    def _cheapest_merges(self) -> list[Merge]:
        """Merging two topics loses nothing if they have the same terms, or else the same documents."""
        problem = self.em.problem
        state = self.em.state
        topics = problem.topics
        mass = state.document_totals
        [by_documents] = self.sample.run(partial(_document_overlaps, topics)).details
        overlap = np.maximum(overlaps(state.word_sums[:, :topics]), by_documents)
        # Squaring the weight spares the large topics, which measured better on real text.
        loss = (1 - overlap) * (np.outer(mass, mass) / np.add.outer(mass, mass)) ** 2
        loss[np.tril_indices(topics)] = np.inf
        if problem.base is not None:  # seeded topics come first, and stay
            loss[:, : np.count_nonzero(problem.base.any(axis=0))] = np.inf
        merges = []
        for _ in range(topics - self._wanted):
            kept, gone = divmod(int(loss.argmin()), topics)
            merges.append(Merge(kept, gone))
            loss[gone] = loss[:, gone] = np.inf
            loss[kept] *= 2  # it now has more to lose
            loss[:, kept] *= 2
        return merges


def cooled_topics(problem: Problem, shards: Shards) -> Floats:
    """Word sums, V × padded K, from a schedule of β."""
    warm = WarmStart(problem, shards)
    warm.begin(warm.em.preparation())
    with task(msg("Warming up")) as advance:
        for done, beta in enumerate(BETAS, 1):
            warm.iterate(beta)
            advance(done, len(BETAS))
            if warm.distinctness() < MELTED:
                break
    return warm.word_sums()


def overlaps(counts: Floats) -> Vector:
    """The Bhattacharyya coefficient of each two columns, K × K. Whole numbers add exactly in any order of BLAS's."""
    products = np.zeros((counts.shape[1],) * 2)
    for start in range(0, len(counts), 4096):
        roots = np.rint(np.sqrt(counts[start : start + 4096].clip(0)) * 256).astype(np.float64)
        products += roots.T @ roots
    lengths = np.sqrt(np.maximum(np.diag(products), 1))
    return np.asarray(np.minimum(products / np.outer(lengths, lengths), 1))


def _document_overlaps(topics: int, shard: Arrays) -> tuple[WordSums, Vector]:
    return [], overlaps(shard[STATE][:, :topics])


def _renew_documents(merges: list[Merge], largest: list[int], freed: list[int], shard: Arrays) -> tuple[WordSums, None]:
    n_dk = _merge(shard[STATE], merges)
    n_dk[:, freed] = n_dk[:, largest] = n_dk[:, largest] / 2
    return [], None


def _merge(columns: NDArray[Any], merges: list[Merge]) -> NDArray[Any]:
    """In place."""
    for kept, gone in merges:
        columns[:, kept] += columns[:, gone]
    return columns
