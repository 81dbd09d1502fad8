"""Which metadata columns the report charts, and the topics' shares by each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from topiccli.analysis.people import FEWEST_DOCUMENTS, Crowd
from topiccli.analysis.pooling import Name, Part, documents_in, joined_periods, pooled_groups, timelines
from topiccli.analysis.shares import Estimates, Group, Grouping, estimates_of
from topiccli.analysis.units import Units
from topiccli.corpus.metadata import Metadata
from topiccli.errors import InputError
from topiccli.messages import Message, listed, msg, msg_n, option_named
from topiccli.models.inference import Scored
from topiccli.runtime.progress import note, warn
from topiccli.sources.dates import periods_of

MOST_GROUPS = 50
MOST_COLUMNS = 8

_PERIODS = ("day", "week", "month", "quarter", "year")
_SERIAL_OR_CODE = re.compile(r"\d{5}(\.\d+)?")  # an Excel date looks like a shop's number

_NAME_PEOPLE = msg("The report has no chart by these columns, which seem to name people: {columns}. See {option.by}.")
_TOO_VARIED = msg(
    "The report has no chart by these columns, which have over {most} values: {columns}.", most=MOST_GROUPS
)
_TOO_SMALL = msg("The report has no chart by these columns, whose groups are too small: {columns}. See {option.by}.")
_ONE_PERSON = msg(
    "The report has no chart by these columns, where a group has one and the same person "
    "in a column that seems to name people: {columns}. See {option.by}."
)
_NO_ROOM = msg(
    "The report has room for {most} columns, so none for these: {columns}. See {option.by}.", most=MOST_COLUMNS
)


class Breakdown(NamedTuple):
    column: str
    is_over_time: bool
    groups: list[Name]
    estimates: Estimates


class BreakdownFinder:
    """Takes documents as they stream past.

    The columns are those asked for, or else those that hold dates or a few groups and do not name people.
    """

    def __init__(
        self, metadata: Metadata, personal: list[str], asked: Sequence[str], period: str | None, units: Units
    ) -> None:
        self._is_asked = bool(asked)
        self._columns: list[_Column] = []
        identifying = [column for column in personal if len(metadata.values[column]) > 1]
        naming_people = []
        too_varied = []
        for name in metadata.columns_named(asked) or metadata.values:
            values = metadata.values[name]
            if name in identifying and not asked:
                naming_people.append(name)
            elif periods := _periods(values, period, self._is_asked):
                self._columns.append(_Column(name, periods, identifying, units))
            elif 1 < len(values) <= MOST_GROUPS:
                self._columns.append(_Column(name, [], identifying, units))
            elif asked:
                raise InputError(
                    msg(
                        "{asked} needs dates, or 2 to {most} values. `{command.shares}` takes any column.",
                        asked=option_named("by", name),
                        most=MOST_GROUPS,
                    )
                )
            elif len(values) > MOST_GROUPS:
                too_varied.append(name)
        _note_columns(_NAME_PEOPLE, naming_people)
        _note_columns(_TOO_VARIED, too_varied)
        if not asked:
            self._columns.sort(key=lambda column: not column.periods)  # dates first

    def add(self, scored: Scored) -> None:
        for column in list(self._columns):
            try:
                column.add(scored)
            except InputError as error:
                if self._is_asked:
                    raise
                warn(msg("The report has no chart by {column}. {cause}", column=column.name, cause=error.message))
                self._columns.remove(column)

    def result(self) -> list[Breakdown]:
        breakdowns: list[Breakdown] = []
        too_small = []
        of_one_person = []
        without_room = []
        for column in self._columns:
            column.finish()
            parts = column.safe_parts()
            if not parts and self._is_asked:
                parts = column.revealing_parts()
            if not parts and column.has_group_of_one_person():
                of_one_person.append(column.name)
            elif not parts:
                too_small.append(column.name)
            elif len(breakdowns) == MOST_COLUMNS and not self._is_asked:
                without_room.append(column.name)
            else:
                column.warn_of_omissions(parts)
                groups = [part.name for part in parts]
                estimates = estimates_of([part.sums for part in parts])
                breakdowns.append(Breakdown(column.name, bool(column.periods), groups, estimates))
        _note_columns(_TOO_SMALL, too_small)
        _note_columns(_ONE_PERSON, of_one_person)
        _note_columns(_NO_ROOM, without_room)
        return breakdowns


class _Column:
    """The shares and the people in each group of one column."""

    def __init__(self, name: str, periods: list[str], identifying: list[str], units: Units) -> None:
        """Dates are summed by the first of the periods, and the others are made from that."""
        self.name = name
        self.periods = periods
        self._identifying = identifying
        self._grouping = Grouping([name], units, periods[0] if periods else None)
        self._crowds: dict[Group, Crowd] = {}

    def add(self, scored: Scored) -> None:
        for group, rows in self._grouping.add(scored).items():
            crowd = self._crowds.setdefault(group, Crowd(self._identifying))
            crowd.add(scored.documents[row] for row in rows)

    def finish(self) -> None:
        self._grouping.finish()

    def safe_parts(self) -> list[Part]:
        """With the small ones pooled; none if that leaves nothing to compare."""
        parts = self._parts()
        parts = joined_periods(timelines(parts, self.periods)) if self.periods else pooled_groups(parts)
        return parts if len(parts) > 1 else []

    def has_group_of_one_person(self) -> bool:
        return any(crowd.lacks_only_people() for crowd in self._crowds.values())

    def revealing_parts(self) -> list[Part]:
        """With none pooled."""
        parts = timelines(self._parts(), self.periods)[0] if self.periods else self._parts()
        if small := sum(not part.crowd.is_large() for part in parts):
            warn(
                msg_n(
                    "The chart by {column} may single people out: it shows {count:,} group "
                    "of under {fewest} documents or of one person.",
                    "The chart by {column} may single people out: it shows {count:,} groups "
                    "of under {fewest} documents or of one person.",
                    column=self.name,
                    count=small,
                    fewest=FEWEST_DOCUMENTS,
                )
            )
        return parts

    def warn_of_omissions(self, shown: list[Part]) -> None:
        self._grouping.warn_of_omissions()
        if hidden := documents_in(self._parts()) - documents_in(shown):
            warn(
                msg_n(
                    "The chart by {column} leaves out {count:,} document in groups too small to show.",
                    "The chart by {column} leaves out {count:,} documents in groups too small to show.",
                    column=self.name,
                    count=hidden,
                )
            )

    def _parts(self) -> list[Part]:
        parts = []
        for group in self._grouping.groups():
            [value] = group
            parts.append(Part(value, self._grouping.sums[group], self._crowds[group]))
        return parts


def _periods(values: list[str], period: str | None, is_asked: bool) -> list[str]:
    """The periods that a chart may use, shortest first; none unless the values are dates."""
    may_be_codes = all(map(_SERIAL_OR_CODE.fullmatch, values))
    if may_be_codes and not (is_asked and period):
        return []
    possible = periods_of(values)
    if period and possible:
        return [period]
    return [each for each in _PERIODS if each in possible]


def _note_columns(message: Message, columns: list[str]) -> None:
    if columns:
        note(message.fill(columns=listed(columns)))
