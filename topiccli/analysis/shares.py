"""Mean topic shares by group or period."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from topiccli.corpus.metadata import Metadata
from topiccli.errors import InputError
from topiccli.messages import listed, msg, msg_n, option_named
from topiccli.models.inference import Scored
from topiccli.models.model import Model
from topiccli.runtime.memo import Memo
from topiccli.runtime.progress import warn
from topiccli.sources.dates import NotADate, period_of, periods_of, read_date
from topiccli.sources.document import Document
from topiccli.sources.variables import natural_order

Group = tuple[str, ...]  # a value of each column


@dataclass(frozen=True)
class Sums:
    """Over some documents. Each array is K long."""

    documents: int
    shares: NDArray[np.float64]
    squares: NDArray[np.float64]  # of the shares

    @classmethod
    def of(cls, shares: NDArray[np.float64]) -> "Sums":
        """`shares` is documents × K."""
        return cls(len(shares), shares.sum(axis=0), (shares**2).sum(axis=0))

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.documents + other.documents, self.shares + other.shares, self.squares + other.squares)


class Estimates(NamedTuple):
    """Each array is groups × K."""

    documents: list[int]
    share: NDArray[np.float64]
    low: NDArray[np.float64]  # a 95% interval of the mean; 0 to 1 for a single document
    high: NDArray[np.float64]


class GroupShares(NamedTuple):
    columns: Sequence[str]
    groups: list[Group]
    estimates: Estimates


class Grouping:
    """Sums shares by the values of some metadata columns as documents stream past."""

    def __init__(self, columns: Sequence[str], period: str | None = None, dated: int = 0) -> None:
        """With a period, the column at `dated` is read as dates."""
        self.columns = columns
        self.sums: dict[Group, Sums] = {}
        self._period = period
        self._dated = dated
        self._left_out: Counter[str] = Counter()  # by the column that the documents lack
        self._periods = Memo[str, str](lambda value: value and period_of(read_date(value), str(period)))

    def add(self, scored: Scored) -> dict[Group, list[int]]:
        """Returns the rows that fell in each group."""
        members: dict[Group, list[int]] = {}
        for row in np.flatnonzero(scored.tokens).tolist():
            group = self._group(scored.documents[row])
            if all(group):
                members.setdefault(group, []).append(row)
            else:
                self._left_out[self.columns[group.index("")]] += 1
        for group, rows in members.items():
            sums = Sums.of(scored.shares[rows])
            self.sums[group] = self.sums[group] + sums if group in self.sums else sums
        return members

    def groups(self) -> list[Group]:
        return sorted(self.sums, key=lambda group: list(map(natural_order, group)))

    def warn_of_omissions(self) -> None:
        grouped = sum(sums.documents for sums in self.sums.values())
        for column, count in self._left_out.items():
            warn(
                msg_n(
                    "The shares by {column} leave out {count:,} document with no value there.",
                    "The shares by {column} leave out {count:,} documents with no value there.",
                    column=column,
                    count=count,
                )
            )
            if count > grouped:
                fix = option_named("fill_down", column)
                warn(msg("If the cells of {column} are merged, add {fix}.", column=column, fix=fix))

    def _group(self, document: Document) -> Group:
        values = [" ".join(document.metadata.get(column, "").split()) for column in self.columns]
        if self._period:
            value = values[self._dated]
            try:
                values[self._dated] = self._periods[value]
            except (NotADate, OverflowError) as error:
                raise InputError(
                    msg(
                        "{id}: {value} in {column} cannot be used as a date. {cause}",
                        id=document.id,
                        value=value[:40],
                        column=self.columns[self._dated],
                        cause=error.message if isinstance(error, NotADate) else msg("It is not a day of the calendar."),
                    )
                ) from None
        return tuple(values)


def estimates_of(groups: Sequence[Sums]) -> Estimates:
    """Means with t intervals (Student 1908, The probable error of a mean)."""
    documents = [sums.documents for sums in groups]
    count = np.array(documents, np.float64)[:, None]
    mean = np.array([sums.shares for sums in groups]) / count
    squares = np.array([sums.squares for sums in groups])
    freedom = np.maximum(count - 1, 1)
    error = np.sqrt(np.maximum(squares - count * mean**2, 0) / freedom / count)
    margin = np.where(count > 1, stdtrit(freedom, 0.975) * error, 1)
    return Estimates(documents, mean, low=(mean - margin).clip(0), high=(mean + margin).clip(max=1))


def grouping_by(asked: Sequence[str], period: str | None, metadata: Metadata) -> Grouping:
    """The period applies to the first column whose dates can give it."""
    columns = metadata.columns_named(asked)
    dated = (place for place, column in enumerate(columns) if period in periods_of(metadata.values[column]))
    return Grouping(columns, period, next(dated, 0))


def group_shares(model: Model, scored: Iterable[Scored], grouping: Grouping) -> GroupShares:
    model.require_probabilities(msg("{command.shares}"))
    for some in scored:
        grouping.add(some)
    if not grouping.sums:
        raise InputError(
            msg(
                "No document has both a value in {columns} and a token that the model knows.",
                columns=listed(grouping.columns),
            )
        )
    grouping.warn_of_omissions()
    groups = grouping.groups()
    return GroupShares(grouping.columns, groups, estimates_of([grouping.sums[group] for group in groups]))
