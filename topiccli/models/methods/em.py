"""Tempered EM at a given β: P(z | d, w) ∝ P(z) [P(w | z) P(d | z)]^β (Hofmann 1999)."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from topiccli.engine.kernels.compiling import Floats, lane_copy, lane_empty
from topiccli.engine.kernels.counting import column_sums
from topiccli.engine.kernels.mixture import temper
from topiccli.engine.method import LogRow, Progress
from topiccli.engine.shards import CACHE, STATE, Prepare, Shards, WordSums, as_lanes
from topiccli.messages import Message, msg_n
from topiccli.models.methods import factorised
from topiccli.models.problem import Problem, TopicMethod
from topiccli.models.topics import Fitted, Priors, Vector
from topiccli.runtime.arrays import Arrays

INTERVAL = 5  # iterations between looks at the likelihood
# The fit has converged when an iteration gains less than either of these, in nats.
DOCUMENT_TOLERANCE = 3e-3
TOKEN_TOLERANCE = 1e-5
FEWEST_ITERATIONS = 30
MOST_ITERATIONS = 1000
SETTLING_STEPS = 4  # of the documents alone, since the topics are already good
EVEN_START = 0.02  # of the tokens


@dataclass
class EmState:
    word_sums: Floats  # n_wz, V × padded K, without the base
    document_totals: Vector  # Σ_d n_dz
    length_entropy: float  # the mean log P(d) of a token, which turns P(d, w) into P(w | d)
    tolerance: float  # nats a token an iteration
    beta: float
    last_iteration: int
    iteration: int = 0
    likelihood: float = -math.inf  # at the last look
    gain: float = math.inf  # an iteration, up to that look
    held_out: float | None = None  # the score by which β was chosen


class Passed(NamedTuple):
    document_totals: Vector
    log_likelihood: float


class Em(TopicMethod):
    state: EmState
    state_type = EmState

    def __init__(self, problem: Problem, beta: float = 1.0) -> None:
        super().__init__(problem)
        self._beta = beta

    def preparation(self) -> Prepare:
        return partial(factorised.prepare, self.problem.topics)

    def start(self, shards: Shards) -> list[LogRow]:
        self.start_at(shards, self._beta)
        return []

    def start_at(self, shards: Shards, beta: float) -> None:
        problem = self.problem
        totals = shards.run(factorised.shard_totals).total()
        documents = totals.documents
        tokens = float(totals.term_counts.sum())
        # A little of every term lets those join that the start never saw.
        word_sums = lane_copy(np.outer(totals.term_counts, np.full(problem.topics, EVEN_START / problem.topics)))
        if problem.start:
            word_sums = problem.start.word_sums + word_sums
        shares = column_sums(word_sums)[: problem.topics]
        self.state = EmState(
            word_sums=word_sums,
            document_totals=shares / shares.sum() * tokens,
            length_entropy=totals.length_logs / tokens - math.log(tokens),
            tolerance=max(TOKEN_TOLERANCE, DOCUMENT_TOLERANCE * documents / max(tokens, 10 * documents)),
            beta=beta,
            last_iteration=problem.iterations or MOST_ITERATIONS,
        )
        shards.run(partial(_settle_documents, self.word_factor(beta), beta))

    def advance(self, shards: Shards) -> LogRow:
        state = self.state
        problem = self.problem
        state.iteration += 1
        is_look = state.iteration % INTERVAL == 0 or state.iteration == state.last_iteration
        likelihood = self.iterate(shards, is_look or problem.is_logged)
        if is_look:
            gain = (likelihood - state.likelihood) / INTERVAL
            # Gains that are small but growing mean topics that are only starting to part.
            has_settled = gain * problem.effort.patience < state.tolerance and gain <= max(state.gain, 0)
            state.likelihood = likelihood
            state.gain = gain
            if has_settled and not problem.iterations and state.iteration >= FEWEST_ITERATIONS:
                state.last_iteration = state.iteration
        return {"log_likelihood": likelihood, "beta": state.beta}

    def iterate(self, shards: Shards, is_measured: bool = False) -> float:
        """Returns the tempered log likelihood a token of the parameters as they came, or NaN unless it is measured."""
        state = self.state
        passed = shards.run(partial(iterate_shard, self.word_factor(state.beta), state.beta, is_measured))
        state.word_sums = as_lanes(passed.word_sums[0])
        total = passed.total()
        state.document_totals = total.document_totals[: self.problem.topics]
        joint = total.log_likelihood / state.document_totals.sum()
        return float(joint - state.beta * state.length_entropy)

    def word_factor(self, beta: float) -> Floats:
        """P(z) [P(w | z) / Σ_d n_dz]^β, V × padded K, by which a document's n_dz^β is multiplied."""
        state = self.state
        base = self.problem.base
        topics = self.problem.topics
        sums = state.word_sums if base is None else state.word_sums + base
        totals = column_sums(sums)[:topics]
        documents = state.document_totals + (0 if base is None else column_sums(base)[:topics])
        documents *= state.document_totals.sum() / documents.sum()  # or the base would shift the likelihood
        factor = lane_empty(*sums.shape)
        temper(sums, np.float32(beta), lane_copy(totals / totals.sum() / (totals * documents) ** beta), factor)
        return factor

    def progress(self) -> Progress:
        state = self.state
        is_open = not self.problem.iterations and state.last_iteration == MOST_ITERATIONS
        guess = min(MOST_ITERATIONS, max(150, state.iteration * 5 // 4))
        return Progress(state.iteration, guess if is_open else state.last_iteration)

    def outcome(self, shards: Shards) -> Fitted:
        state = self.state
        topics = self.problem.topics
        return Fitted(
            counts=self.problem.with_start(state.word_sums[:, :topics]),
            priors=Priors(np.zeros(topics), beta=state.beta),
            # Likelihoods at different values of β cannot be compared.
            score=state.likelihood if state.held_out is None else state.held_out,
            passes=state.iteration,
        )

    def summary(self, fitted: Fitted) -> Message:
        return msg_n(
            "Fitted {count:,} topic: {passes:,} iterations, β = {beta:.3g}.",
            "Fitted {count:,} topics: {passes:,} iterations, β = {beta:.3g}.",
            count=self.problem.topics,
            passes=fitted.passes,
            beta=fitted.priors.beta,
        )


def iterate_shard(words: Floats, beta: float, is_measured: bool, shard: Arrays) -> tuple[WordSums, Passed]:
    """The words' sums use the documents' new sums, which costs nothing and converges sooner."""
    words = as_lanes(words)
    dots = factorised.update_documents(shard, _document_factor(shard, beta), words)
    likelihood = factorised.sum_of_logs(shard["counts"], dots) if is_measured else math.nan
    sums = factorised.word_sums(shard, _document_factor(shard, beta), words)
    return [sums], Passed(column_sums(shard[STATE]), likelihood)


def _settle_documents(words: Floats, beta: float, shard: Arrays) -> tuple[WordSums, None]:
    for _ in range(SETTLING_STEPS):
        factorised.update_documents(shard, _document_factor(shard, beta), as_lanes(words))
    return [], None


def _document_factor(shard: Arrays, beta: float) -> Floats:
    sums = shard[STATE]
    if CACHE not in shard:
        shard[CACHE] = lane_empty(*sums.shape)
    temper(sums, np.float32(beta), lane_copy(np.ones(sums.shape[1])), shard[CACHE])
    return shard[CACHE]
