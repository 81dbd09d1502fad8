"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from datetime import datetime
from typing import IO, TYPE_CHECKING

from topiccli.errors import InputError
from topiccli.runtime import progress
from topiccli.sources.columns import column_key, listed
from topiccli.sources.decoding import unix_lines
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import check_office_file, parsing
from topiccli.sources.grid import Row

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook


def read(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Row]:
    from python_calamine import CalamineWorkbook

    with parsing(name, "a workbook"):
        check_office_file(file, name)
        book = CalamineWorkbook.from_filelike(file)
        names = [_find_sheet(book.sheet_names, options.sheet, name)] if options.sheet else _visible_sheets(book)
        # The largest, as a cover or a page of notes often comes first.
        sheets = (book.get_sheet_by_name(sheet, load_merged_cells=False) for sheet in names)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        if len(names) > 1:
            progress.note(f"Reading sheet {sheet.name!r} of {name}; --sheet picks from: {listed(names)}.")
        if sheet.start:
            for number, values in enumerate(sheet.iter_rows(), 1):
                yield number, [_shown(value) for value in values]


def _find_sheet(sheets: list[str], wanted: str, name: str) -> str:
    """By its name, or else its number."""
    choices = {str(number): sheet for number, sheet in enumerate(sheets, 1)} | {column_key(s): s for s in sheets}
    if column_key(wanted) not in choices:
        raise InputError(f"{name} has no sheet {wanted!r}. Give --sheet one of: {listed(sheets)}.")
    return choices[column_key(wanted)]


def _visible_sheets(book: "CalamineWorkbook") -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    kind = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == kind]


def _shown(value: object) -> str:
    """A cell as a person sees it."""
    match value:
        case str():
            return unix_lines(value)
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)
