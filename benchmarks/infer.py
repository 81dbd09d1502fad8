"""`assign` beside tomotopy's `infer`, each against a long Gibbs run under its own model. peers.py runs this."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from tomotopy import LDAModel

COMPARED = 100  # test documents
SWEEPS, BURN_IN = 400, 100


def reference(documents, topic_word, vocabulary, alpha):
    """Posterior mean shares with the topics fixed; all documents step together."""
    index, random = {term: number for number, term in enumerate(vocabulary)}, np.random.default_rng(0)
    lengths, rows = np.array([len(terms) for terms in documents]), np.arange(len(documents))
    words = np.array([[index[term] for term in terms] + [0] * (lengths.max() - len(terms)) for terms in documents])
    z, counts, total = np.zeros_like(words), np.zeros((len(documents), len(alpha))), 0
    phi = np.ascontiguousarray(topic_word.T)
    for sweep in range(SWEEPS):
        for place in range(words.shape[1]):
            live = rows[lengths > place]
            counts[live, z[live, place]] -= sweep > 0
            weights = ((counts[live] + alpha) * phi[words[live, place]]).cumsum(axis=1)
            z[live, place] = (weights < random.random((len(live), 1)) * weights[:, -1:]).sum(axis=1)
            counts[live, z[live, place]] += 1
        total += counts * (sweep >= BURN_IN)
    return (total / (SWEEPS - BURN_IN) + alpha) / (lengths[:, None] + alpha.sum())


def distance(found, exact):
    return np.abs(found - exact).sum(axis=1).mean() / 2


if __name__ == "__main__":
    work, python = Path(sys.argv[1]), sys.argv[2]
    train, test = (
        [line.split() for line in (work / f"livedoor/{n}.txt").read_text().splitlines()] for n in ("train", "test")
    )
    test = [terms[:300] for terms in test[:: len(test) // COMPARED]]

    peer = LDAModel(k=50, seed=1)
    for terms in train:
        peer.add_doc(terms)
    peer.train(100, workers=2)
    made, started = [peer.make_doc(terms) for terms in train], time.perf_counter()
    peer.infer(made, workers=2)
    seconds = time.perf_counter() - started
    topics = np.array([peer.get_topic_word_dist(k) for k in range(50)])
    shares = np.array(peer.infer([peer.make_doc(terms) for terms in test], workers=2)[0])
    exact = reference(test, topics, peer.used_vocabs, peer.alpha)
    print(f"infer: {seconds:.2f} s, distance {distance(shares, exact):.4f}")

    path = work / "lda-livedoor-50-1.npz"
    assign, model, started = [python, "-m", "topiccli", "assign", path, "-q"], np.load(path), time.perf_counter()
    subprocess.run([*assign, work / "livedoor.corpus"], check=True, stdout=subprocess.DEVNULL)
    seconds, text = time.perf_counter() - started, "\n".join(map(" ".join, test))
    lines = subprocess.run([*assign, "-", "--split", "line"], input=text, text=True, capture_output=True).stdout
    shares = np.array([line.split("\t")[4:] for line in lines.splitlines()[1:]], float)
    alpha = np.array(json.loads(str(model["settings"]))["priors"]["alpha"])
    exact = reference(test, model["topic_word"], model["vocabulary"], alpha)
    print(f"assign: {seconds:.2f} s, distance {distance(shares, exact):.4f}")
