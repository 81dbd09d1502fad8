"""How well models complete test documents, each with its own prior. Lower is better.

Half of a document's tokens give its shares, and the other half are scored.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from measuring import row
from scipy import sparse

from topiccli.engine.batches import Batch, entry_rows, split_tokens, with_values
from topiccli.models.model import Model


def counts_of(path, vocabulary):
    columns = {term: column for column, term in enumerate(vocabulary)}
    lines = path.read_text("utf-8").splitlines()
    tokens = [
        (number, columns[term]) for number, line in enumerate(lines) for term in line.split(" ") if term in columns
    ]
    return sparse.csr_array((np.ones(len(tokens), np.float32), np.transpose(tokens)), (len(lines), len(columns)))


def completed(model, path):
    """The perplexity, and the seconds of processor time that the shares took."""
    counts = counts_of(path, model.vocabulary)
    seen = with_values(counts.copy(), split_tokens(counts, 0.5, np.random.default_rng(0)))
    unseen = counts.data - seen.data
    seen.eliminate_zeros()
    inference = model.family.inference(model, 1)
    inference.infer(Batch.of(seen[:1]))  # loads the kernels
    started = time.process_time()
    shares = inference.infer(Batch.of(seen)).shares
    seconds = time.process_time() - started
    probabilities = np.einsum("ik,ik->i", shares[entry_rows(counts)], model.topic_word.T[counts.indices])
    return float(np.exp(-np.average(np.log(probabilities), weights=unseen))), seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path, help="a document a line, as terms with spaces between them")
    parser.add_argument("models", type=Path, nargs="+", help="fitted on one corpus, with no covariates")
    options = parser.parse_args()
    for path in options.models:
        row(path.name, *completed(Model.load(path), options.test))
