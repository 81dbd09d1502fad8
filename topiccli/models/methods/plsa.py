"""Tempered EM with β chosen by the likelihood of held-out tokens (Hofmann 1999)."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from topiccli.engine.batches import Batch, split_tokens, with_values
from topiccli.engine.kernels.compiling import Floats, lane_copy, lane_empty
from topiccli.engine.kernels.counting import column_sums
from topiccli.engine.kernels.mixture import expected_counts
from topiccli.engine.method import LogRow, stamped
from topiccli.engine.shards import STATE, Shards, WordSums
from topiccli.messages import msg
from topiccli.models.methods import factorised
from topiccli.models.methods.dirichlet import Vector
from topiccli.models.methods.em import Em
from topiccli.models.methods.warm_start import MELTED, WarmStart
from topiccli.runtime.arrays import Arrays
from topiccli.runtime.progress import task

HELD_SHARE = 0.1
BETAS = [step / 100 for step in range(100, 48, -2)]
STAGE = 3  # iterations at each β
SURELY_TRIED = 0.78  # on short texts, the early iterations overfit faster than a high β can cure

OVERSHOOT = 0.3  # nats a token below the best score; going this far also melts weak topics
LAG = 0.04  # the fit trails the falling β, so the best score comes this much too late
SMOOTHING = 3.0  # tokens of average text added to each document when scoring
UNSEEN = 0.001  # the weight of a uniform distribution, since a topic may never have seen a held-out word


class SelfTemperedEm(Em):
    def start(self, shards: Shards) -> list[LogRow]:
        """The search runs on the first shard less its held-out tokens. The fit that follows uses everything."""
        problem = self.problem
        warm = WarmStart(problem, shards)
        em = warm.em
        warm.begin(partial(_hold_out, em.problem.topics, problem.seed))
        best = -math.inf
        best_beta = 1.0
        rows: list[LogRow] = []
        with task(msg("Choosing β")) as advance:
            for done, beta in enumerate(BETAS, 1):
                for _ in range(STAGE):
                    rows.append(stamped({"log_likelihood": warm.iterate(beta, problem.is_logged), "beta": beta}))
                [score] = warm.sample.run(partial(_score, em.word_factor(1.0), em.state.document_totals)).details
                rows[-1]["held_out"] = score
                if score > best:
                    best = score
                    best_beta = beta
                if warm.distinctness() < MELTED or (score < best - OVERSHOOT and beta <= SURELY_TRIED):
                    break
                advance(done, len(BETAS))
        # Cooling past the best β melts large topics together on purpose, and they part again afterwards.
        self.start_from(shards, warm.word_sums(), min(1.0, round(best_beta + LAG, 2)))
        self.state.held_out = best
        return rows


def _hold_out(topics: int, seed: int, batch: Batch, number: int) -> Arrays:
    """The same tokens in every restart, so that their scores can be compared. Each document keeps its first term."""
    counts = batch.counts
    values = split_tokens(counts, HELD_SHARE, np.random.default_rng([seed, number]))
    firsts = counts.indptr[:-1]
    values[firsts] *= values[firsts] < counts.data[firsts]
    rest = with_values(counts, counts.data - values).copy()
    held = with_values(counts, values).copy()
    rest.eliminate_zeros()
    held.eliminate_zeros()
    places = {"offsets_held": held.indptr.astype(np.int32), "columns_held": held.indices.astype(np.int32)}
    return factorised.prepare(topics, replace(batch, counts=rest), number) | places | {"held": held.data}


def _score(words: Floats, totals: Vector, shard: Arrays) -> tuple[WordSums, float]:
    """The mean log P(w | d) of the held-out tokens."""
    held = shard["held"]
    offsets = shard["offsets_held"]
    sums = np.add(shard[STATE], lane_copy(SMOOTHING * totals / totals.sum()), out=lane_empty(*shard[STATE].shape))
    lengths = np.repeat(np.einsum("dk,k->d", sums, column_sums(words).astype(np.float32)), np.diff(offsets))
    joint = expected_counts(offsets, shard["columns_held"], held, sums, words, lane_empty(*sums.shape))
    probability = (1 - UNSEEN) * joint / lengths + np.float32(UNSEEN / len(words))
    return [], factorised.sum_of_logs(held, probability) / max(float(held.sum()), 1e-9)
