"""Makes a document of each row of a table."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from topiccli.errors import InputError
from topiccli.runtime import progress
from topiccli.sources.columns import PROSE_NAMES, column_key, find_column, listed
from topiccli.sources.decoding import check_size
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.files import Source
from topiccli.sources.grid import SAMPLE_ROWS, Row, Table, filled

PROSE_LEAD = 2.5  # how many times as much text the prose column holds as any other
PROSE_CHARACTERS = 8  # a cell's least mean length
ITEM_VARIETY = 0.7  # a smaller share of distinct cells suggests names of things
_WORDS = re.compile(r"[ぁ-ヿ一-鿿ｦ-ﾟ]|[A-Za-z],? [A-Za-z]")


class CellReader:
    """Reads any number of tables, and keeps ids unique across them."""

    def __init__(self, options: ReadOptions, names_files: bool) -> None:
        self.options = options
        self.names_files = names_files  # a file a month is common
        self.ids: set[str] = set()
        self.note_once = cache(progress.note)

    def documents(self, table: Table, source: Source) -> Iterator[Document]:
        sample = list(islice(table.rows, SAMPLE_ROWS))
        if not sample:
            return
        texts, identity = self._roles(table, sample)
        taken = {table.columns[column] for column in [*texts, identity] if column is not None}
        shared = source.metadata | ({"file": source.id} if self.names_files else {})
        names = {cells[0] for _, cells in sample if filled(cells) > 1 and _WORDS.search(cells[0])}
        may_have_sections = len(table.columns) > 2 and 2 * len(names) < len(sample)  # or else a lone name is a person
        for number, cells in chain(sample, table.rows):
            text = "\n".join([cells[column] for column in texts]).strip()
            check_size(len(text), table.name)
            given_id = "" if identity is None else cells[identity].strip()
            if not text and not given_id and may_have_sections and _is_section_title(cells):
                continue
            if given_id:
                self._claim(given_id, table, number)
            metadata = {
                name: cell.strip() for name, cell in zip(table.columns, cells, strict=False) if name not in taken
            }
            yield Document(given_id or f"{source.id}:{number}", text, shared | metadata, is_cell=True)

    def _roles(self, table: Table, sample: list[Row]) -> tuple[list[int], int | None]:
        """The text columns and the id column."""
        options = self.options
        texts = [find_column(table.columns, name, table.name) for name in options.text_columns]
        identity = find_column(table.columns, options.id_column, table.name) if options.id_column else None
        if options.pretokenized and list(map(column_key, table.columns[:2])) == ["id", "terms"]:
            return texts or [1], identity or 0
        if not texts:
            texts = [_prose_column(table, sample, identity)]
            repeats = len({cells[texts[0]] for _, cells in sample}) < ITEM_VARIETY * len(sample)
            self.note_once(
                f"Reading the text in column {table.columns[texts[0]]!r}; --text-column picks another."
                + (" If these are items, such as products, use --pairs." if repeats else "")
            )
        return texts, identity

    def _claim(self, given_id: str, table: Table, number: int) -> None:
        if given_id in self.ids:
            raise InputError(
                f"{table.name}, row {number}: the id {given_id!r} is repeated. "
                "Give --id-column a column of unique values, or leave it out."
            )
        self.ids.add(given_id)


def _prose_column(table: Table, sample: list[Row], identity: int | None) -> int:
    """The column with far the most distinct text. Labels repeat, and numbers and codes hold no words."""
    if len(table.columns) == 1:
        return 0
    ranked = []
    for column in set(range(len(table.columns))) - {identity}:
        prose = [cells[column] for _, cells in sample if column < len(cells) and _WORDS.search(cells[column])]
        if distinct := set(prose):
            size = sum(map(len, distinct))
            ranked.append((size, size >= PROSE_CHARACTERS * len(distinct), 2 * len(distinct) > len(prose), column))
    ranked.sort(reverse=True)
    if ranked:
        (size, is_long, is_varied, column), *rivals = ranked
        if (is_long and size >= PROSE_LEAD * rivals[0][0]) if rivals else (is_long or is_varied):
            return column
    for column, name in enumerate(table.columns):
        if column_key(name) in PROSE_NAMES:
            return column
    raise InputError(
        f"It is not plain which column of {table.name} holds the text. "
        f"Name it with --text-column, from: {listed(table.columns)}."
    )


def _is_section_title(cells: list[str]) -> bool:
    """Words alone at the start of a wide row. A lone number or code there is someone who answered nothing."""
    return filled(cells) == 1 and bool(_WORDS.search(cells[0]))
