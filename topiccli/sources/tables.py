"""Opens a table in any format."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from topiccli.sources.columns import find_column, wanted_columns
from topiccli.sources.document import ReadOptions
from topiccli.sources.files import Source
from topiccli.sources.formats import GRIDS, RECORDS, delimited, table_extension
from topiccli.sources.grid import Row, Table, find_table, non_empty


def read_table(file: IO[bytes], source: Source, options: ReadOptions) -> Table:
    extension = table_extension(file, source, options)
    if extension in RECORDS:
        table = RECORDS[extension](file, source.name, options)
    else:
        table = find_table(GRIDS[extension](file, source.name, options), source.name, wanted_columns(options))
    if options.fill_down and table.columns:
        merged = [find_column(table.columns, column, table.name) for column in options.fill_down]
        return table._replace(rows=_filled_down(table.rows, merged))
    return table


def read_rows(path: str) -> list[list[str]]:
    """The rows of a small table that are not empty, with no regard for a header."""
    source = Source(path)
    with source.open() as file:
        grid = GRIDS.get(source.extension, delimited.read_tsv)(file, source.name, ReadOptions())
        return [cells for _, cells in non_empty(grid)]


def _filled_down(rows: Iterable[Row], columns: Sequence[int]) -> Iterator[Row]:
    above = dict.fromkeys(columns, "")
    for number, cells in rows:
        for column in columns:
            above[column] = cells[column] = cells[column].strip() or above[column]
        yield number, cells
