"""Mean topic shares by group or period."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from topiccli.analysis.dates import period_of, read_date
from topiccli.analysis.table import Bar, Percent, Table, View, label_cell, label_column, topic_names
from topiccli.corpus.metadata import Metadata
from topiccli.errors import InputError
from topiccli.models.inference import Scored
from topiccli.models.model import Model
from topiccli.runtime.progress import counted, note
from topiccli.runtime.tsv import Cell, beside
from topiccli.sources.columns import listed
from topiccli.sources.document import Document
from topiccli.terms.normalize import fold


class Breakdown(NamedTuple):
    groups: list[str]
    documents: list[int]
    share: NDArray[np.float64]  # groups × K
    low: NDArray[np.float64]  # a 95% interval of the mean; 0 to 1 for a single document
    high: NDArray[np.float64]


class Grouping:
    """Sums shares by the value of one metadata column as documents stream past."""

    def __init__(self, column: str, period: str | None = None) -> None:
        self.column, self.period = column, period
        self.sums: dict[str, NDArray[np.float64]] = {}  # rows: documents, shares, their squares
        self.left_out = 0
        self._periods = {"": ""}

    def add(self, scored: Scored) -> None:
        members: dict[str, list[int]] = {}
        for row, (document, tokens) in enumerate(zip(scored.documents, scored.tokens.tolist(), strict=True)):
            if tokens and (group := self._group(document)):
                members.setdefault(group, []).append(row)
            else:
                self.left_out += 1
        for group, rows in members.items():
            shares = scored.shares[rows]
            self.sums[group] = self.sums.get(group, 0) + np.array([(shares**power).sum(axis=0) for power in range(3)])

    def breakdown(self) -> Breakdown:
        groups = sorted(self.sums, key=_natural_order)
        n, first, second = np.array([self.sums[group] for group in groups]).transpose(1, 0, 2)
        mean, freedom = first / n, np.maximum(n - 1, 1)
        error = np.sqrt(np.maximum(second - n * mean**2, 0) / freedom / n)
        margin = np.where(n > 1, stdtrit(freedom[:, :1], 0.975) * error, 1)
        return Breakdown(
            groups, n[:, 0].astype(int).tolist(), mean, (mean - margin).clip(0), (mean + margin).clip(max=1)
        )

    def _group(self, document: Document) -> str:
        value = document.metadata.get(self.column, "").strip()
        if self.period and value not in self._periods:
            try:
                self._periods[value] = period_of(read_date(value), self.period)
            except (ValueError, OverflowError) as error:
                raise InputError(f"{document.id}: {value[:40]} in {self.column} {error}.") from None
        return self._periods[value] if self.period else value


def column_named(asked: str, metadata: Metadata) -> str:
    """Whatever its letter case or width, and with or without the prefix that `assign` may add."""
    columns = {fold(prefix + name): name for prefix in ("meta_", "") for name in metadata.values}
    if fold(asked) not in columns:
        found = (
            f"The columns are {listed(metadata.values)}" if columns else "Add some with --metadata or --header-lines"
        )
        raise InputError(f"The documents have no metadata column {asked}. {found}.")
    return columns[fold(asked)]


def share_table(model: Model, scored: Iterable[Scored], column: str, period: str | None) -> Table:
    model.require_probabilities("shares")
    grouping = Grouping(column, period)
    for some in scored:
        grouping.add(some)
    if not grouping.sums:
        raise InputError(f"No document has both a value in {column} and a token that the model knows.")
    if grouping.left_out:
        note(f"Left out {counted(grouping.left_out, 'document')} with no {column} or no known token.")
    groups, documents, *values = grouping.breakdown()
    table = np.stack(values, axis=2).tolist()  # group, topic, then share, low and high

    def rows() -> Iterator[list[Cell]]:
        for group, count, topics in zip(groups, documents, table, strict=True):
            for k, numbers in enumerate(topics):
                yield [group, k + 1, *numbers, count, *label_cell(model, k)]

    def views() -> Iterator[View]:
        longest = values[0].max()
        for k, name in enumerate(topic_names(model)):
            chart = (
                [group, *map(Percent, topics[k]), count, Bar(topics[k][0] / longest)]
                for group, count, topics in zip(groups, documents, table, strict=True)
            )
            yield View([column, "share", "low", "high", "documents", ""], chart, f"Topic {name}")

    *fixed, first = beside(["topic", "share", "low", "high", "documents", *label_column(model)], [column])
    return Table([first, *fixed], rows(), views)


def _natural_order(text: str) -> list[tuple[int, str]]:
    """2 before 10."""
    return [(len(part.lstrip("0")) if part.isdigit() else 0, part.lstrip("0")) for part in re.split(r"(\d+)", text)]
