"""Milliseconds a pass of the fitting loop on a stored corpus, by model, K and threads."""

import argparse
import time
from pathlib import Path

import numpy as np
from measuring import row

from topiccli.corpus.store import Corpus
from topiccli.engine.batches import Weighting, cut_into_pieces
from topiccli.engine.kernels.compiling import use_threads
from topiccli.engine.method import Problem
from topiccli.engine.shards import Host
from topiccli.models.methods.em import Em
from topiccli.models.methods.lda_gibbs import GibbsLDA


def milliseconds(kind, pieces, topics):
    """Ten passes on one thread, then ten on two, three times over, so that both meet the same machine."""
    host, method = Host(pieces, 2), kind(Problem(pieces[0].terms, topics, 1, 0, iterations=1000, beta=0.8))
    use_threads(2)
    host.prepare(method.preparation(), None)
    method.start(host)
    seconds = {1: [], 2: []}
    for host.jobs in (2, 1) * 3:
        started = time.perf_counter()
        for _ in range(10):
            method.advance(host)
        seconds[host.jobs].append(time.perf_counter() - started)
    return [float(np.median(each)) * 100 for each in seconds.values()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = Corpus.open(parser.parse_args().corpus)
    terms, everything = len(corpus.vocabulary.terms), np.ones(len(corpus.hashes), bool)
    pieces = cut_into_pieces(corpus, everything, np.arange(terms, dtype=np.int32), terms, Weighting("count"), 2**40)
    for kind, topics in ((Em, 50), (GibbsLDA, 50), (GibbsLDA, 100), (GibbsLDA, 1000)):
        one, two = milliseconds(kind, pieces, topics)
        row(kind.__name__, topics, one, two, one / two)
