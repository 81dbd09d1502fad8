"""A column's groups or periods, with the small ones pooled so that none singles someone out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import add
from typing import NamedTuple

from topiccli.analysis.masking import has_details
from topiccli.analysis.people import Crowd
from topiccli.analysis.shares import Sums
from topiccli.sources.dates import period_of, read_date

MONTHS_CHARTED = range(4, 121)  # with fewer months a chart is by day, and with more by year


class Stretch(NamedTuple):
    """Neighbouring periods that were joined."""

    first: str
    last: str


Name = str | Stretch | None  # a value, several periods, or the pool of small groups


@dataclass(frozen=True)
class Part:
    """The documents behind one point of a chart."""

    name: Name
    sums: Sums
    crowd: Crowd


def documents_in(parts: Sequence[Part]) -> int:
    return sum(part.sums.documents for part in parts)


def pooled_groups(groups: list[Part]) -> list[Part]:
    """The large groups, and one pool of the rest if that is large too. Nothing if most documents are in small ones."""
    large = []
    small = []
    for group in groups:
        if group.crowd.is_large() and not has_details(str(group.name)):
            large.append(group)
        else:
            small.append(group)
    if documents_in(small) > documents_in(large):
        return []
    if small and (pool := _merged(None, small)).crowd.is_large():
        return [*large, pool]
    return large


def timelines(parts: list[Part], periods: list[str]) -> list[list[Part]]:
    """The same documents by each period that suits the span of their dates, shortest first.

    `periods` are those that the dates can give, shortest first, and `parts` are by the first of them.
    """
    by_period = {period: parts if period == periods[0] else _by_longer(period, parts) for period in periods}
    shortest = _shortest_period(months=len(by_period.get("month", [])))
    suitable = periods[periods.index(shortest) :] if shortest in periods else periods
    return [by_period[period] for period in suitable if len(by_period[period]) > 1] or [parts]


def joined_periods(choices: list[list[Part]]) -> list[Part]:
    """The first timeline that has most documents in large periods. Its small periods join those that follow."""
    timeline = next(filter(_is_mostly_large, choices), choices[-1])
    stretches: list[list[Part]] = []
    waiting: list[Part] = []
    crowd = None
    for part in timeline:
        waiting.append(part)
        crowd = part.crowd if crowd is None else crowd + part.crowd
        if crowd.is_large():
            stretches.append(waiting)
            waiting = []
            crowd = None
    if stretches:
        stretches[-1] += waiting
    return list(map(_joined, stretches))


def _shortest_period(months: int) -> str:
    if months in MONTHS_CHARTED:
        return "month"
    return "day" if months < MONTHS_CHARTED.start else "year"


def _by_longer(period: str, parts: list[Part]) -> list[Part]:
    runs = groupby(parts, lambda part: period_of(read_date(str(part.name)), period))
    return [_merged(name, list(run)) for name, run in runs]


def _is_mostly_large(parts: list[Part]) -> bool:
    large = [part for part in parts if part.crowd.is_large()]
    return 2 * documents_in(large) >= documents_in(parts)


def _joined(periods: list[Part]) -> Part:
    if len(periods) == 1:
        return periods[0]
    return _merged(Stretch(first=str(periods[0].name), last=str(periods[-1].name)), periods)


def _merged(name: Name, parts: list[Part]) -> Part:
    sums = reduce(add, (part.sums for part in parts))
    crowd = reduce(add, (part.crowd for part in parts))
    return Part(name, sums, crowd)
