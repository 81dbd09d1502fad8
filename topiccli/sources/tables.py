"""Opens a table in any format."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from topiccli.sources.columns import column_key, find_column, wanted_columns
from topiccli.sources.decoding import decode_lines
from topiccli.sources.document import ReadOptions
from topiccli.sources.files import Source
from topiccli.sources.formats import PROSE, delimited, plain, records, workbook
from topiccli.sources.grid import Row, Table, find_table, non_empty

GRIDS: dict[str, Callable[[IO[bytes], str, ReadOptions], Iterator[Row]]] = {
    ".csv": delimited.read_csv,
    ".tsv": delimited.read_tsv,
    ".xlsx": workbook.read,
    ".xlsm": workbook.read,
    ".xls": workbook.read,
    ".ods": workbook.read,
}
RECORDS: dict[str, Callable[[IO[bytes], str, ReadOptions], Table]] = {
    ".jsonl": records.read,
    ".ndjson": records.read,
    ".json": records.read,
}
EXTENSIONS = [*PROSE, *GRIDS, *RECORDS]

_TERMS_HEADER = re.compile(r'"?id"?[\t,;] *"?terms"?(?:$|[\t,;])|\{"id":.*, ?"terms":', re.IGNORECASE)


def is_table(file: IO[bytes], source: Source, options: ReadOptions) -> bool:
    """The extension decides, but for baskets in a .csv, and tables in a .txt or a pipe."""
    extension = source.extension
    if extension in (".csv", ".tsv"):
        is_baskets = options.separator and not (options.text_columns or options.pairs)
        return not is_baskets or _has_terms_header(file, source, options)
    if extension in EXTENSIONS and PROSE.get(extension) is not plain.read:
        return extension not in PROSE
    if source.is_named and (wanted := wanted_columns(options)):
        return extension not in PROSE or _is_header(_first_line(file, source, options), wanted)
    return options.pretokenized and _has_terms_header(file, source, options)


def table_extension(file: IO[bytes], source: Source, options: ReadOptions) -> str:
    """The format of a table, from its first line if its name does not say."""
    if source.extension in GRIDS or source.extension in RECORDS:
        return source.extension
    line = _first_line(file, source, options)
    if re.match(r"\{|\[\s*(\{|$)", line):
        return ".jsonl"
    return ".tsv" if "\t" in line else ".csv"


def _is_header(line: str, wanted: Sequence[str]) -> bool:
    """Spreadsheets save tables as .txt too, but an article named beside a table stays an article."""
    return "\t" in line or column_key(wanted[0]) in re.split('[,;"]', column_key(line))


def _has_terms_header(file: IO[bytes], source: Source, options: ReadOptions) -> bool:
    """Whether it starts like the table that `tokenize` writes."""
    return bool(_TERMS_HEADER.match(_first_line(file, source, options)))


def _first_line(file: IO[bytes], source: Source, options: ReadOptions) -> str:
    line = next(filter(None, map(str.strip, decode_lines(file, source.name, options.encoding))), "")
    file.seek(0)
    return line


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
