"""Ways to order a topic's terms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.messages import msg, option_named
from topiccli.models.model import Model

DEFAULT_RANK = "distinctive"
RELEVANCE = 0.6  # the λ at which people named topics best in Sievert and Shirley's study
EXCLUSIVITY = 0.7  # its weight in FREX
_PRIOR_TOKENS = 10
_TINY = np.float32(1e-30)


def top_of(scores: NDArray[Any], top: int | None) -> NDArray[np.intp]:
    """For each row, the columns with the highest scores, best first; of equals, the earliest."""
    if top is None or top >= scores.shape[1]:
        return np.argsort(-scores, axis=1, kind="stable")
    least = np.partition(scores, -top, axis=1)[:, -top, None]
    rows, columns = np.nonzero(scores >= least)
    order = np.lexsort((-scores[rows, columns], rows))
    firsts = np.searchsorted(rows, np.arange(len(scores)))
    return np.asarray(columns[order][firsts[:, None] + np.arange(top)])


def leading_terms(model: Model, top: int) -> NDArray[np.intp]:
    """K × top: the terms by which each topic is listed and named."""
    return top_of(term_scores(model, DEFAULT_RANK), top)


def is_by_loading(model: Model, rank: str) -> bool:
    return not model.family.has_probabilities and rank in (DEFAULT_RANK, "probability")


def term_scores(model: Model, rank: str, weight: float = RELEVANCE) -> NDArray[Any]:
    """K × V, higher first.

    Relevance, with `weight` as λ, is from Sievert and Shirley 2014, LDAvis; FREX from Bischof and Airoldi 2012,
    Summarizing topical content with word frequency and exclusivity; lift from Taddy 2012, On estimation and selection.
    """
    if rank == "probability" or is_by_loading(model, rank):
        return model.topic_word
    model.require_probabilities(msg("{names}", names=option_named("rank", rank)))
    if rank == "distinctive":
        return _distinctiveness(model)
    if rank == "frex":
        frequent = _quantiles(model.topic_word)
        exclusive = _quantiles(model.topic_word / (model.topic_word.sum(axis=0, dtype=np.float64) + _TINY))
        return np.asarray(1 / (EXCLUSIVITY / exclusive + (1 - EXCLUSIVITY) / frequent))
    if rank == "lift":
        return np.asarray(settled_topics_of_terms(model) / model.topic_share[:, None])
    return np.asarray(np.log(model.topic_word + _TINY) - (1 - weight) * np.log(model.term_probability() + _TINY))


def topics_of_terms(model: Model) -> NDArray[np.float64]:
    """P(z | w), K × V."""
    joint = (model.topic_word + _TINY) * model.topic_share[:, None]
    return np.asarray(joint / joint.sum(axis=0))


def settled_topics_of_terms(model: Model) -> NDArray[np.float64]:
    """K × V: P(z | w) drawn towards P(z) for rare terms, or a term seen twice would beat every other."""
    tokens = model.term_probability() * model.options["mean_length"] * len(model.history.documents)
    return np.asarray(
        (topics_of_terms(model) * tokens + _PRIOR_TOKENS * model.topic_share[:, None]) / (tokens + _PRIOR_TOKENS)
    )


def _distinctiveness(model: Model) -> NDArray[np.float32]:
    """K × V: P(w | z) log(P(w | z) / P(w)) for the terms that are likelier in the topic than overall.

    The rest follow by their log probability, which is negative. The formula would put first those that it never uses.
    A term leads in at most a third of the topics, those where it is likeliest, and in the others is among the rest.
    """
    overall = model.term_probability() + _TINY
    scores = np.empty_like(model.topic_word)
    for topic, row in enumerate(model.topic_word):
        own = row.astype(np.float64) + _TINY
        scores[topic] = np.where(own > overall, own * np.log(own / overall), np.log(own))
    most = max(model.topics // 3, 1)
    widespread = np.flatnonzero((scores > 0).sum(axis=0) > most)
    lesser = np.argsort(-scores[:, widespread], axis=0, kind="stable")[most:]
    scores[lesser, widespread] = np.log(model.topic_word[lesser, widespread] + _TINY)
    return scores


def _quantiles(values: NDArray[Any]) -> NDArray[np.float64]:
    return np.array([np.searchsorted(np.sort(row), row, side="right") / len(row) for row in values])
