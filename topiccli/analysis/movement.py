"""How far an update moved each topic."""

import numpy as np

from topiccli.analysis.ranking import top_of
from topiccli.analysis.table import Percent, Table, View, label_cell, label_column, topic_names
from topiccli.models.model import Model
from topiccli.runtime.tsv import Cell

_RISING = 5


def movement_table(before: Model, after: Model) -> Table:
    """`moved` is the share of a topic's probability that went to other terms: 0 is unchanged, and 1 all new."""
    added = len(after.vocabulary) - len(before.vocabulary)
    change = after.topic_word - np.pad(before.topic_word, ((0, 0), (0, added)))
    moved, shares, earlier = (
        change.clip(0).sum(axis=1).tolist(),
        after.mean_shares().tolist(),
        before.mean_shares().tolist(),
    )
    rising = [
        " ".join(after.vocabulary[term] for term in terms if change[k, term] > 0)
        for k, terms in enumerate(top_of(change, _RISING))
    ]
    rows: list[list[Cell]] = [
        [k + 1, shares[k], earlier[k], moved[k], rising[k], *label_cell(after, k)] for k in range(after.topics)
    ]

    def views() -> list[View]:
        brief = ([name, Percent(shares[k]), Percent(moved[k]), rising[k]] for k, name in enumerate(topic_names(after)))
        return [View(["topic", "share", "moved", "rising terms"], brief)]

    return Table(["topic", "share", "share_before", "moved", "rising_terms", *label_column(after)], rows, views)
