"""How many topics."""

import math
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.comparison import best_matches
from topiccli.analysis.perplexity import Completion
from topiccli.analysis.quality import Coherence, likeness
from topiccli.analysis.table import Bar, Table, View
from topiccli.corpus.analysed import analysed_chunks
from topiccli.corpus.store import Corpus
from topiccli.engine.training import Run
from topiccli.errors import InputError
from topiccli.models.fitting import fit_trial
from topiccli.models.inference import read_known
from topiccli.models.model import Model
from topiccli.models.options import FitOptions
from topiccli.runtime.progress import counted, hushed, note, task

TEST_SHARE = 0.15
LEVEL = 0.01  # perplexities this close count as equal
ELBOW = 0.3  # of the slope before it, with both axes in logs
NPMI_NOISE = 0.01  # about what another seed changes


class Trial(NamedTuple):
    topics: int
    perplexity: float
    npmi: float
    stability: float | None  # the mean cosine of matched topics from two seeds


class Choice(NamedTuple):
    trials: list[Trial]
    topics: int
    reason: str


def choose(corpus: Corpus, options: FitOptions, grid: list[int], seeds: int, jobs: int) -> Choice:
    # Copies of a document stay on one side.
    texts, text_of = np.unique(corpus.hashes[:, 0], return_inverse=True)
    if len(texts) < 10:
        raise InputError(f"choose-k needs at least 10 different documents, to hold some out; there are {len(texts)}.")
    is_test = np.random.default_rng(options.seed).permutation(len(texts))[text_of] < TEST_SHARE * len(texts)
    note(f"Holding out {counted(is_test.sum(), 'document')} of {len(is_test):,}.")
    trials, done = [], 0
    with task("Trying each K") as advance, hushed():
        for topics in sorted(grid, reverse=True):  # if one is too many, say so at once
            models = []
            for seed in range(options.seed, options.seed + seeds):
                models.append(fit_trial(corpus, replace(options, topics=topics, seed=seed), Run(jobs), ~is_test))
                advance(done := done + 1, seeds * len(grid))
            trials.append(_trial(models, corpus, is_test, jobs))
    return Choice(trials[::-1], *recommend(trials[::-1]))


def recommend(trials: list[Trial]) -> tuple[int, str]:
    """Trials are in order of K."""
    lowest = min(trial.perplexity for trial in trials)
    pick = next(trial for trial in trials if trial.perplexity <= (1 + LEVEL) * lowest)
    reason = f"more topics lower the held-out perplexity by less than {LEVEL:.0%}"
    slopes = [math.log(a.perplexity / b.perplexity) / math.log(b.topics / a.topics) for a, b in pairwise(trials)]
    for trial, (before, after) in zip(trials[1:], pairwise(slopes), strict=False):
        if trial.topics < pick.topics and after < ELBOW * before and before > LEVEL:
            pick, reason = trial, "beyond it, the held-out perplexity falls far more slowly"
    if pick is trials[-1]:
        best = max(trial.npmi for trial in trials)
        pick = next(trial for trial in reversed(trials) if trial.npmi >= best - NPMI_NOISE)
        reason = (
            "perplexity keeps falling, as is usual on real text, so coherence decides, and this is "
            f"the most topics with an NPMI within {NPMI_NOISE} of the best"
        )
    reason = f"K = {pick.topics} is recommended: {reason}."
    if pick.stability is not None:
        reason += f" Its topics have a stability of {pick.stability:.2f} across seeds (1 is identical)."
    if pick is trials[-1] or (pick is trials[0] and pick.topics > 1):
        reason += f" It is at the edge of the grid, so try {'larger' if pick is trials[-1] else 'smaller'} values too."
    return pick.topics, reason


def choice_table(choice: Choice) -> Table:
    rows = [[*trial[:3], "yes" if trial.topics == choice.topics else "no", trial.stability] for trial in choice.trials]

    def views() -> list[View]:
        perplexity, npmi = (_bars([trial[field] for trial in choice.trials]) for field in (1, 2))
        chart = (
            [t.topics, t.perplexity, left, t.npmi, right, t.stability, "◀" * (t.topics == choice.topics)]
            for t, left, right in zip(choice.trials, perplexity, npmi, strict=True)
        )
        return [View(["topics", "perplexity ↓", "", "npmi ↑", "", "stability ↑", ""], chart)]

    return Table(["topics", "perplexity", "npmi", "recommended", "stability"], rows, views)


def _trial(models: list[Model], corpus: Corpus, is_test: NDArray[np.bool_], jobs: int) -> Trial:
    scorers = [(Completion(model, jobs), Coherence(model)) for model in models]
    start = 0
    for documents, stream, counts in read_known(models[0], analysed_chunks(corpus)):
        held = stream.where(is_test[start + stream.documents()])
        start += len(documents)
        for completion, coherence in scorers:
            completion.add(held)
            coherence.add(counts)
    perplexities = [perplexity for completion, _ in scorers if (perplexity := completion.perplexity())]
    if not perplexities:
        raise InputError("No held-out document has two known tokens, so there is nothing to score. Add documents.")
    npmi = np.mean([coherence.by_topic() for _, coherence in scorers])
    alike = [likeness(*pair) for pair in combinations(models, 2)]
    stability = float(np.mean([each[best_matches(each)] for each in alike])) if alike else None
    return Trial(models[0].topics, float(np.mean(perplexities)), float(npmi), stability)


def _bars(values: list[Any]) -> list[Bar]:
    """From the lowest to the highest, since the differences are what matters."""
    low, high = min(values), max(values)
    return [Bar(0.1 + 0.9 * (value - low) / (high - low or 1)) for value in values]
