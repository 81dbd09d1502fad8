"""Finds the table in a grid of cells that people laid out for people."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median_high
from typing import NamedTuple

from topiccli import limits
from topiccli.errors import InputError
from topiccli.sources.columns import column_key

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells
SAMPLE_ROWS = 1000
TITLE_ROWS = 50
NAME_CHARACTERS = 10  # most names of columns are no longer, and most answers are
_NUMERIC = re.compile(r"\W*\d[\d\W]*")  # dates too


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
    titles, has_header = _layout([cells for _, cells in sample], wanted)
    header = sample[titles][1] if has_header else [""] * len(sample[titles][1])
    width = min(len(header), max(_reach(cells) for _, cells in sample[titles:]))
    body = _body(chain(sample[titles + has_header :], rows), header, name, titles)
    return Table(name, _names(header[:width]), body)


def non_empty(grid: Iterable[Row]) -> Iterator[Row]:
    return (row for row in grid if any(map(str.strip, row[1])))


def filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def check_width(columns: int, name: str) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise InputError(f"{name} is past the limit of {limits.TABLE_COLUMNS:,} columns. Remove those not needed.")


def _layout(sample: list[list[str]], wanted: Sequence[str]) -> tuple[int, bool]:
    """The number of title rows, and whether a header follows them.

    It is the first row with the wanted names, or else the first that is as wide and about as full as most.
    """
    keys = set(map(column_key, wanted))
    top = list(enumerate(sample[:TITLE_ROWS]))
    reach, fill = median_high(map(_reach, sample)), median_high(map(filled, sample))
    wide = [position for position, cells in top if _reach(cells) >= reach and 2 * filled(cells) >= fill]
    named = [position for position, cells in top if keys and keys <= set(map(column_key, cells))]
    # A title can be the very name of a column, and the header of a sparse table may be its only wide row.
    several = [position for position in named or wide if filled(sample[position]) > 1]
    first = ((fill > 1 and several) or named or wide or [0])[0]
    if named:
        return first, True
    numbers, prose, labels = _likeness(sample[first], sample[first + 1 :])
    if first and 2 * filled(sample[first - 1]) >= fill and all(numbers or prose + labels or [False]):
        return first - 1, True  # its last columns have no name
    return first, not ((numbers or labels) and all(numbers + prose + labels))


def _likeness(cells: list[str], below: list[list[str]]) -> tuple[list[bool], list[bool], list[bool]]:
    """For the columns of numbers, of prose and of labels, whether this row's cell is like those below."""
    numbers, prose, labels = [], [], []
    for cell, column in zip(cells, zip_longest(*(row for row in below if row != cells), fillvalue=""), strict=False):
        if cell.strip() and (values := list(filter(str.strip, column))):
            if all(map(_NUMERIC.fullmatch, values)):
                numbers.append(bool(_NUMERIC.fullmatch(cell)))
            elif median_high(map(len, values)) > NAME_CHARACTERS:
                prose.append(len(cell) > NAME_CHARACTERS)
            elif len(set(values)) < 0.6 * len(values):
                labels.append(cell in values)
    return numbers, prose, labels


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


def _body(rows: Iterable[Row], header: list[str], name: str, titles: int) -> Iterator[Row]:
    """Rows of one cell are held back until it is known whether a repeated header makes them titles."""
    width = len(header)
    may_have_titles = titles and filled(header) > 1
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
            yield from held[:-titles]  # no more are titles than stood over the first header
            held.clear()
        elif may_have_titles and cells.count("") == width - 1 and len(held) < TITLE_ROWS:
            held.append(row)
        else:
            if held:
                yield from held
                held.clear()
            yield row
    yield from held
