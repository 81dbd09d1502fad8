"""Which groups and periods the report charts. None is so small that it singles someone out, unless it is asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from topiccli.analysis.masking import has_details
from topiccli.analysis.people import FEWEST_DOCUMENTS, Crowd
from topiccli.analysis.shares import Group, Grouping, Sums, estimates_of
from topiccli.corpus.metadata import Metadata
from topiccli.errors import InputError
from topiccli.messages import listed
from topiccli.models.inference import Scored
from topiccli.runtime.progress import counted, note, warn
from topiccli.sources.dates import period_of, periods_of, read_date

MOST_GROUPS = 50
MOST_COLUMNS = 8
MONTHS = range(4, 121)  # with fewer the chart is by day, and with more by year
POOLED = "(small groups)"

_LENGTHENING = ("day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class _Part:
    """The documents behind one point of a chart."""

    name: str
    sums: Sums
    crowd: Crowd

    @property
    def documents(self) -> int:
        return int(self.sums[0, 0])


class Breakdowns:
    """The columns asked for, or else those that hold dates or a few groups and do not name people."""

    def __init__(self, metadata: Metadata, personal: list[str], asked: Sequence[str], period: str | None) -> None:
        self._is_asked = bool(asked)
        self._charts: list[_Chart] = []
        identifying = [column for column in personal if len(metadata.values[column]) > 1]
        named: list[str] = []
        varied: list[str] = []
        for column in metadata.columns_named(asked) or metadata.values:
            values = metadata.values[column]
            if column in identifying and not asked:
                named.append(column)
            elif periods := _periods(values, period, self._is_asked):
                self._charts.append(_Chart(column, periods, identifying))
            elif 1 < len(values) <= MOST_GROUPS:
                self._charts.append(_Chart(column, [], identifying))
            elif asked:
                raise InputError(f"--by {column} needs dates, or 2 to {MOST_GROUPS} values. `shares` takes any column.")
            elif len(values) > MOST_GROUPS:
                varied.append(column)
        if named:
            note(f"The report has no chart by these columns, which seem to name people: {listed(named)}. See --by.")
        if varied:
            note(f"The report has no chart by these columns, which have over {MOST_GROUPS} values: {listed(varied)}.")
        if not asked:
            self._charts.sort(key=lambda chart: not chart.periods)

    def add(self, scored: Scored) -> None:
        for chart in list(self._charts):
            try:
                chart.add(scored)
            except InputError as error:
                if self._is_asked:
                    raise
                warn(f"The report has no chart by {chart.column}. {error}")
                self._charts.remove(chart)

    def data(self) -> list[dict[str, Any]]:
        drawn: list[dict[str, Any]] = []
        small: list[str] = []
        surplus: list[str] = []
        for chart in self._charts:
            parts = chart.safe_parts() or (chart.revealing_parts() if self._is_asked else [])
            if not parts:
                small.append(chart.column)
            elif len(drawn) == MOST_COLUMNS and not self._is_asked:
                surplus.append(chart.column)
            else:
                chart.warn_of_omissions(parts)
                drawn.append(_chart_data(chart, parts))
        if small:
            note(f"The report has no chart by these columns, whose groups are too small: {listed(small)}. See --by.")
        if surplus:
            note(f"The report has room for {MOST_COLUMNS} columns, so none for these: {listed(surplus)}. See --by.")
        return drawn


class _Chart:
    def __init__(self, column: str, periods: list[str], identifying: list[str]) -> None:
        """Dates are summed by the first of the periods, and the others are made from that."""
        self.column = column
        self.periods = periods
        self._identifying = identifying
        self._grouping = Grouping([column], periods[0] if periods else None)
        self._crowds: dict[Group, Crowd] = {}

    def add(self, scored: Scored) -> None:
        for group, rows in self._grouping.add(scored).items():
            crowd = self._crowds.setdefault(group, Crowd(self._identifying))
            crowd.add(scored.documents[row] for row in rows)

    def safe_parts(self) -> list[_Part]:
        """With the small ones pooled; none if that leaves nothing to compare."""
        parts = self._joined_periods() if self.periods else self._pooled_groups()
        return parts if len(parts) > 1 else []

    def revealing_parts(self) -> list[_Part]:
        parts = self._choices()[0] if self.periods else self._parts()
        if small := sum(not part.crowd.is_large() for part in parts):
            warn(
                f"The chart by {self.column} may single people out: it shows {counted(small, 'group')} "
                f"of under {FEWEST_DOCUMENTS} documents or of one person."
            )
        return parts

    def warn_of_omissions(self, shown: list[_Part]) -> None:
        self._grouping.warn_of_omissions()
        if hidden := _documents(self._parts()) - _documents(shown):
            warn(f"The chart by {self.column} leaves out {counted(hidden, 'document')} in groups too small to show.")

    def _parts(self) -> list[_Part]:
        return [_Part(group[0], self._grouping.sums[group], self._crowds[group]) for group in self._grouping.groups()]

    def _pooled_groups(self) -> list[_Part]:
        large: list[_Part] = []
        small: list[_Part] = []
        for part in self._parts():
            (large if part.crowd.is_large() and not has_details(part.name) else small).append(part)
        if _documents(small) > _documents(large):
            return []
        if small and (pool := self._pooled(POOLED, small)).crowd.is_large():
            return [*large, pool]
        return large

    def _joined_periods(self) -> list[_Part]:
        """By the shortest period that holds most documents in large groups. A small one joins its neighbours."""
        choices = self._choices()
        runs: list[list[_Part]] = [[]]
        crowd = Crowd(self._identifying)
        for part in next(filter(_are_mostly_large, choices), choices[-1]):
            runs[-1].append(part)
            crowd.join(part.crowd)
            if crowd.is_large():
                runs.append([])
                crowd = Crowd(self._identifying)
        rest = runs.pop()
        if runs:
            runs[-1] += rest
        return [self._pooled(f"{run[0].name} – {run[-1].name}", run) if len(run) > 1 else run[0] for run in runs]

    def _choices(self) -> list[list[_Part]]:
        """The parts by each period that suits the span of the dates, shortest first."""
        by_period = {period: self._by_period(period) for period in self.periods}
        months = len(by_period.get("month", []))
        shortest = "day" if months < MONTHS.start else "month" if months in MONTHS else "year"
        first = self.periods.index(shortest) if shortest in self.periods else 0
        return [parts for parts in list(by_period.values())[first:] if len(parts) > 1] or [self._parts()]

    def _by_period(self, period: str) -> list[_Part]:
        if period == self.periods[0]:
            return self._parts()
        longer = groupby(self._parts(), lambda part: period_of(read_date(part.name), period))
        return [self._pooled(name, list(parts)) for name, parts in longer]

    def _pooled(self, name: str, parts: list[_Part]) -> _Part:
        crowd = Crowd(self._identifying)
        for part in parts:
            crowd.join(part.crowd)
        return _Part(name, np.sum([part.sums for part in parts], axis=0), crowd)


def _chart_data(chart: _Chart, parts: list[_Part]) -> dict[str, Any]:
    estimates = estimates_of([part.sums for part in parts])
    return {
        "column": chart.column,
        "over_time": bool(chart.periods),
        "groups": [part.name for part in parts],
        "documents": estimates.documents,
        "share": estimates.share.tolist(),
        "low": estimates.low.tolist(),
        "high": estimates.high.tolist(),
    }


def _documents(parts: list[_Part]) -> int:
    return sum(part.documents for part in parts)


def _are_mostly_large(parts: list[_Part]) -> bool:
    return 2 * _documents([part for part in parts if part.crowd.is_large()]) >= _documents(parts)


def _periods(values: list[str], period: str | None, is_asked: bool) -> list[str]:
    """The periods that a chart may use, shortest first; none unless the values are dates."""
    possible = periods_of(values)
    may_be_codes = all(re.fullmatch(r"\d{5}(\.\d+)?", value) for value in values)  # as well as Excel dates
    if may_be_codes and not (is_asked and period):
        return []
    return [period] if period and possible else [each for each in _LENGTHENING if each in possible]
