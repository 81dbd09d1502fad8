"""Tables to files and to standard output."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from topiccli.output.table import Table
from topiccli.runtime.files import whole_file
from topiccli.runtime.streams import write_standard_output
from topiccli.runtime.tsv import Cell, cell_text, rounded, tsv_line

BLOCK_ROWS = 256  # one write each

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?|[-－]")


def write_table(table: Table, path: Path | None) -> None:
    """A pipe or a device whose name tells no format gets TSV."""
    if path:
        with whole_file(path) as file:
            WRITERS.get(path.suffix.lower(), _write_tsv)(table, file)
    elif sys.stdout.isatty():
        from topiccli.output.terminal import show

        show(table)
    else:
        write_standard_output(_tsv_blocks(table))


def _write_tsv(table: Table, file: IO[bytes]) -> None:
    file.writelines(_tsv_blocks(table))


def _tsv_blocks(table: Table) -> Iterator[bytes]:
    lines = map(tsv_line, table.rows)
    header = tsv_line(table.columns)  # it waits for the first rows, so that bad input leaves no output
    while block := header + b"".join(islice(lines, BLOCK_ROWS)):
        yield block
        header = b""


def _write_jsonl(table: Table, file: IO[bytes]) -> None:
    for row in table.rows:
        record = dict(zip(table.columns, map(rounded, row), strict=True))
        file.write(json.dumps(record, ensure_ascii=False).encode("utf-8", "replace") + b"\n")


def _write_csv(table: Table, file: IO[bytes]) -> None:
    """With a byte-order mark, or Japanese Excel reads it as CP932."""
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
    csv.writer(text).writerows(map(_inert, row) for row in chain([table.columns], table.rows))
    text.detach()


def _write_xlsx(table: Table, file: IO[bytes]) -> None:
    from topiccli.output.workbook import write_workbook

    write_workbook(table, file)


def _inert(cell: Cell) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell_text(cell)


WRITERS: dict[str, Callable[[Table, IO[bytes]], None]] = {
    ".tsv": _write_tsv,
    ".csv": _write_csv,
    ".xlsx": _write_xlsx,
    ".jsonl": _write_jsonl,
}
