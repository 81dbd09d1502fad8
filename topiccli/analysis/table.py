"""Every command's result."""

from topiccli.analysis.ranking import leading_terms
from topiccli.models.model import Model
from topiccli.output.table import Bar, Marked, Percent, Table, View
from topiccli.runtime.tsv import Cell

__all__ = ["Bar", "Marked", "Percent", "Table", "View", "label_cell", "label_column", "topic_names"]


def label_column(model: Model) -> list[str]:
    return ["label"] if any(model.labels) else []


def label_cell(model: Model, topic: int | None) -> list[Cell]:
    """Topics count from 0 here, and from 1 in all output."""
    return [None if topic is None else model.labels[topic]] if any(model.labels) else []


def topic_names(model: Model) -> list[str]:
    """Each topic's number, and its label or first terms."""
    first = ("・".join(model.vocabulary[term] for term in terms) for terms in leading_terms(model, 3))
    return [f"{n} {label or terms}" for n, (label, terms) in enumerate(zip(model.labels, first, strict=True), 1)]
