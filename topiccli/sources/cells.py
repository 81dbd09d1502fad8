"""Makes a document of each row of a table."""

from collections.abc import Iterator
from typing import NamedTuple

from topiccli.errors import InputError
from topiccli.runtime import progress
from topiccli.sources.columns import column_key, find_column, listed, position_of
from topiccli.sources.decoding import check_size
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.files import Source
from topiccli.sources.prose_column import prose_column, texts_of
from topiccli.sources.remarks import Remarks
from topiccli.sources.table import Table

SECTION_TITLES = "Rows left out as the titles of sections, with nothing in the text column: {count}, first {place}."
MISSING_TEXT = (
    "Tables that lack the model's text column: {count}, first {place}. "
    "Another was read in its place; --text-column names it."
)
FEWER_TEXTS = "Tables that lack some of the model's text columns: {count}, first {place}."
MISSING_ID = (
    "Tables that lack the model's id column: {count}, first {place}. "
    "Their rows go by number; --id-column names another."
)


class Roles(NamedTuple):
    texts: list[int]
    identity: int | None


def is_table_of_terms(table: Table, options: ReadOptions) -> bool:
    """As `tokenize` writes it."""
    return options.pretokenized and list(map(column_key, table.columns[:2])) == ["id", "terms"]


class CellReader:
    """Reads any number of tables, and keeps ids unique across them."""

    def __init__(self, options: ReadOptions, names_files: bool, remarks: Remarks) -> None:
        self._options = options
        self._names_files = names_files  # a file a month is common
        self._remarks = remarks
        self._ids: set[str] = set()
        self.guessed: list[str] = []  # the text columns that were not named

    def documents(self, table: Table, source: Source) -> Iterator[Document]:
        if not table.sample:
            return
        texts, identity = self._roles(table)
        taken = {table.columns[column] for column in [*texts, identity] if column is not None}
        shared = dict(source.metadata)
        place = source.id
        if self._names_files:
            shared["file"] = source.id
        if table.sheet:
            shared["sheet"] = table.sheet
            place = f"{source.id}:{table.sheet}"
        for number, cells, may_be_title in table.rows():
            text = "\n".join([cells[column] for column in texts]).strip()
            check_size(len(text), table.name)
            if may_be_title and not text:
                self._remarks.add(SECTION_TITLES, f"{table.name}, row {number} ({''.join(cells).strip()[:30]})")
                continue
            own = {name: cell.strip() for name, cell in zip(table.columns, cells, strict=False) if name not in taken}
            if identity is not None and (given_id := cells[identity].strip()):
                self._claim(given_id, table, number)
                yield Document(given_id, text, shared | own, is_cell=True)
            else:
                name = f"{place}:{number}" if place else str(number)
                yield Document(name, text, shared | own, is_cell=True, numbered_in=place or table.name)

    def _roles(self, table: Table) -> Roles:
        options = self._options
        texts = [find_column(table.columns, name, table.name) for name in options.text_columns]
        if is_table_of_terms(table, options):
            identity = find_column(table.columns, options.id_column, table.name) if options.id_column else 0
            return Roles(texts or [1], identity)
        identity_column = self._identity(table)
        return Roles(texts or self._remembered_texts(table) or [self._guess(table, identity_column)], identity_column)

    def _identity(self, table: Table) -> int | None:
        if name := self._options.id_column:
            return find_column(table.columns, name, table.name)
        if name := self._options.remembered.id_column:
            column = position_of(table.columns, name)
            self._remarks.add(MISSING_ID, f"{table.name} (no {name!r})", column is None)
            return column
        return None

    def _remembered_texts(self, table: Table) -> list[int]:
        names = self._options.remembered.text_columns
        found = [column for name in names if (column := position_of(table.columns, name)) is not None]
        missing = [name for name in names if position_of(table.columns, name) is None]
        if missing and not found:
            self._remarks.add(MISSING_TEXT, f"{table.name} (no {listed(missing)})")
        elif missing:
            self._remarks.add(FEWER_TEXTS, f"{table.name} (no {listed(missing)})")
        return found

    def _guess(self, table: Table, identity: int | None) -> int:
        """Tables of one kind are read alike, whichever column happens to be fuller in each."""
        for name in self.guessed:
            if (column := position_of(table.columns, name)) is not None:
                return column
        texts = texts_of(table)
        column = prose_column(table, texts, identity)
        name = table.columns[column]
        self.guessed.append(name)
        has_rivals = any(
            text.is_varied or text.is_prose for other, text in enumerate(texts) if other not in (column, identity)
        )
        is_sure = len(table.columns) == 1 or (texts[column].is_varied and not has_rivals)
        tell = progress.note if is_sure else progress.warn
        tell(f"Reading the text in column {name!r} of {table.name}; --text-column picks another.")
        if texts[column].cells and not texts[column].is_varied and not texts[column].is_prose:
            tell(f"If {name!r} holds items, such as products, use --pairs.")
        return column

    def _claim(self, given_id: str, table: Table, number: int) -> None:
        if given_id in self._ids:
            raise InputError(
                f"{table.name}, row {number}: the id {given_id!r} is repeated. "
                "Give --id-column a column of unique values, or --id-column none."
            )
        self._ids.add(given_id)
