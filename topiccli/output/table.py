"""Every command's result."""

import html
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, SupportsIndex

from topiccli.options import StrPath, path_of
from topiccli.runtime.tsv import Cell, cell_text

SHOWN_ROWS = 30  # in a notebook; a longer table shows its two ends


class Percent(float):
    """A share, which a terminal shows as a percentage."""


class Bar(float):
    """A length from 0 to 1, which a terminal draws."""


class Marked(NamedTuple):
    """Text in parts, each with the topic whose colour it takes."""

    parts: list[tuple[str, int | None]]


class View(NamedTuple):
    """A table for people, narrow enough for 80 columns."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    title: str = ""


class Row(tuple[Cell, ...]):
    """A tuple whose cells can also be had by their column's name."""

    __slots__ = ()
    positions: ClassVar[dict[str, int]] = {}

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:
        return super().__getitem__(self.positions[key] if isinstance(key, str) else key)

    def keys(self) -> Collection[str]:
        """So that dict(row) works."""
        return self.positions.keys()

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


@dataclass(frozen=True, repr=False)
class Table:
    """`columns` has the names, and going through it gives the rows."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]  # can be read only once, unless the table is kept
    views: Callable[[], Iterable[View]] | None = None  # shown on a terminal in its place
    percents: Collection[str] = ("share", "share_before", "document_share")  # in a workbook

    def kept(self) -> "Table":
        return replace(self, columns=list(self.columns), rows=list(self.rows), views=None)

    def write(self, path: StrPath) -> None:
        """As .tsv, .csv, .xlsx or .jsonl."""
        from topiccli.output import claims
        from topiccli.output.writers import write_table

        place = path_of(path)
        with claims.claimed([claims.Output(place, claims.Kind.TABLE)], inputs=[]):
            write_table(self, place)

    def to_pandas(self) -> Any:
        """Whole numbers with gaps, such as a topic's, stay whole."""
        import pandas

        def series(cells: list[Cell]) -> Any:
            return pandas.Series(cells, dtype="Int64" if {*map(type, cells)} == {int, type(None)} else None)

        return pandas.DataFrame({name: series(cells) for name, cells in self._by_column().items()})

    def to_polars(self) -> Any:
        import polars

        return polars.DataFrame(self._by_column(), strict=False)

    def __iter__(self) -> Iterator[Row]:
        positions = {name: position for position, name in enumerate(self.columns)}
        return map(type("Row", (Row,), {"positions": positions, "__slots__": ()}), self.rows)

    def __len__(self) -> int:
        return len(self._listed())

    def __repr__(self) -> str:
        return "\n".join("\t".join(" ".join(cell.split()) for cell in cells) for cells in self._shown())

    def _repr_html_(self) -> str:
        header, *rows = self._shown()
        heading = "".join(f"<th>{html.escape(name)}</th>" for name in header)
        body = "".join(f"<tr>{''.join(f'<td>{html.escape(cell)}</td>' for cell in cells)}</tr>" for cells in rows)
        # The classes keep a notebook from reading $ in a user's text as mathematics.
        opening = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}<thead><tr>{heading}</tr></thead><tbody>{body}</tbody></table>"

    def _shown(self) -> list[list[str]]:
        rows = self._listed()
        if len(rows) > SHOWN_ROWS:
            gap = [f"… {len(rows):,}", *["…"] * (len(self.columns) - 1)]
            rows = [*rows[: SHOWN_ROWS // 3], gap, *rows[-SHOWN_ROWS // 3 :]]
        texts = ([f"{cell:.4g}" if isinstance(cell, float) else cell_text(cell) for cell in row] for row in rows)
        return [list(self.columns), *texts]

    def _listed(self) -> Sequence[Sequence[Cell]]:
        if not isinstance(self.rows, Sequence):
            raise TypeError("this table is streamed, so it has no length")
        return self.rows

    def _by_column(self) -> dict[str, list[Cell]]:
        rows = self._listed()
        return {name: [row[position] for row in rows] for position, name in enumerate(self.columns)}
