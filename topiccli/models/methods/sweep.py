"""One Gibbs sweep over one shard."""

from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple

import numpy as np

from topiccli.engine.batches import Counts
from topiccli.engine.kernels import gibbs
from topiccli.engine.kernels.compiling import Floats, lane_copy, lane_zeros, thread_count
from topiccli.engine.kernels.counting import Histogram, count_pairs, histogram
from topiccli.engine.method import Problem
from topiccli.engine.shards import CACHE, STATE, WordSums, as_lanes
from topiccli.models.methods.dirichlet import Vector
from topiccli.models.methods.grid import lay_out, schedule
from topiccli.runtime.arrays import Arrays

PART = 16  # tokens drawn at once, where the shard is large enough for that not to matter
SPARSE_FROM = 256  # topics
SPARSE_COST = 12  # of one listed topic, in topics of the dense draw


@dataclass(frozen=True)
class Sweep:
    """One pass's instructions to every shard."""

    word_topic: Floats
    totals: Vector
    alpha: Vector
    eta: float
    counter: int
    is_alone: bool = True
    is_measured: bool = False
    is_averaged: bool = False
    is_first: bool = False  # the tokens are not in the counts yet


class Swept(NamedTuple):
    gained: Vector  # by each topic
    documents: Histogram | None


def prepare(problem: Problem, counts: Counts, number: int) -> Arrays:
    shard = lay_out(counts, problem.random(0, number))
    return shard | {STATE: np.zeros(len(shard["words"]), np.uint16), "topics": np.array([problem.topics])}


def lengths(shard: Arrays) -> tuple[WordSums, Histogram]:
    tokens, documents = np.unique(shard["lengths"], return_counts=True)
    return [], Histogram(0 * tokens, tokens, documents)


def document_topic(topics: int, shard: Arrays) -> Floats:
    """n_dk, with an empty last row."""
    if CACHE not in shard:
        shard[CACHE] = count_pairs(shard["documents"], shard[STATE], len(shard["lengths"]) + 1, topics)
    return shard[CACHE]


def sweep_shard(sweep: Sweep, shard: Arrays) -> tuple[WordSums, Swept]:
    """A shard that is alone changes the counts themselves. One of several samples a copy, and returns its changes."""
    sampler = sampler_for(sweep, shard)
    if len(sweep.alpha) >= SPARSE_FROM and len(sampler.gained) > 1 and not (sweep.is_first or sweep.is_averaged):
        sparse = as_sparse(sampler)
        sizes = np.average(sparse.listed[:-1, 0], weights=shard["lengths"])
        sampler = sparse if SPARSE_COST * sizes < len(sweep.alpha) else sampler
    sample(sampler)
    gained = sampler.gained.sum(axis=0, dtype=np.float64)[: len(sweep.alpha)]
    if not sweep.is_alone:
        np.subtract(sampler.n_wk, sweep.word_topic, out=sampler.n_wk)
    sums = [sampler.n_wk, sampler.expected] if sweep.is_averaged else [sampler.n_wk]
    return sums, Swept(gained, histogram(sampler.n_dk) if sweep.is_measured else None)


def sampler_for(sweep: Sweep, shard: Arrays) -> gibbs.Sampler:
    topics = len(sweep.alpha)
    if sweep.is_first:
        shard[CACHE] = lane_zeros(len(shard["lengths"]) + 1, topics)
    n_wk = as_lanes(sweep.word_topic) if sweep.is_alone else lane_copy(sweep.word_topic)
    smoothed_n_k = lane_copy(sweep.totals + len(n_wk) * sweep.eta)
    smoothed_n_k[0, topics:] = 1
    return gibbs.Sampler(
        cells=shard["cells"],
        documents=shard["documents"],
        words=shard["words"],
        z=shard[STATE],
        n_dk=document_topic(topics, shard),
        n_wk=n_wk,
        alpha=lane_copy(sweep.alpha),
        eta=np.float32(sweep.eta),
        smoothed_n_k=smoothed_n_k,
        gained=lane_zeros(isqrt(len(shard["cells"]) - 1), topics),
        topic_at=gibbs.topics_in_search_order(topics, n_wk.shape[1]),
        counter=np.uint64(sweep.counter + (int(shard["number"][0]) << 32)),
        part=min(max(len(shard[STATE]) // 512, 1), PART),
        leaving=np.float32(not sweep.is_first),
        expected=lane_zeros(len(n_wk) * sweep.is_averaged, topics),
        listed=np.zeros((0, 0), np.uint16),
        prior_mass=np.zeros(0),
    )


def as_sparse(sampler: gibbs.Sampler) -> gibbs.Sampler:
    """The lists are made anew for each sweep, so that they depend on the topics alone."""
    documents, width = sampler.n_dk.shape
    listed, prior_mass = np.empty((documents, width + 1), np.uint16), np.empty(len(sampler.n_wk))
    gibbs.list_topics(sampler.n_dk, listed)
    gibbs.weigh_prior(sampler.n_wk, sampler.eta, sampler.alpha / sampler.smoothed_n_k, prior_mass)
    return sampler._replace(listed=listed, prior_mass=prior_mass)


def sample(sampler: gibbs.Sampler) -> None:
    rounds, width = schedule(len(sampler.gained), thread_count()), sampler.n_wk.shape[1] + 1
    scratch = lane_zeros(rounds.shape[1] * gibbs.SCRATCH_ROWS, width).reshape(rounds.shape[1], gibbs.SCRATCH_ROWS, -1)
    for tiles in rounds:
        gibbs.sample_round(tiles, sampler, scratch)
