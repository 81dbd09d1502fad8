"""A table as an Excel workbook that is ready to read, sort and filter."""

from datetime import datetime
from itertools import chain, islice
from typing import IO

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from topiccli.errors import InputError
from topiccli.output.table import Table
from topiccli.runtime.files import scratch_folder
from topiccli.runtime.tsv import cell_text, rounded

ROWS, COLUMNS, CHARACTERS = 1_048_576, 16_384, 32_767
MEASURED_ROWS = 200
WIDEST = 60


def write_workbook(table: Table, file: IO[bytes]) -> None:
    with scratch_folder() as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True})
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes on every run
        sheet = book.add_worksheet()
        bold, percent = book.add_format({"bold": True}), book.add_format({"num_format": "0.0%"})
        rows = chain([table.columns], table.rows)
        first = list(islice(rows, MEASURED_ROWS))
        for column, cells in enumerate(zip(*first, strict=True)):
            width = min(WIDEST, 3 + max(cell_len(cell_text(cell)[:WIDEST]) for cell in cells))
            sheet.set_column(column, column, width, percent if cells[0] in table.percents else None)
        for number, row in enumerate(chain(first, rows)):
            for column, cell in enumerate(row):
                if cell is None or cell == "":
                    continue
                if isinstance(cell, str):  # never a formula or a link
                    failed = sheet.write_string(number, column, cell, None if number else bold)
                else:
                    failed = sheet.write_number(number, column, rounded(cell))
                if failed:
                    raise InputError(
                        f"Row {number + 1:,} is past Excel's limit of {ROWS:,} rows, {COLUMNS:,} columns "
                        f"or {CHARACTERS:,} characters in a cell. Write .tsv or .jsonl instead."
                    )
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, len(table.columns) - 1)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
