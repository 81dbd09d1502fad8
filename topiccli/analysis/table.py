"""Every command's result."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from topiccli.analysis.ranking import leading_terms
from topiccli.models.model import Model
from topiccli.runtime.tsv import Cell


class Percent(float):
    """A share, which a terminal shows as a percentage."""


class Bar(float):
    """A length from 0 to 1, which a terminal draws."""


class Marked(NamedTuple):
    """Text in parts, each with the topic whose colour it takes."""

    parts: list[tuple[str, int | None]]


class View(NamedTuple):
    """A table for people, narrow enough for 80 columns."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    title: str = ""


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]  # may be read only once
    views: Callable[[], Iterable[View]] | None = None  # shown on a terminal in its place
    percents: Collection[str] = ("share", "share_before", "document_share")  # in a workbook


def label_column(model: Model) -> list[str]:
    return ["label"] if any(model.labels) else []


def label_cell(model: Model, topic: int | None) -> list[Cell]:
    """Topics count from 0 here, and from 1 in all output."""
    return [None if topic is None else model.labels[topic]] if any(model.labels) else []


def topic_names(model: Model) -> list[str]:
    """Each topic's number, and its label or first terms."""
    first = ("・".join(model.vocabulary[term] for term in terms) for terms in leading_terms(model, 3))
    return [f"{n} {label or terms}" for n, (label, terms) in enumerate(zip(model.labels, first, strict=True), 1)]
