"""How far an update moved each topic."""

from typing import NamedTuple

import numpy as np

from topiccli.analysis.ranking import top_of
from topiccli.models.model import Model

_RISING_TERMS = 5


class Movement(NamedTuple):
    share: float
    share_before: float
    moved: float  # the part of the topic's probability that went to other terms: 0 is unchanged, and 1 all new
    rising_terms: list[str]


def movements(before: Model, after: Model) -> list[Movement]:
    """One for each topic."""
    new_terms = len(after.vocabulary) - len(before.vocabulary)
    change = after.topic_word - np.pad(before.topic_word, ((0, 0), (0, new_terms)))  # K × V
    moved = change.clip(0).sum(axis=1).tolist()
    rising = [
        [after.vocabulary[term] for term in terms if change[topic, term] > 0]
        for topic, terms in enumerate(top_of(change, _RISING_TERMS))
    ]
    return list(map(Movement, after.mean_shares().tolist(), before.mean_shares().tolist(), moved, rising))
