"""Documents drawn from a model."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from topiccli.analysis.table import Table
from topiccli.analysis.vocabulary import spaced
from topiccli.models.model import Model
from topiccli.runtime.progress import note, task

_BLOCK_TOKENS = 2_000_000


def generated_table(model: Model, documents: int, length: float | None, seed: int) -> Table:
    model.require_probabilities("generate")
    drawn = enumerate(_draw(model, documents, length or model.options["mean_length"], seed), 1)
    options = model.rules.options
    if options.pairs or options.separator:  # items may hold spaces
        note("To fit on these, add --pairs id,item,count.")
        pairs = ((n, model.vocabulary[item], count) for n, items in drawn for item, count in Counter(items).items())
        return Table(["id", "item", "count"], pairs)
    note("To fit on these, add --pretokenized.")
    terms = spaced(model.vocabulary)
    return Table(["id", "terms"], ([n, " ".join(map(terms.__getitem__, tokens))] for n, tokens in drawn))


def _draw(model: Model, documents: int, length: float, seed: int) -> Iterator[list[int]]:
    """Shares from the Dirichlet prior, a topic for each token, then its term."""
    random, alpha = np.random.default_rng(seed), model.family.share_prior(model)
    cumulative = np.cumsum(model.topic_word, axis=1, dtype=np.float64)
    size = max(1, int(_BLOCK_TOKENS / (length + model.topics)))
    with task("Drawing") as advance:
        for start in range(0, documents, size):
            lengths = 1 + random.poisson(max(length - 1, 0), min(size, documents - start))
            counts = random.multinomial(lengths, random.dirichlet(alpha, len(lengths)))
            terms = [
                np.searchsorted(row, random.random(total) * row[-1])
                for row, total in zip(cumulative, counts.sum(axis=0), strict=True)
            ]
            owners = np.repeat(np.tile(np.arange(len(lengths)), model.topics), counts.T.ravel())
            tokens = np.concatenate(terms)[np.argsort(owners + random.random(len(owners)))].tolist()
            yield from (tokens[first:end] for first, end in pairwise([0, *np.cumsum(lengths).tolist()]))
            advance(start + size, documents)
