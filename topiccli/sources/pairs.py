"""--pairs: a table of (row, item, count) lines becomes a document for each row."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

from topiccli.errors import InputError
from topiccli.runtime import progress
from topiccli.runtime.hashing import stable_hash
from topiccli.runtime.memo import Memo
from topiccli.sources.columns import column_key, find_column
from topiccli.sources.dates import day_of
from topiccli.sources.document import Document, ReadOptions
from topiccli.sources.intake import Ledger
from topiccli.sources.selection import Condition, conditions, no_match, plain_value, select
from topiccli.sources.table import Row, Table

MIXED_SHARE = 0.05  # a column describes the rows if it varies within no more of them than this
_NUMBER = re.compile(
    r"(?P<minus>[-−▲△(])?\+?[¥$€£\\]?"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:\.\d*)?(?:[eE][-+]?\d\d?)?|\.\d+)"
    r"\)? ?[円個点件回本枚冊台]?"
)


class Pairs:
    """Adds up the lines of any number of tables."""

    def __init__(self, options: ReadOptions, ledger: Ledger | None) -> None:
        self.options = options
        self.ledger = ledger
        self.rows: dict[str, tuple[dict[str, float], dict[str, str]]] = {}  # the counts, and the first line's cells
        self.mixed: defaultdict[str, set[str]] = defaultdict(set)  # for a column, the rows within which it varies
        self.left_out: Counter[str] = Counter()
        self.line_conditions: list[Condition] | None = None

    def add(self, table: Table) -> None:
        if not table.sample:
            return
        roles = [find_column(table.columns, name, table.name) for name in self.options.pairs]
        row_column, item_column, *count_column = roles
        others = [(column, name, self.mixed[name]) for column, name in enumerate(table.columns) if column not in roles]
        is_new = _new_line_test(table, roles, self.ledger)
        for number, cells, _ in self._selected(table):
            row, item = cells[row_column].strip(), cells[item_column].strip()
            if not row or not item:
                self.left_out["no item" if row else "no id"] += 1
                continue
            count = _number(cells[count_column[0]]) if count_column else 1.0
            if count is None:
                raise InputError(
                    f"{table.name}, line {number}: {cells[count_column[0]][:40]!r} in column "
                    f"{table.columns[count_column[0]]!r} is not a number. Write it like 1200 or 1.5."
                )
            if count <= 0:
                self.left_out["a count of zero or less"] += 1
                continue
            if is_new and not is_new(cells):
                continue
            if row not in self.rows:
                self.rows[row] = {}, {name: cells[column] for column, name, _ in others}
            counts, first = self.rows[row]
            if "\n" in item:
                item = " ".join(item.split())
            counts[item] = counts.get(item, 0.0) + count
            for column, name, mixed in others:
                if row not in mixed and cells[column] != first.setdefault(name, cells[column]):
                    mixed.add(row)

    def documents(self) -> Iterator[Document]:
        """The rows, with --metadata and what is left of --where applied."""
        if self.left_out:
            reasons = (f"{progress.counted(count, 'line')} with {reason}" for reason, count in self.left_out.items())
            progress.warn(f"Left out {', and '.join(reasons)}.")
        if not self.rows:
            if self.line_conditions and not self.left_out and not (self.ledger and self.ledger.repeats):
                raise no_match(self.options)
            return
        applied = {condition.key for condition in self.line_conditions or []}
        where = tuple((column, value) for column, value in self.options.where if column_key(column) not in applied)
        yield from select(self._rows(), replace(self.options, where=where))

    def _rows(self) -> Iterator[Document]:
        most = MIXED_SHARE * sum(len(counts) > 1 for counts, _ in self.rows.values())
        describing = [name for name, mixed in self.mixed.items() if len(mixed) <= most]
        for row, (counts, first) in self.rows.items():
            metadata = {name: first.get(name, "").strip() for name in describing}
            yield Document(row, "\n".join(counts), metadata, True, list(counts.values()))

    def _selected(self, table: Table) -> Iterable[Row]:
        """The lines that meet the --where conditions on the first table's own columns."""
        if self.line_conditions is None:
            keys = set(map(column_key, table.columns))
            self.line_conditions = [condition for condition in conditions(self.options) if condition.key in keys]
        tests = [(find_column(table.columns, test.column, table.name), test) for test in self.line_conditions]
        if not tests:
            return table.rows()
        return (row for row in table.rows() if all(test.accepts(row.cells[column]) for column, test in tests))


def _new_line_test(table: Table, roles: list[int], ledger: Ledger | None) -> Callable[[list[str]], bool] | None:
    """A line is its row, its item, its count and its dates, however each is spelled. Other cells may be edited."""
    if ledger is None:
        return None
    dates = [column for column in range(len(table.columns)) if column not in roles and _holds_dates(table, column)]
    ledger.is_dated &= bool(dates)
    spellings: list[Callable[[str], object]] = [plain_value, plain_value, _number]
    spellings[len(roles) :] = [day_of] * len(dates)
    hashes = [
        (column, Memo(partial(_cell_hash, role, spelling)))
        for role, (column, spelling) in enumerate(zip([*roles, *dates], spellings, strict=True))
    ]
    return lambda cells: ledger.admits(sum([of[cells[column]] for column, of in hashes]) % 2**64)


def _cell_hash(role: int, spelling: Callable[[str], object], cell: str) -> int:
    return stable_hash(f"{role} {spelling(cell)}")


def _holds_dates(table: Table, column: int) -> bool:
    values = {row.cells[column].strip() for row in table.sample} - {""}
    return bool(values) and all(map(day_of, values))


@lru_cache(maxsize=4096)
def _number(cell: str) -> float | None:
    """Reads 1,200, １２, 3個 and ▲5. An empty cell or a dash is zero; 1,5 is ambiguous, so it is no number."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if text in ("", "-", "―", "—"):
        return 0.0
    match = _NUMBER.fullmatch(text) if len(text) < 40 else None
    if not match:
        return None
    return float(re.sub("[, ]", "", match["digits"])) * (-1 if match["minus"] else 1)
