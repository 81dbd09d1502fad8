"""PLSA by tempered EM: P(z | d, w) ∝ P(z) [P(w | z) P(d | z)]^β."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from topiccli.models import factorised
from topiccli.models.dirichlet import Vector
from topiccli.models.kernels.compiling import Floats, lane_copy, lane_empty
from topiccli.models.kernels.counting import column_sums
from topiccli.models.kernels.mixture import expected_counts, temper
from topiccli.models.method import Fitted, LogRow, Method, Problem
from topiccli.models.model import Priors
from topiccli.models.shards import CACHE, STATE, Prepare, Shards, WordSums, as_lanes
from topiccli.runtime.arrays import Arrays
from topiccli.runtime.progress import task

# The search for β: lower it by COOLING after each stage, until held-out tokens are clearly less likely.
HELD_SHARE = 0.1
COOLING = 0.02
COOLING_STAGE = 3  # iterations
SURELY_TRIED = 0.78  # on short texts, the early iterations overfit faster than a high β can cure
OVERSHOOT = 0.2  # nats a token; going this far past the best also melts weak topics, which then form again better
LOWEST_BETA = 0.5
LAG = 0.04  # the fit trails the falling β, so the best held-out score comes this much too late
SMOOTHING = 3.0  # tokens of average text added to each document when scoring
UNSEEN = 0.001  # the weight of a uniform distribution, since a topic may never have seen a held-out word

STAGE = 5  # iterations between looks at the likelihood
TOLERANCE = 2e-5  # nats a token an iteration
FEWEST_ITERATIONS, MOST_ITERATIONS = 30, 1000
WARM_BETAS = np.linspace(1, 0.7, 55).tolist()


@dataclass
class PlsaState:
    word_sums: Floats  # n_wz, without the base
    document_totals: Vector  # Σ_d n_dz
    tokens: float
    length_entropy: float  # Σ_d n_d log P(d), which turns the joint likelihood into that of words given documents
    beta: float
    is_searching: bool
    last_iteration: int
    iteration: int = 0
    likelihood: float = -math.inf  # at the last look
    best_held: float = -math.inf  # the held-out likelihood at best_beta
    best_beta: float = 1.0


@dataclass(frozen=True)
class Pass:
    """One iteration's instructions to every shard."""

    words: Floats  # P(z) [P(w | z) / Σ_d n_dz]^β
    beta: float
    counts: str
    is_measured: bool


class Passed(NamedTuple):
    document_totals: Vector
    log_likelihood: float


class Plsa(Method):
    state: PlsaState
    state_type = PlsaState

    def preparation(self) -> Prepare:
        return partial(factorised.prepare, replace(self.problem, base=None), 0 if self.problem.beta else HELD_SHARE)

    def start(self, shards: Shards) -> None:
        problem = self.problem
        term_counts, (_, tokens, entropy) = map(sum, zip(*shards.run(factorised.shard_totals).details, strict=True))
        self.state = PlsaState(
            factorised.first_word_sums(problem, shards, term_counts),
            document_totals=np.full(problem.topics, tokens / problem.topics),
            tokens=float(tokens),
            length_entropy=float(entropy - tokens * math.log(tokens)),
            beta=problem.beta or 1.0,
            is_searching=problem.beta is None,
            last_iteration=problem.iterations or MOST_ITERATIONS,
        )

    def advance(self, shards: Shards) -> LogRow:
        state, problem = self.state, self.problem
        state.iteration += 1
        is_look = (
            state.iteration % (COOLING_STAGE if state.is_searching else STAGE) == 0
            or state.iteration == state.last_iteration
        )
        counts = "rest" if state.is_searching else "all"
        step = Pass(self._word_factor(state.beta), state.beta, counts, is_look or problem.is_logged)
        [sums], passed = shards.run(partial(iterate_shard, step))
        state.word_sums = as_lanes(sums)
        state.document_totals = sum(each.document_totals for each in passed)[: problem.topics]
        likelihood = sum(each.log_likelihood for each in passed) / state.document_totals.sum()
        likelihood -= state.beta * state.length_entropy / state.tokens
        row: LogRow = {"log_likelihood": likelihood, "beta": state.beta, "held_out": None}
        if state.is_searching and is_look:
            row["held_out"] = self._search(shards)
        elif is_look:
            gain, state.likelihood = (likelihood - state.likelihood) / STAGE, likelihood
            if gain < TOLERANCE and not problem.iterations and state.iteration >= FEWEST_ITERATIONS:
                state.last_iteration = state.iteration
        return row

    def _search(self, shards: Shards) -> float:
        """Lower β a step, or settle on the best so far if the held-out tokens have become less likely."""
        state = self.state
        shares = state.document_totals / state.document_totals.sum()
        scores = shards.run(partial(_score_held_out, self._word_factor(1.0), shares)).details
        held, tokens = map(sum, zip(*scores, strict=True))
        held /= max(tokens, 1)
        if held > state.best_held:
            state.best_held, state.best_beta = held, state.beta
        is_past_best = held < state.best_held - OVERSHOOT and state.beta <= SURELY_TRIED
        if is_past_best or state.beta <= LOWEST_BETA or 2 * state.iteration >= state.last_iteration:
            state.beta, state.is_searching = min(1, round(state.best_beta + LAG, 6)), False
        else:
            state.beta = round(state.beta - COOLING, 6)
        return float(held)

    def _word_factor(self, beta: float) -> Floats:
        state, base, topics = self.state, self.problem.base, self.problem.topics
        sums = state.word_sums if base is None else state.word_sums + base
        totals, documents = column_sums(sums)[:topics], state.document_totals
        if base is not None:
            documents = documents + column_sums(base)[:topics]
        factor = lane_empty(*sums.shape)
        temper(sums, np.float32(beta), lane_copy(totals / totals.sum() / (totals * documents) ** beta), factor)
        return factor

    def progress(self) -> tuple[int, int]:
        return self.state.iteration, self.state.last_iteration

    def result(self, shards: Shards) -> Fitted:
        state, topics = self.state, self.problem.topics
        score = state.likelihood if self.problem.beta else state.best_held
        summary = f"{state.iteration:,} iterations, β = {state.beta:.3g}"
        priors = Priors(np.zeros(topics), beta=state.beta)
        return Fitted(state.word_sums[:, :topics], priors, score, summary, factorised.moments(shards, topics))


def warm_start(problem: Problem, shards: Shards, is_prepared: bool) -> Floats:
    """Word sums from a short run of EM that cools as it goes. It finds better topics, sooner, than LDA's own methods."""
    method = Plsa(replace(problem, beta=1.0, iterations=MOST_ITERATIONS, is_logged=False))
    if not is_prepared:
        shards.prepare(method.preparation(), None)
    method.start(shards)
    with task("Warming up") as advance:
        for done, beta in enumerate(WARM_BETAS, 1):
            method.state.beta = beta
            method.advance(shards)
            advance(done, len(WARM_BETAS))
    return method.state.word_sums


def iterate_shard(step: Pass, shard: Arrays) -> tuple[WordSums, Passed]:
    """The words' sums use the documents' new sums, which costs nothing and converges sooner."""
    sums, words, beta = shard[STATE], as_lanes(step.words), np.float32(step.beta)
    documents, ones = shard.setdefault(CACHE, lane_empty(*sums.shape)), lane_copy(np.ones(sums.shape[1]))
    temper(sums, beta, ones, documents)
    dots = factorised.update_documents(shard, step.counts, documents, words)
    likelihood = factorised.sum_of_logs(shard[step.counts], dots) if step.is_measured else math.nan
    temper(sums, beta, ones, documents)
    totals = column_sums(sums)
    return [factorised.word_sums(shard, step.counts, documents, words)], Passed(totals, likelihood)


def _score_held_out(words: Floats, shares: Vector, shard: Arrays) -> tuple[WordSums, tuple[float, float]]:
    """Σ log P(w | d), with each document's shares smoothed towards the corpus's, and the number of tokens."""
    held, offsets, words = shard["held"], shard["offsets_held"], as_lanes(words)
    sums = np.add(shard[STATE], lane_copy(SMOOTHING * shares), out=lane_empty(*shard[STATE].shape))
    lengths = np.repeat(np.einsum("dk,k->d", sums, column_sums(words).astype(np.float32)), np.diff(offsets))
    joint = expected_counts(offsets, shard["columns_held"], held, sums, words, lane_empty(*sums.shape))
    probability = (1 - UNSEEN) * joint / lengths + np.float32(UNSEEN / len(words))
    return [], (factorised.sum_of_logs(held, probability), float(held.sum()))
