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
    from python_calamine import CalamineSheet, CalamineWorkbook


def read(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Row]:
    from python_calamine import CalamineWorkbook

    with parsing(name, "a workbook"):
        check_office_file(file, name)
        book = CalamineWorkbook.from_filelike(file)
        sheet = _named_sheet(book, name, options.sheet) if options.sheet else _first_sheet(book, name)
        if sheet and sheet.start:
            for number, values in enumerate(sheet.iter_rows(), 1):
                yield number, [_shown(value) for value in values]


def _named_sheet(book: "CalamineWorkbook", name: str, wanted: str) -> "CalamineSheet":
    names = book.sheet_names
    choices = {str(number): sheet for number, sheet in enumerate(names, 1)} | {column_key(s): s for s in names}
    if column_key(wanted) not in choices:
        raise InputError(f"{name} has no sheet {wanted!r}. Give --sheet one of: {listed(names)}.")
    return book.get_sheet_by_name(choices[column_key(wanted)])


def _first_sheet(book: "CalamineWorkbook", name: str) -> "CalamineSheet | None":
    """The first that is visible and not empty."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    kind = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == kind]
    sheet = next((sheet for sheet in map(book.get_sheet_by_name, names) if sheet.start), None)
    if sheet and len(names) > 1:
        progress.note(f"Reading sheet {sheet.name!r} of {name}; --sheet picks from: {listed(names)}.")
    return sheet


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
