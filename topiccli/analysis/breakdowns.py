"""Which groups and periods the report charts."""

import re
from collections.abc import Sequence
from typing import Any

from topiccli.analysis.shares import Grouping
from topiccli.corpus.metadata import Metadata
from topiccli.errors import InputError
from topiccli.models.inference import Scored
from topiccli.runtime.progress import counted, note
from topiccli.sources.dates import periods_of

MOST_GROUPS = 50
CROWDED_GROUPS = 12
FEWEST_DOCUMENTS = 5
MOST_COLUMNS = 8
MONTHS = range(4, 121)  # with fewer the chart is by day, and with more by year


class Breakdowns:
    """The columns asked for, or else those that hold dates or a few groups."""

    def __init__(self, metadata: Metadata, asked: Sequence[str], period: str | None) -> None:
        self._is_asked = bool(asked)
        self._columns: list[list[Grouping]] = []  # a column of dates is summed by each period that may suit it
        for column in metadata.columns_named(asked) or metadata.values:
            values = metadata.values[column]
            if periods := _periods(values, period, self._is_asked):
                self._columns.append([Grouping([column], each) for each in periods])
            elif 1 < len(values) <= MOST_GROUPS:
                self._columns.append([Grouping([column])])
            elif asked:
                raise InputError(f"--by {column} needs dates, or 2 to {MOST_GROUPS} values. `shares` takes any column.")
        if not asked:
            self._columns = sorted(self._columns, key=lambda each: not each[0].period)[:MOST_COLUMNS]

    def add(self, scored: Scored) -> None:
        for groupings in list(self._columns):
            try:
                for grouping in groupings:
                    grouping.add(scored)
            except InputError as error:
                if self._is_asked:
                    raise
                note(f"The report has no chart by {groupings[0].columns[0]}. {error}")
                self._columns.remove(groupings)

    def data(self) -> list[dict[str, Any]]:
        charts = []
        for groupings in self._columns:
            size = len(groupings[0].sums)
            grouping = groupings[0 if size in MONTHS else -1 if size < MONTHS.start else 1 % len(groupings)]
            if grouping.period == "year" and size < MONTHS.start:
                grouping = groupings[0]
            if not grouping.period:
                _drop_small_groups(grouping)
            if len(grouping.sums) > 1:
                groups, documents, *values = grouping.breakdown()
                chart = {"column": grouping.columns[0], "over_time": bool(grouping.period)}
                numbers = zip(("share", "low", "high"), (each.round(4).tolist() for each in values), strict=True)
                charts.append(chart | {"groups": [name for [name] in groups], "documents": documents} | dict(numbers))
        return charts


def _drop_small_groups(grouping: Grouping) -> None:
    """Beside larger groups, their wide intervals would fill the chart."""
    large = {group: sums for group, sums in grouping.sums.items() if sums[0, 0] >= FEWEST_DOCUMENTS}
    if len(grouping.sums) > CROWDED_GROUPS and 1 < len(large) < len(grouping.sums):
        small = counted(len(grouping.sums) - len(large), "group")
        note(f"The chart by {grouping.columns[0]} leaves out {small} of under {FEWEST_DOCUMENTS} documents.")
        grouping.sums = large


def _periods(values: list[str], period: str | None, is_asked: bool) -> list[str]:
    """The periods worth summing by; none unless the values are dates."""
    possible = periods_of(values)
    may_be_codes = all(re.fullmatch(r"\d{5}(\.\d+)?", value) for value in values)  # as well as Excel dates
    if may_be_codes and not (is_asked and period):
        return []
    return [period] if period and possible else [each for each in ("month", "year", "day") if each in possible]
