"""What the readers make, and the options that steer them."""

from dataclasses import dataclass
from typing import NamedTuple


class Document(NamedTuple):
    id: str
    text: str  # lines end in \n; for a row of pairs, one item a line
    metadata: dict[str, str]
    is_cell: bool = False  # a table's cell, a JSON record or a line of its own, so never boilerplate
    counts: list[float] | None = None  # for a row of pairs, the count of each line's item


@dataclass(frozen=True)
class ReadOptions:
    split: str | None = None  # file, paragraph, sentence or line
    exclude: tuple[str, ...] = ()
    encoding: str | None = None
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    header_lines: tuple[str, ...] = ()
    sheet: str | None = None
    fill_down: tuple[str, ...] = ()
    metadata: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    skip_unreadable: bool = False
    pretokenized: bool = False
    separator: str | None = None
    pairs: tuple[str, ...] = ()  # the row, item and perhaps count columns
