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
from topiccli.runtime.progress import counted, warn
from topiccli.runtime.tsv import Cell, beside
from topiccli.sources.dates import period_of, periods_of, read_date
from topiccli.sources.document import Document

Group = tuple[str, ...]  # a value of each column
Sums = NDArray[np.float64]  # a column a topic, and as rows the documents, their shares and the squares of those


class Estimates(NamedTuple):
    documents: list[int]
    share: NDArray[np.float64]  # groups × K
    low: NDArray[np.float64]  # a 95% interval of the mean; 0 to 1 for a single document
    high: NDArray[np.float64]


class Grouping:
    """Sums shares by the values of some metadata columns as documents stream past."""

    def __init__(self, columns: Sequence[str], period: str | None = None, dated: int = 0) -> None:
        """With a period, the column at `dated` is read as dates."""
        self.columns, self.period, self._dated = columns, period, dated
        self.sums: dict[Group, Sums] = {}
        self.left_out: Counter[str] = Counter()  # by the column that the documents lack
        self._periods = Memo(lambda value: value and period_of(read_date(value), str(period)))

    def add(self, scored: Scored) -> dict[Group, list[int]]:
        """Returns the rows that fell in each group."""
        members: dict[Group, list[int]] = {}
        for row in np.flatnonzero(scored.tokens).tolist():
            if all(group := self._group(scored.documents[row])):
                members.setdefault(group, []).append(row)
            else:
                self.left_out[self.columns[group.index("")]] += 1
        for group, rows in members.items():
            shares = scored.shares[rows]
            self.sums[group] = self.sums.get(group, 0) + np.array([(shares**power).sum(axis=0) for power in range(3)])
        return members

    def groups(self) -> list[Group]:
        return sorted(self.sums, key=lambda group: list(map(_natural_order, group)))

    def warn_of_omissions(self) -> None:
        grouped = sum(sums[0, 0] for sums in self.sums.values())
        for column, count in self.left_out.items():
            warn(f"The shares by {column} leave out {counted(count, 'document')} with no value there.")
            if count > grouped:
                warn(f"If the cells of {column} are merged, add --fill-down {column}.")

    def _group(self, document: Document) -> Group:
        values = [" ".join(document.metadata.get(column, "").split()) for column in self.columns]
        if self.period:
            try:
                values[self._dated] = self._periods[values[self._dated]]
            except (ValueError, OverflowError) as error:
                value, column = values[self._dated], self.columns[self._dated]
                raise InputError(f"{document.id}: {value[:40]} in {column} {error}.") from None
        return tuple(values)


def estimates_of(groups: Sequence[Sums]) -> Estimates:
    count, total, squares = np.array(groups).transpose(1, 0, 2)
    mean = total / count
    freedom = np.maximum(count - 1, 1)
    error = np.sqrt(np.maximum(squares - count * mean**2, 0) / freedom / count)
    margin = np.where(count > 1, stdtrit(freedom[:, :1], 0.975) * error, 1)
    return Estimates(count[:, 0].astype(int).tolist(), mean, (mean - margin).clip(0), (mean + margin).clip(max=1))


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
    groups = grouping.groups()
    documents, *values = estimates_of([grouping.sums[group] for group in groups])
    grouping.warn_of_omissions()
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
