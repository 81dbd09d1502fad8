"""LDA by collapsed Gibbs sampling, with learned priors and topics averaged over the last sweeps."""

import os
from dataclasses import dataclass, field, replace
from functools import partial
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from topiccli.models.data import Counts
from topiccli.models.dirichlet import Vector, learn_alpha, learn_eta, log_evidence
from topiccli.models.grid import lay_out, schedule
from topiccli.models.kernels.compiling import Floats, lane_copy, lane_zeros, thread_count
from topiccli.models.kernels.counting import Histogram, count_pairs, histogram
from topiccli.models.kernels.gibbs import sample_round, topics_in_search_order
from topiccli.models.method import Fitted, LogRow, Method, Problem, share_moments
from topiccli.models.model import Priors
from topiccli.models.shards import CACHE, STATE, Prepare, Shards, as_lanes
from topiccli.runtime.arrays import Arrays

E = lambda n, d: float(os.environ.get(n, d))
PRIOR_INTERVAL = 10  # sweeps between estimates of α and η
AVERAGED_SHARE = E("AVG", 0.25)
PART = 16  # tokens drawn at once, where the corpus is large enough for that not to matter


@dataclass
class GibbsState:
    word_topic: Floats  # n_wk, with the base
    totals: Vector  # n_k
    lengths: NDArray[np.int64]  # the histogram of the documents' lengths
    alpha: Vector
    eta: float
    last_sweep: int
    summed: Floats  # of word_topic, over `samples` sweeps
    samples: int = 0
    sweep: int = 0
    likelihoods: list[float] = field(default_factory=list)  # at each estimate of the priors


@dataclass(frozen=True)
class Sweep:
    """One pass's instructions to every shard."""

    word_topic: Floats
    totals: Vector
    alpha: Vector
    eta: float
    counter: int
    is_alone: bool
    is_measured: bool = False
    is_first: bool = False  # the tokens are not in the counts yet


class Swept(NamedTuple):
    gained: Vector  # by each topic
    documents: Histogram | None


class GibbsLDA(Method):
    state: GibbsState
    state_type = GibbsState

    def preparation(self) -> Prepare:
        return partial(prepare, replace(self.problem, base=None))

    def start(self, shards: Shards) -> None:
        problem = self.problem
        counts, lengths = shards.run(partial(_first_counts, problem.terms, problem.topics))
        word_topic = as_lanes(counts) if not problem.continues else lane_zeros(problem.terms, problem.topics)
        if problem.base is not None:
            word_topic += problem.base
        self.state = GibbsState(
            word_topic,
            totals=word_topic.sum(axis=0, dtype=np.float64)[: problem.topics],
            lengths=np.array(Histogram.joined(lengths)),
            alpha=np.full(problem.topics, E("A0", 5) / problem.topics) if problem.alpha is None else problem.alpha,
            eta=problem.eta or E("E0", 0.01),
            last_sweep=problem.iterations or 500,
            summed=np.zeros((0, 0), np.float32),
        )

    def advance(self, shards: Shards) -> LogRow:
        state, problem = self.state, self.problem
        state.sweep += 1
        is_estimated = state.sweep % PRIOR_INTERVAL == 0 or state.sweep == state.last_sweep
        documents = self.sweep(shards, is_estimated or problem.is_logged)
        if (
            state.last_sweep - state.sweep <= AVERAGED_SHARE * state.last_sweep
            and (state.last_sweep - state.sweep) % 2 == 0
        ):
            state.summed = (
                np.add(state.summed, state.word_topic, out=state.summed) if state.samples else state.word_topic.copy()
            )
            state.samples += 1
        if documents is None:
            return {}
        words = histogram(state.word_topic if problem.base is None else state.word_topic - problem.base)
        likelihood = self._likelihood(documents, words)
        if is_estimated:
            state.likelihoods.append(likelihood)
            if state.sweep >= E("BURN", 0.1) * state.last_sweep:
                self.estimate_priors(documents, words)
        return {"log_likelihood": likelihood, "alpha_sum": state.alpha.sum(), "eta": state.eta}

    def sweep(self, shards: Shards, is_measured: bool) -> Histogram | None:
        state, problem = self.state, self.problem
        counter = int(problem.random(1, state.sweep).integers(2**63))
        is_alone, is_first = problem.shards == 1, problem.continues and state.sweep == 1
        sweep = Sweep(state.word_topic, state.totals, state.alpha, state.eta, counter, is_alone, is_measured, is_first)
        sums, swept = shards.run(partial(sweep_shard, sweep))
        if is_alone:
            state.word_topic = as_lanes(sums)
        else:
            state.word_topic += as_lanes(sums)
        state.totals = state.totals + sum(each.gained for each in swept)
        return Histogram.joined([each.documents for each in swept]) if is_measured else None

    def estimate_priors(self, documents: Histogram, words: Histogram) -> None:
        state, problem = self.state, self.problem
        if problem.alpha is None:
            state.alpha = learn_alpha(state.alpha, documents, Histogram(*state.lengths), E("PULL", 0))
        if problem.eta is None:
            state.eta = learn_eta(state.eta, words, self._own_totals(words), problem.terms)

    def progress(self) -> tuple[int, int]:
        return self.state.sweep, self.state.last_sweep

    def result(self, shards: Shards) -> Fitted:
        state, base = self.state, self.problem.base
        counts = state.summed / state.samples - (0 if base is None else base)
        score = float(np.mean(state.likelihoods[-1 - len(state.likelihoods) // 5 :]))
        summary = f"{state.sweep:,} sweeps, α summing to {state.alpha.sum():.3g}, η = {state.eta:.3g}"
        moments = sum(shards.run(partial(_shard_moments, len(state.alpha))).details)
        return Fitted(counts[:, : len(state.alpha)].clip(0), Priors(state.alpha, state.eta), score, summary, moments)

    def _own_totals(self, words: Histogram) -> Vector:
        return np.bincount(words.topics, words.counts * words.entries, len(self.state.alpha))

    def _likelihood(self, documents: Histogram, words: Histogram) -> float:
        """log P(words, topics | α, η) a token."""
        state, totals = self.state, self._own_totals(words)
        smoothing = self.problem.terms * state.eta
        of_topics = log_evidence(documents, state.alpha[documents.topics])
        of_topics -= log_evidence(Histogram(*state.lengths), state.alpha.sum())
        of_words = log_evidence(words, state.eta) - (gammaln(totals + smoothing) - gammaln(smoothing)).sum()
        return float((of_topics + of_words) / totals.sum())


def prepare(problem: Problem, counts: Counts, number: int) -> Arrays:
    random = problem.random(0, number)
    shard = lay_out(counts, random)
    shard[STATE] = random.integers(problem.topics, size=len(shard["words"]), dtype=np.uint16)
    lengths = counts.sum(axis=1).astype(np.int64)
    return shard | {"lengths": lengths, "number": np.array([number]), "topics": np.array([problem.topics])}


def _first_counts(terms: int, topics: int, shard: Arrays) -> tuple[Floats, Histogram]:
    lengths, documents = np.unique(shard["lengths"], return_counts=True)
    counts = count_pairs(shard["words"], shard[STATE], terms, topics)
    return counts, Histogram(np.zeros_like(lengths), lengths, documents)


def _shard_moments(topics: int, shard: Arrays) -> tuple[None, Vector]:
    return share_moments(document_topic(shard, topics), topics)


def document_topic(shard: Arrays, topics: int) -> Floats:
    if CACHE not in shard:
        shard[CACHE] = count_pairs(shard["documents"], shard[STATE], len(shard["lengths"]), topics)
    return shard[CACHE]


def sweep_shard(sweep: Sweep, shard: Arrays, part: int | None = None) -> tuple[Floats, Swept]:
    """A shard that is alone changes the counts themselves. One of several samples a copy, and returns its changes."""
    topics, z, cells = len(sweep.alpha), shard[STATE], shard["cells"]
    groups = isqrt(len(cells) - 1)
    if sweep.is_first:
        shard[CACHE] = lane_zeros(len(shard["lengths"]), topics)
    n_dk = document_topic(shard, topics)
    n_wk = as_lanes(sweep.word_topic) if sweep.is_alone else lane_copy(sweep.word_topic)
    gained, width = lane_zeros(groups, topics), n_wk.shape[1]
    priors = lane_copy(np.array([sweep.alpha, sweep.totals + len(n_wk) * sweep.eta]))
    priors[1, topics:] = 1
    rounds = schedule(groups, thread_count())
    scratch = lane_zeros(rounds.shape[1] * 64, topics).reshape(-1, 64, width)
    counter = np.uint64(sweep.counter + (int(shard["number"][0]) << 32))
    part = part or int(np.clip(len(z) // 512, 1, E("PART", PART)))
    for tiles in rounds:
        sample_round(
            tiles, cells, part, shard["documents"], shard["words"], z, n_dk, n_wk, gained, priors,
            np.float32(sweep.eta), topics_in_search_order(topics, width), scratch, counter, np.float32(not sweep.is_first),
        )  # fmt: skip
    if not sweep.is_alone:
        n_wk -= sweep.word_topic
    return n_wk, Swept(gained.sum(axis=0, dtype=np.float64)[:topics], histogram(n_dk) if sweep.is_measured else None)
