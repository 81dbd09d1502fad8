"""Counts to topic shares under a logistic-normal prior, with the topics fixed."""

import numpy as np
from scipy.special import logsumexp

from topiccli.engine.batches import Batch, entry_rows, with_values
from topiccli.engine.kernels import correlated
from topiccli.engine.kernels.compiling import even_cuts, lane_copy, lane_zeros, threads
from topiccli.engine.shards import as_lanes
from topiccli.models.design import Design
from topiccli.models.folding import FoldIn, Inference, Inferred, Likeliest
from topiccli.models.methods.logistic_normal import LogisticNormal
from topiccli.models.model import Model

FIRST_STEPS = 10  # under the matching Dirichlet, which are far cheaper
STEPS = 30
TOLERANCE = 3e-3  # the share of a document's tokens that still moves in a step
LONGEST = 1e5  # tokens; a longer document is scaled down, since float32 could not hold its narrow posterior
LEVEL_VARIANCE = 100.0  # of the constant that all of a document's logs share, which is thus all but free


class CorrelatedInference(Inference):
    def __init__(self, model: Model, prior: LogisticNormal, design: Design, jobs: int) -> None:
        self._fold_in = FoldIn.of(model, jobs)
        assert self._fold_in.order is not None
        self._order = order = self._fold_in.order
        self._prior = LogisticNormal(prior.weights.take(order, axis=1), prior.covariance[np.ix_(order, order)])
        self._design = design

    def infer(self, batch: Batch) -> Inferred:
        return self._propagate(batch, Likeliest.blank(0))

    def likeliest(self, batch: Batch) -> Likeliest:
        best = Likeliest.blank(batch.counts.nnz)
        self._propagate(batch, best)
        return best

    def _propagate(self, batch: Batch, best: Likeliest) -> Inferred:
        scales = np.maximum(batch.counts.sum(axis=1) / LONGEST, 1).astype(np.float32)
        counts = with_values(batch.counts, batch.counts.data / scales[entry_rows(batch.counts)])
        order = self._order
        topics = len(order)
        jobs = self._fold_in.jobs
        means = self._prior.means(self._design.standardised(batch.covariates, len(batch)))
        means -= logsumexp(means, axis=1, keepdims=True)
        propagating = correlated.Propagating(
            offsets=counts.indptr.astype(np.int32),
            columns=counts.indices.astype(np.int32),
            counts=counts.data,
            words=as_lanes(self._fold_in.words),
            means=np.ascontiguousarray(means),
            covariance=np.ascontiguousarray(self._prior.covariance + LEVEL_VARIANCE),
            nodes=lane_copy(np.linspace(0, 1, correlated.NODES)),
            steps=STEPS,
            tolerance=np.float32(TOLERANCE),
            n_dk=lane_copy(self._fold_in(counts, steps=FIRST_STEPS)[:, order]),
            rates=lane_copy(np.exp(means)),
            best_topics=best.topics,
            best_probabilities=best.probabilities,
        )
        rows = int(np.diff(counts.indptr).max(initial=0)) + correlated.OWN_FLOATS
        floats = lane_zeros(jobs * rows, topics).reshape(jobs, rows, -1)
        doubles = np.zeros((jobs, correlated.OWN_DOUBLES + topics, propagating.words.shape[1]))
        with threads(jobs):
            correlated.propagate(even_cuts(propagating.offsets, jobs, row_cost=topics), propagating, floats, doubles)
        best.topics[:] = order[best.topics]
        shares = propagating.rates[:, :topics].astype(np.float64)
        shares /= shares.sum(axis=1, keepdims=True)
        places = np.argsort(order)
        return Inferred(propagating.n_dk.take(places, axis=1) * scales[:, None], shares.take(places, axis=1))
