"""Finds the table in a grid of cells that people laid out for people."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import NamedTuple

from topiccli import limits
from topiccli.errors import InputError
from topiccli.sources.columns import column_key

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells
SAMPLE_ROWS = 1000
TITLE_ROWS = 50


class Table(NamedTuple):
    name: str
    columns: list[str]  # grows when a later JSON record brings a new key
    rows: Iterator[Row]  # each with a cell for every column


def find_table(grid: Iterable[Row], name: str, wanted: Sequence[str]) -> Table:
    """The rows under the header, without titles, repeated headers and empty rows."""
    rows = non_empty(grid)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return Table(name, [], rows)
    check_width(max(len(cells) for _, cells in sample), name)
    start = _header_position([cells for _, cells in sample], wanted)
    header = sample[start][1]
    width = min(len(header), max(_reach(cells) for _, cells in sample[start:]))
    body = _body(chain(sample[start + 1 :], rows), header, name, has_titles=start > 0)
    return Table(name, _names(header[:width]), body)


def non_empty(grid: Iterable[Row]) -> Iterator[Row]:
    return (row for row in grid if any(map(str.strip, row[1])))


def filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def check_width(columns: int, name: str) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise InputError(f"{name} is past the limit of {limits.TABLE_COLUMNS:,} columns. Remove those not needed.")


def _header_position(sample: list[list[str]], wanted: Sequence[str]) -> int:
    """The first row with the wanted names, or else the first that is as wide and about as full as most."""
    keys = set(map(column_key, wanted))
    top = list(enumerate(sample[:TITLE_ROWS]))
    reach, fill = median_high(map(_reach, sample)), median_high(map(filled, sample))
    wide = [position for position, cells in top if _reach(cells) >= reach and 2 * filled(cells) >= fill]
    named = [position for position, cells in top if keys and keys <= set(map(column_key, cells))]
    # A title can be the very name of a column, and the header of a sparse table may be its only wide row.
    several = [position for position in named or wide if filled(sample[position]) > 1]
    return ((fill > 1 and several) or named or wide or [0])[0]


def _reach(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((len(cells) - empty for empty, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _names(header: list[str]) -> list[str]:
    uses: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column_{position}"
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name}_{uses[name]}")
    return names


def _body(rows: Iterable[Row], header: list[str], name: str, has_titles: bool) -> Iterator[Row]:
    """Rows of one cell are held back until it is known whether a repeated header makes them titles."""
    width = len(header)
    may_have_titles = filled(header) > (1 if has_titles else 2)
    held: list[Row] = []
    for row in rows:
        number, cells = row
        if len(cells) != width:
            if filled(cells[width:]):
                raise InputError(
                    f"{name}, row {number}: there are {_reach(cells)} cells under a header of {width}. "
                    "Put double quotes around a cell that holds the separator."
                )
            cells[width:] = []
            cells += [""] * (width - len(cells))
        if cells[-1] == header[-1] and [cells[0].lstrip("\ufeff"), *cells[1:]] == header:
            held.clear()
        elif may_have_titles and cells.count("") == width - 1 and len(held) < TITLE_ROWS:
            held.append(row)
        else:
            if held:
                yield from held
                held.clear()
            yield row
    yield from held
