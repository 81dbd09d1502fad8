"""PLSA by tempered EM: P(z | d, w) ∝ P(z) [P(w | z) P(d | z)]^β."""

import math
import os
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from topiccli.models import factorised
from topiccli.models.dirichlet import Vector
from topiccli.models.kernels.compiling import Floats, lane_copy, lane_zeros
from topiccli.models.kernels.mixture import FLOOR, expected_counts, temper
from topiccli.models.method import Fitted, LogRow, Method
from topiccli.models.model import Priors
from topiccli.models.shards import CACHE, STATE, Prepare, Shards, as_lanes
from topiccli.runtime.arrays import Arrays

E = lambda n, d: float(os.environ.get(n, d))
HELD_SHARE = 0.1
COOLING = E("COOL", 0.95)
STAGE = int(E("STAGE", 5))  # iterations between looks at the likelihood
TOLERANCE = E("TOL", 1e-4)  # nats a token an iteration
MOST_ITERATIONS = 1000
UNSEEN = 0.001  # the weight of a uniform distribution, for held-out words that a topic never saw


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
    held: float = -math.inf  # the held-out likelihood at the last look
    best_held: float = -math.inf  # at the end of any earlier β
    best_beta: float = 1.0
    gain: float = math.inf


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
            factorised.first_word_sums(problem, term_counts),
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
        is_look = state.iteration % STAGE == 0 or state.iteration == state.last_iteration
        counts = "rest" if state.is_searching else "all"
        step = Pass(self._word_factor(state.beta), state.beta, counts, is_look or problem.is_logged)
        sums, passed = shards.run(partial(iterate_shard, step))
        state.word_sums = as_lanes(sums)
        state.document_totals = sum(each.document_totals for each in passed)[: problem.topics]
        likelihood = sum(each.log_likelihood for each in passed) / state.document_totals.sum()
        likelihood -= state.beta * state.length_entropy / state.tokens
        row = {"log_likelihood": likelihood, "beta": state.beta, "held_out": math.nan}
        if state.is_searching and is_look:
            row["held_out"] = self._search(shards)
        elif is_look:
            state.gain, state.likelihood = (likelihood - state.likelihood) / STAGE, likelihood
            if state.gain < TOLERANCE and not problem.iterations and state.iteration >= 30:
                state.last_iteration = state.iteration
        return row

    def _search(self, shards: Shards) -> float:
        state = self.state
        scores = shards.run(partial(_score_held_out, self._word_factor(1.0))).details
        held, tokens = map(sum, zip(*scores, strict=True))
        held /= max(tokens, 1)
        gain, state.held = held - state.held, held
        if gain < E("SG", 0.01):
            if held > state.best_held + E("MG", 0):
                state.best_held, state.best_beta = held, state.beta
                state.beta *= COOLING
            else:
                state.beta, state.is_searching = state.best_beta, False
        if state.iteration >= state.last_iteration * 0.6:
            state.is_searching = False
        return float(held)

    def _word_factor(self, beta: float) -> Floats:
        state, base, topics = self.state, self.problem.base, self.problem.topics
        sums = state.word_sums + (FLOOR if base is None else base + FLOOR)
        totals, documents = sums.sum(axis=0, dtype=np.float64)[:topics], state.document_totals
        if base is not None:
            documents = documents + base.sum(axis=0, dtype=np.float64)[:topics]
        factor = lane_zeros(*sums.shape)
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


def iterate_shard(step: Pass, shard: Arrays) -> tuple[Floats, Passed]:
    """The words' sums use the documents' new sums, which costs nothing and converges sooner."""
    sums, words, beta = shard[STATE], as_lanes(step.words), np.float32(step.beta)
    documents, ones = shard.setdefault(CACHE, lane_zeros(*sums.shape)), lane_copy(np.ones(sums.shape[1]))
    temper(sums, beta, ones, documents)
    dots = factorised.update_documents(shard, step.counts, documents, words)
    likelihood = factorised.sum_of_logs(shard[step.counts], dots) if step.is_measured else math.nan
    temper(sums, beta, ones, documents)
    totals = sums.sum(axis=0, dtype=np.float64)
    return factorised.word_sums(shard, step.counts, documents, words), Passed(totals, likelihood)


def _score_held_out(words: Floats, shard: Arrays) -> tuple[None, tuple[float, float]]:
    sums, held, offsets = shard[STATE], shard["held"], shard["offsets_held"]
    words = as_lanes(words)
    joint = expected_counts(offsets, shard["columns_held"], held, sums, words, lane_zeros(*sums.shape))
    of_document = np.repeat((sums * words.sum(axis=0)).sum(axis=1), np.diff(offsets))
    probability = (1 - UNSEEN) * joint / of_document + np.float32(UNSEEN / len(words))
    return None, (factorised.sum_of_logs(held, probability), float(held.sum()))
