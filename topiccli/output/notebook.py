"""A table as Python shows it: as HTML in a notebook, and as aligned text at a prompt. Columns keep their names."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from topiccli.messages import msg
from topiccli.output.standard_error import printable
from topiccli.output.table import Column, decimal
from topiccli.runtime.tsv import Cell

MOST_ROWS = 60
MOST_COLUMNS = 30
SHOWN_AT_EACH_END = 10  # of more rows or columns than those
LONGEST_TEXT = 200
GAP = "…"


class _Shown(NamedTuple):
    """One column."""

    name: str
    texts: list[str]
    is_numeric: bool


def as_html(columns: Sequence[Column], rows: Sequence[Sequence[Cell]], caption: str = "") -> str:
    shown = _shown(columns, rows)
    header = "".join(_element("th", column.name, column) for column in shown)
    cells = [[_element("td", text, column) for text in column.texts] for column in shown]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    # The classes keep a notebook from reading $ in a user's text as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
        f"<p>{html.escape(caption or _size(columns, rows))}</p></div>"
    )


def as_text(columns: Sequence[Column], rows: Sequence[Sequence[Cell]], caption: str = "") -> str:
    aligned = map(_aligned, _shown(columns, rows))
    lines = ["  ".join(cells).rstrip() for cells in zip(*aligned, strict=True)]
    return "\n".join([*lines, f"[{caption or _size(columns, rows)}]"])


def _size(columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> str:
    return str(msg("rows: {rows:,}, columns: {columns:,}", rows=len(rows), columns=len(columns)))


def _shown(columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> list[_Shown]:
    shown_rows = _ends(len(rows), MOST_ROWS)
    shown = []
    for place in _ends(len(columns), MOST_COLUMNS):
        if place is None:
            shown.append(_Shown(GAP, [GAP] * len(shown_rows), is_numeric=False))
            continue
        column = columns[place]
        texts = [GAP if row is None else _text(rows[row][place], column) for row in shown_rows]
        is_numeric = not any(isinstance(rows[row][place], str) for row in shown_rows if row is not None)
        shown.append(_Shown(column.name, texts, is_numeric))
    return shown


def _ends(size: int, most: int) -> Sequence[int | None]:
    """The places to show, with None for the gap."""
    if size <= most:
        return range(size)
    return [*range(SHOWN_AT_EACH_END), None, *range(size - SHOWN_AT_EACH_END, size)]


def _text(cell: Cell, column: Column) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return cell if len(cell) <= LONGEST_TEXT else cell[:LONGEST_TEXT] + GAP
    if column.is_percent:
        return f"{cell:.1%}"
    return decimal(cell) if isinstance(cell, float) else str(cell)


def _element(tag: str, text: str, column: _Shown) -> str:
    style = "text-align: right" if column.is_numeric else "text-align: left; white-space: pre-line"
    return f'<{tag} style="{style}">{html.escape(text)}</{tag}>'


def _aligned(column: _Shown) -> list[str]:
    texts = [printable(" ".join(text.split())) for text in [column.name, *column.texts]]
    width = max(map(cell_len, texts))
    aligned = []
    for text in texts:
        padding = " " * (width - cell_len(text))
        aligned.append(padding + text if column.is_numeric else text + padding)
    return aligned
