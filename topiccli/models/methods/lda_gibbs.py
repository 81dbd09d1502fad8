"""LDA by collapsed Gibbs sampling, with learned priors and topics averaged over the last sweeps."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from topiccli.engine.kernels.compiling import Floats, lane_copy, lane_zeros
from topiccli.engine.kernels.counting import Histogram, histogram
from topiccli.engine.method import Fitted, LogRow, Method
from topiccli.engine.shards import Prepare, Shards, as_lanes
from topiccli.models.methods import sweep
from topiccli.models.methods.dirichlet import Vector, learn_alpha, learn_eta, log_evidence
from topiccli.models.methods.warm_start import cooled_topics
from topiccli.models.model import Priors

INTERVAL = 10  # sweeps between estimates of α and η
# Sampling has settled when an interval gains fewer nats a token than this. A sweep costs more with more topics.
TOLERANCE, TOLERANCE_A_TOPIC = 4e-3, 4e-5
FEWEST_SWEEPS, MOST_SWEEPS = 60, 1000
FEWEST_DRAWS = 2_000_000  # a small corpus is noisy, and costs nothing to sample for longer
AVERAGED_SHARE = 0.4
AVERAGED_EVERY = 4  # sweeps
FIRST_ALPHA = 0.07  # Σα, as a share of the mean length of a document
FIRST_ETA = 0.02


@dataclass
class GibbsState:
    word_topic: Floats  # n_wk, with the base
    totals: Vector  # n_k
    lengths: NDArray[np.int64]  # the histogram of the documents' lengths
    alpha: Vector
    eta: float
    last_sweep: int  # 0 until the end is in sight
    summed: Floats  # of the expected n_wk, over `samples` sweeps
    samples: int = 0
    sweep: int = 0
    likelihoods: list[float] = field(default_factory=list)  # at each interval


class GibbsLDA(Method):
    state: GibbsState
    state_type = GibbsState

    def preparation(self) -> Prepare:
        return partial(sweep.prepare, replace(self.problem, base=None))

    def start(self, shards: Shards) -> list[LogRow]:
        """Tokens are placed by the topics of an earlier model, or of a short run of tempered EM."""
        problem = self.problem
        lengths = Histogram.joined(shards.run(sweep.lengths).details)
        guide = lane_zeros(problem.terms, problem.topics) if problem.continues else cooled_topics(problem, shards)
        guide = np.asarray(
            np.rint(guide * 16) / 16, np.float32
        )  # so that the counts can take it in and give it back exactly
        word_topic = lane_copy(guide if problem.base is None else guide + problem.base)
        alpha = FIRST_ALPHA * np.average(lengths.counts, weights=lengths.entries) / problem.topics
        self.state = state = GibbsState(
            word_topic,
            totals=word_topic.sum(axis=0, dtype=np.float64)[: problem.topics],
            lengths=np.array(lengths),
            alpha=np.full(problem.topics, min(alpha, 1.0)) if problem.alpha is None else problem.alpha,
            eta=problem.eta or FIRST_ETA,
            last_sweep=problem.iterations or 0,
            summed=np.zeros((0, 0), np.float32),
        )
        self._sweep(shards)
        state.word_topic -= guide
        state.totals -= guide.sum(axis=0, dtype=np.float64)[: problem.topics]
        return []

    def advance(self, shards: Shards) -> LogRow:
        state, problem = self.state, self.problem
        state.sweep += 1
        left = state.last_sweep - state.sweep
        is_averaged = self.is_averaging() and left % AVERAGED_EVERY == 0
        is_estimated = state.sweep % self.interval() == 0 or left == 0
        documents = self._sweep(shards, is_estimated or problem.is_logged, is_averaged)
        if documents is None:
            return {}
        words = histogram(state.word_topic if problem.base is None else state.word_topic - problem.base)
        likelihood = self._likelihood(documents, words)
        if is_estimated:
            state.likelihoods.append(likelihood)
            self.revise(shards, documents, words)
            if not state.last_sweep and self.has_settled():
                state.last_sweep = round(state.sweep / (1 - AVERAGED_SHARE))
        return {"log_likelihood": likelihood, "alpha_sum": state.alpha.sum(), "eta": state.eta}

    def interval(self) -> int:
        return INTERVAL

    def is_averaging(self) -> bool:
        state = self.state
        return 0 <= state.last_sweep - state.sweep < AVERAGED_SHARE * state.last_sweep

    def revise(self, shards: Shards, documents: Histogram, words: Histogram) -> None:
        state, problem = self.state, self.problem
        if problem.alpha is None:
            state.alpha = learn_alpha(state.alpha, documents, Histogram(*state.lengths))
        if problem.eta is None:
            state.eta = learn_eta(state.eta, words, words.totals(len(state.alpha)), problem.terms)

    def has_settled(self) -> bool:
        state = self.state
        if state.sweep >= MOST_SWEEPS * (1 - AVERAGED_SHARE):
            return True
        if state.sweep < max(FEWEST_SWEEPS, FEWEST_DRAWS / (state.lengths[1] @ state.lengths[2])):
            return False
        recent = state.likelihoods[-4:]
        return len(recent) == 4 and (recent[-1] - recent[0]) / 3 < TOLERANCE + TOLERANCE_A_TOPIC * len(state.alpha)

    def progress(self) -> tuple[int, int]:
        return self.state.sweep, self.state.last_sweep or max(150, round(self.state.sweep * 1.6))

    def result(self, shards: Shards) -> Fitted:
        state, topics = self.state, len(self.state.alpha)
        score = float(np.mean(state.likelihoods[-3:]))
        summary = f"{state.sweep:,} sweeps, α summing to {state.alpha.sum():.3g}, η = {state.eta:.3g}"
        return Fitted(state.summed[:, :topics] / state.samples, Priors(state.alpha, state.eta), score, summary)

    def _sweep(self, shards: Shards, is_measured: bool = False, is_averaged: bool = False) -> Histogram | None:
        state, is_alone = self.state, self.problem.shards == 1
        counter = int(self.problem.random(1, state.sweep).integers(2**63))
        is_first = state.sweep == 0
        step = sweep.Sweep(
            state.word_topic,
            state.totals,
            state.alpha,
            state.eta,
            counter,
            is_alone,
            is_measured,
            is_averaged,
            is_first,
        )
        (sums, *expected), swept = shards.run(partial(sweep.sweep_shard, step))
        if is_alone:
            state.word_topic = as_lanes(sums)
        else:
            state.word_topic += sums
        if is_averaged:
            added = as_lanes(expected[0])
            state.summed = np.add(state.summed, added, out=state.summed) if state.samples else added
            state.samples += 1
        state.totals = state.totals + sum(each.gained for each in swept)
        return Histogram.joined([each.documents for each in swept]) if is_measured else None

    def _likelihood(self, documents: Histogram, words: Histogram) -> float:
        """log P(words, topics | α, η) a token."""
        state, totals = self.state, words.totals(len(self.state.alpha))
        smoothing = self.problem.terms * state.eta
        of_topics = log_evidence(documents, state.alpha[documents.topics])
        of_topics -= log_evidence(Histogram(*state.lengths), state.alpha.sum())
        of_words = log_evidence(words, state.eta) - (gammaln(totals + smoothing) - gammaln(smoothing)).sum()
        return float((of_topics + of_words) / totals.sum())
