"""Milliseconds a pass of the fitting loop on a stored corpus, by model, K and threads."""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from measuring import row

from topiccli.corpus.store import Corpus
from topiccli.engine.kernels.compiling import use_threads
from topiccli.engine.loading import Selection, corpus_loaders
from topiccli.engine.shards import Host
from topiccli.models.consensus.start import find_consensus
from topiccli.models.methods.em import Em
from topiccli.models.methods.lda_gibbs import GibbsLDA
from topiccli.models.problem import Problem
from topiccli.models.weighting import Weighting

METHODS = {"Em": partial(Em, beta=0.8), "GibbsLDA": GibbsLDA}
PASSES = 10


def milliseconds(method, loaders):
    """By the number of threads. One and two take turns, so that both meet the same machine."""
    host = Host(loaders, jobs=2)
    use_threads(2)
    host.prepare(method.preparation())
    method.start(host)
    seconds = {1: [], 2: []}
    for jobs in (2, 1) * 3:
        host.jobs = jobs
        started = time.perf_counter()
        for _ in range(PASSES):
            method.advance(host)
        seconds[jobs].append(time.perf_counter() - started)
    return {jobs: float(np.median(each)) * 1000 / PASSES for jobs, each in seconds.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = Corpus.open(parser.parse_args().corpus)
    terms = len(corpus.vocabulary.terms)
    everything = Selection(
        columns=np.arange(terms, dtype=np.int32),
        terms=terms,
        weigh=Weighting("count").apply,
    )
    loaders = corpus_loaders(corpus, everything, sys.maxsize)
    for name, topics in (("Em", 50), ("GibbsLDA", 50), ("GibbsLDA", 100), ("GibbsLDA", 1000)):
        problem = Problem(terms, topics, shards=1, seed=0, iterations=1000)
        problem = problem.starting_from(find_consensus(problem, loaders[0].load().counts, None, jobs=2).start)
        by_threads = milliseconds(METHODS[name](problem), loaders)
        row(name, topics, by_threads[1], by_threads[2], by_threads[1] / by_threads[2])
