"""Mean topic shares by group or period."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from topiccli.analysis.ranking import top_of
from topiccli.analysis.table import Bar, Percent, Table, View, label_cell, label_column, topic_names
from topiccli.corpus.metadata import Metadata
from topiccli.errors import InputError
from topiccli.models.inference import Scored
from topiccli.models.model import Model
from topiccli.runtime.memo import Memo
from topiccli.runtime.progress import counted, note, warn
from topiccli.runtime.tsv import Cell, beside
from topiccli.sources.dates import period_of, periods_of, read_date
from topiccli.sources.document import Document

Group = tuple[str, ...]  # a value of each column


class Breakdown(NamedTuple):
    groups: list[Group]
    documents: list[int]
    share: NDArray[np.float64]  # groups × K
    low: NDArray[np.float64]  # a 95% interval of the mean; 0 to 1 for a single document
    high: NDArray[np.float64]


class Grouping:
    """Sums shares by the values of some metadata columns as documents stream past."""

    def __init__(self, columns: Sequence[str], period: str | None = None, dated: int = 0) -> None:
        """With a period, the column at `dated` is read as dates."""
        self.columns, self.period, self._dated = columns, period, dated
        self.sums: dict[Group, NDArray[np.float64]] = {}  # rows: documents, shares, their squares
        self.left_out: Counter[str] = Counter()  # by what the documents lack
        self._periods = Memo(lambda value: value and period_of(read_date(value), str(period)))

    def add(self, scored: Scored) -> None:
        members: dict[Group, list[int]] = {}
        for row, (document, tokens) in enumerate(zip(scored.documents, scored.tokens.tolist(), strict=True)):
            if not tokens:
                self.left_out["known token"] += 1
            elif all(group := self._group(document)):
                members.setdefault(group, []).append(row)
            else:
                self.left_out[self.columns[group.index("")]] += 1
        for group, rows in members.items():
            shares = scored.shares[rows]
            self.sums[group] = self.sums.get(group, 0) + np.array([(shares**power).sum(axis=0) for power in range(3)])

    def breakdown(self) -> Breakdown:
        groups = sorted(self.sums, key=lambda group: list(map(_natural_order, group)))
        n, first, second = np.array([self.sums[group] for group in groups]).transpose(1, 0, 2)
        mean, freedom = first / n, np.maximum(n - 1, 1)
        error = np.sqrt(np.maximum(second - n * mean**2, 0) / freedom / n)
        margin = np.where(n > 1, stdtrit(freedom[:, :1], 0.975) * error, 1)
        low, high = (mean - margin).clip(0), (mean + margin).clip(max=1)
        return Breakdown(groups, n[:, 0].astype(int).tolist(), mean, low, high)

    def _group(self, document: Document) -> Group:
        values = [" ".join(document.metadata.get(column, "").split()) for column in self.columns]
        if self.period:
            try:
                values[self._dated] = self._periods[values[self._dated]]
            except (ValueError, OverflowError) as error:
                value, column = values[self._dated], self.columns[self._dated]
                raise InputError(f"{document.id}: {value[:40]} in {column} {error}.") from None
        return tuple(values)


def grouping_by(asked: Sequence[str], period: str | None, metadata: Metadata) -> Grouping:
    """The period applies to the first column whose dates can give it."""
    columns = metadata.columns_named(asked)
    dated = (place for place, column in enumerate(columns) if period in periods_of(metadata.values[column]))
    return Grouping(columns, period, next(dated, 0))


def share_table(model: Model, scored: Iterable[Scored], grouping: Grouping, is_wide: bool) -> Table:
    model.require_probabilities("shares")
    for some in scored:
        grouping.add(some)
    columns, names = grouping.columns, topic_names(model)
    if not grouping.sums:
        raise InputError(f"No document has both a value in {' and '.join(columns)} and a token that the model knows.")
    groups, documents, *values = grouping.breakdown()
    for lacking, count in grouping.left_out.items():
        message = f"Left out {counted(count, 'document')} with no {lacking}."
        if lacking in columns and count > sum(documents):
            warn(f"{message} If its cells are merged, add --fill-down {lacking}.")
        else:
            note(message)
    numbers = np.stack(values, axis=2)  # group, topic, then share, low and high

    def rows() -> Iterator[list[Cell]]:
        for group, count, topics in zip(groups, documents, numbers, strict=True):
            if is_wide:
                yield [*group, count, *topics[:, 0].tolist()]
            else:
                yield from (
                    [*group, k + 1, *its, count, *label_cell(model, k)] for k, its in enumerate(topics.tolist())
                )

    def views() -> Iterator[View]:
        longest = values[0].max()
        for k, name in enumerate(names):
            chart = (
                [*group, *map(Percent, its), count, Bar(its[0] / longest)]
                for group, count, its in zip(groups, documents, numbers[:, k].tolist(), strict=True)
            )
            yield View([*columns, "share", "low", "high", "documents", ""], chart, f"Topic {name}")

    def largest() -> list[View]:
        tops = zip(groups, documents, values[0], top_of(values[0], 3), strict=True)
        brief = ([*group, n, "\n".join(f"{its[k]:6.1%}  {names[k]}" for k in top)] for group, n, its, top in tops)
        return [View([*columns, "documents", "largest topics"], brief)]

    fixed = ["documents", *names] if is_wide else ["topic", "share", "low", "high", "documents", *label_column(model)]
    percents = names if is_wide else ["share", "low", "high"]
    return Table([*beside(fixed, columns)[len(fixed) :], *fixed], rows(), largest if is_wide else views, percents)


def _natural_order(text: str) -> list[tuple[int, str]]:
    """2 before 10."""
    return [(len(part.lstrip("0")) if part.isdigit() else 0, part.lstrip("0")) for part in re.split(r"(\d+)", text)]
