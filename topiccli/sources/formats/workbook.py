"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from datetime import datetime
from typing import IO

from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.sources.decoding import unix_lines
from topiccli.sources.formats.common import check_office_file, parsing
from topiccli.sources.table import Row


class Workbook:
    def __init__(self, file: IO[bytes], name: str) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with parsing(name, msg("a workbook")):
            check_office_file(file, name)
            self._book = CalamineWorkbook.from_filelike(file)
        grids = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.name = name
        self.sheets = [sheet.name for sheet in grids]
        self.visible_sheets = [sheet.name for sheet in grids if sheet.visible == SheetVisibleEnum.Visible]

    def rows(self, name: str) -> Iterator[Row]:
        from python_calamine import CalamineError

        with parsing(self.name, msg("a workbook")):
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            except CalamineError as error:
                raise InputError(
                    msg(
                        "Sheet {name} of {other_name} cannot be read ({cause}). Delete any stray cell that lies far "
                        "from the table, and save it again.",
                        name=name,
                        other_name=self.name,
                        cause=error,
                    )
                ) from None
            for number, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
                if values.count("") < len(values):
                    yield Row(number, [shown(value) for value in values])


def shown(value: object) -> str:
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
