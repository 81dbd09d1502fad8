"""How topics relate, within a model or across two."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiccli.analysis.quality import likeness
from topiccli.analysis.ranking import leading_terms, top_of
from topiccli.analysis.table import Table, View, topic_names
from topiccli.models.model import Model
from topiccli.models.moments import Moments, correlations
from topiccli.runtime.tsv import Cell

SAME_TOPIC = 0.5  # the least cosine of a match
_COMPARED_TERMS = 20


def closest_pairs(model: Model, moments: Moments, top: int | None) -> list[tuple[int, int, float, float]]:
    """Each topic with its nearest by terms and its nearest in documents, and those two measures."""
    measures = likeness(model, model), correlations(moments)
    nearest = (top_of(each - 3 * np.eye(model.topics), top)[:, : model.topics - 1] for each in measures)
    pairs = {(min(k, j), max(k, j)) for rows in nearest for k, row in enumerate(rows.tolist()) for j in row}
    return [(k, j, float(measures[0][k, j]), float(measures[1][k, j])) for k, j in sorted(pairs)]


def best_matches(alike: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(alike, maximize=True)


def within_table(model: Model, top: int | None) -> Table:
    model.require_probabilities("compare")
    pairs, terms = sorted(closest_pairs(model, model.share_moments, top), key=lambda pair: -pair[2]), _top_terms(model)
    rows = [[k + 1, j + 1, *rest, _shared(terms[k], terms[j]), *_labels(model, k, model, j)] for k, j, *rest in pairs]

    def views() -> list[View]:
        names = topic_names(model)
        by_terms = [[names[k], names[j], alike, _shared(terms[k], terms[j])] for k, j, alike, _ in pairs]
        by_documents = [[names[k], names[j], r] for k, j, _, r in sorted(pairs, key=lambda pair: -pair[3])]
        return [
            View(["topic", "other", "cosine", "shared terms"], by_terms[: model.topics], "Topics that share terms"),
            View(["topic", "other", "correlation"], by_documents[: model.topics], "Topics that occur together"),
        ]

    return Table(["topic", "other", "similarity", "together", "shared_terms", *_label_columns(model)], rows, views)


def across_table(first: Model, second: Model) -> Table:
    for model in (first, second):
        model.require_probabilities("compare")
    alike, here, there = likeness(first, second), _top_terms(first), _top_terms(second)
    matches = zip(*(side.tolist() for side in best_matches(np.where(alike >= SAME_TOPIC, alike, 0))), strict=True)
    partner = {k: j for k, j in matches if alike[k, j] >= SAME_TOPIC}
    found: list[tuple[Any, Any, float, str, str]] = [
        (k, partner[k], alike[k, partner[k]], "matched", _shared(here[k], there[partner[k]]))
        if k in partner
        else (k, None, alike[k].max(), "gone", " ".join(here[k][:8]))
        for k in range(first.topics)
    ]
    new = sorted(set(range(second.topics)) - set(partner.values()))
    found += [(None, j, alike[:, j].max(), "new", " ".join(there[j][:8])) for j in new]
    rows = [[_number(k), _number(j), float(c), *rest, *_labels(first, k, second, j)] for k, j, c, *rest in found]
    return Table(["topic", "other", "similarity", "status", "terms", *_label_columns(first, second)], rows)


def _top_terms(model: Model) -> list[list[str]]:
    return [[model.vocabulary[term] for term in terms] for terms in leading_terms(model, _COMPARED_TERMS)]


def _shared(these: list[str], those: list[str]) -> str:
    return " ".join([term for term in these if term in those][:8])


def _number(topic: int | None) -> int | None:
    return None if topic is None else topic + 1


def _label_columns(*models: Model) -> list[str]:
    return ["label", "other_label"] if any(any(model.labels) for model in models) else []


def _labels(first: Model, k: int | None, second: Model, j: int | None) -> list[Cell]:
    cells: list[Cell] = [None if k is None else first.labels[k], None if j is None else second.labels[j]]
    return cells[: len(_label_columns(first, second))]
