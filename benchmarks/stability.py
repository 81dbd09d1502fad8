"""Whether topics come back, and whether their stability foretells it."""

import sys
from itertools import combinations, pairwise

import numpy as np
from measuring import arguments, measure, row
from scipy.optimize import linear_sum_assignment
from scipy.stats import spearmanr

import topiccli

SEEDS = (1, 2, 3, 4)
BANDS = (0, 0.6, 0.7, 0.8, 0.9, 1.01)
RECURS = 0.7  # the least cosine of two topics' sets of documents


def top_topics(model, documents, **options):
    """A row for each document, with a 1 under its top topic."""
    numbers = [each["topic"] or 0 for each in topiccli.assign(model, documents, **options)]
    return np.eye(model.topics + 1)[numbers, 1:]


def matched(table):
    return table[linear_sum_assignment(table, maximize=True)]


def foretold(texts, topics):
    """For each topic of each fit, its stability and its cosine with its match in each other fit."""
    parts = {seed: [text for number, text in enumerate(texts) if number % 10 != seed] for seed in SEEDS}
    models = [topiccli.fit("lda", part, topics=topics, seed=seed) for seed, part in parts.items()]
    members = [top_topics(model, texts) for model in models]
    members = [each / np.maximum(np.linalg.norm(each, axis=0), 1) for each in members]
    for model, own in zip(models, members, strict=True):
        cosines = [matched(own.T @ other) for other in members if other is not own]
        yield from np.column_stack([model.stability, *cosines])


def agreement_across_seeds(split, topics):
    lines = {"pretokenized": True, "split": "line"}
    models = [topiccli.fit("lda", split / "train.txt", topics=topics, seed=seed, min_df=1, **lines) for seed in SEEDS]
    members = [top_topics(model, split / "test.txt", **lines) for model in models]
    return np.mean([matched(first.T @ second).sum() / len(first) for first, second in combinations(members, 2)])


if __name__ == "__main__":
    options = arguments(__doc__).parse_args()
    sys.path.insert(0, str(options.data / "referee"))
    import groups

    sets = {name: ([text for _, text in rows], len(dict(rows))) for name, rows in groups.standard_sets().items()}
    sets["an eighth of the survey"] = ([text for _, text in groups.answers()][::8], 20)
    found = np.vstack([list(foretold(*each)) for each in sets.values()])
    stability = found[:, 0]
    cosines = found[:, 1:]
    row("rank correlation", spearmanr(stability, cosines.mean(axis=1)).statistic)
    for low, high in pairwise(BANDS):
        band = cosines[(low <= stability) & (stability < high)]
        row(f"{low} to {high}", len(band), band.mean(), np.mean(band >= RECURS))

    split = options.work / "livedoor"
    if not split.exists():
        measure([sys.executable, options.data / "referee/prepare.py", "livedoor", split])
    row("livedoor, 20", agreement_across_seeds(split, 20))
