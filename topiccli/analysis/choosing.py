"""How many topics."""

import math
from dataclasses import replace
from enum import Enum, auto
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.comparison import best_matches
from topiccli.analysis.perplexity import Completion
from topiccli.analysis.quality import Coherence, similarities
from topiccli.corpus.analysed import analysed_chunks
from topiccli.corpus.identity import text_hashes
from topiccli.corpus.passages import cut
from topiccli.corpus.store import Corpus
from topiccli.engine.training import Run
from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.models.family import Chosen, Family
from topiccli.models.fitting import fit_trial
from topiccli.models.inference import read_known
from topiccli.models.model import Model
from topiccli.models.passages import rows_of, size_of, with_passage_size
from topiccli.runtime.progress import hushed, note, task

FEWEST_TEXTS = 10
TEST_SHARE = 0.15
LEVEL = 0.01  # perplexities this close count as equal
ELBOW = 0.3  # of the slope before it, with both axes in logs
NPMI_NOISE = 0.01  # about what another seed changes


class Trial(NamedTuple):
    topics: int
    perplexity: float
    npmi: float
    stability: float | None  # the mean cosine of matched topics from two seeds


class Reason(Enum):
    LEVELS_OFF = auto()
    HAS_ELBOW = auto()
    IS_COHERENT = auto()


class Choice(NamedTuple):
    trials: list[Trial]  # in order of K
    recommended: Trial
    reason: Reason

    @property
    def may_be_larger(self) -> bool:
        return self.recommended is self.trials[-1]

    @property
    def may_be_smaller(self) -> bool:
        return self.recommended is self.trials[0] and self.recommended.topics > 1


def choose(corpus: Corpus, family: Family[Chosen], options: Chosen, grid: list[int], seeds: int, jobs: int) -> Choice:
    is_test = _held_out(corpus, options.seed)
    note(msg("Holding out {count:,} of {total:,} documents.", count=int(is_test.sum()), total=len(is_test)))
    options = with_passage_size(corpus, family, replace(options, topics=max(grid)))  # the same for every K
    rows_of(corpus, options)  # for its note, since the trials are hushed
    trials: list[Trial] = []
    with task(msg("Trying each K")) as advance, hushed():
        for topics in sorted(grid, reverse=True):  # if one is too many, say so at once
            models = []
            for seed in range(options.seed, options.seed + seeds):
                tried = replace(options, topics=topics, seed=seed)
                models.append(fit_trial(corpus, family, tried, Run(jobs), ~is_test))
                advance(seeds * len(trials) + len(models), seeds * len(grid))
            trials.append(_trial(models, corpus, is_test, size_of(options), jobs))
    return choice_among(trials[::-1])


def choice_among(trials: list[Trial]) -> Choice:
    """Trials are in order of K."""
    lowest = min(trial.perplexity for trial in trials)
    level = next(trial for trial in trials if trial.perplexity <= (1 + LEVEL) * lowest)
    slopes = [_slope(fewer, more) for fewer, more in pairwise(trials)]
    for trial, (before, after) in zip(trials[1:], pairwise(slopes), strict=False):
        if trial.topics < level.topics and after < ELBOW * before and before > LEVEL:
            return Choice(trials, trial, Reason.HAS_ELBOW)
    if level is not trials[-1]:
        return Choice(trials, level, Reason.LEVELS_OFF)
    best = max(trial.npmi for trial in trials)
    coherent = next(trial for trial in reversed(trials) if trial.npmi >= best - NPMI_NOISE)
    return Choice(trials, coherent, Reason.IS_COHERENT)


def _slope(fewer: Trial, more: Trial) -> float:
    return math.log(fewer.perplexity / more.perplexity) / math.log(more.topics / fewer.topics)


def _held_out(corpus: Corpus, seed: int) -> NDArray[np.bool_]:
    """For each document. Copies of a text stay on one side."""
    texts, text_of = np.unique(text_hashes(corpus.hashes), return_inverse=True)
    if len(texts) < FEWEST_TEXTS:
        raise InputError(
            msg(
                "{command.choose_k} needs at least {fewest} different documents, to hold some out; there are {count}.",
                fewest=FEWEST_TEXTS,
                count=len(texts),
            )
        )
    return np.random.default_rng(seed).permutation(len(texts))[text_of] < TEST_SHARE * len(texts)


def _trial(
    models: list[Model], corpus: Corpus, is_test: NDArray[np.bool_], passage_size: int | None, jobs: int
) -> Trial:
    """The models differ only in their seeds, so they share a vocabulary. They are scored on what they fit."""
    completions = [Completion(model, jobs) for model in models]
    coherences = [Coherence(model) for model in models]
    start = 0
    for known in read_known(models[0], analysed_chunks(corpus)):
        held_out = known.stream.where(is_test[start + known.stream.documents()])
        start += len(known.documents)
        counts = known.counts
        if passage_size:
            held_out = cut(held_out, passage_size).stream
            counts = cut(known.stream, passage_size).stream.counts(counts.shape[1])
        for completion, coherence in zip(completions, coherences, strict=True):
            completion.add(held_out)
            coherence.add(counts)
    perplexities = [perplexity for completion in completions if (perplexity := completion.perplexity())]
    if not perplexities:
        raise InputError(msg("No held-out document has two known tokens, so there is nothing to score. Add documents."))
    npmi = float(np.mean([coherence.by_topic() for coherence in coherences]))
    return Trial(models[0].topics, float(np.mean(perplexities)), npmi, _stability(models))


def _stability(models: list[Model]) -> float | None:
    pairs = [similarities(first, second) for first, second in combinations(models, 2)]
    return float(np.mean([similarity[best_matches(similarity)] for similarity in pairs])) if pairs else None
