"""Tables for people."""

from itertools import islice
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from topiccli.output.standard_error import printable, screen_cleared
from topiccli.output.table import Bar, Marked, Percent, Table, View

PAGE = 200  # rows laid out at once, so that a long table streams
BAR_WIDTH = 14
COLOURS = ("red", "green", "blue", "dark_orange", "magenta", "cyan", "gold3", "medium_purple", "hot_pink", "dark_khaki")


def show(table: Table) -> None:
    console = Console(highlight=False)
    for view in table.views() if table.views else [View(table.columns, table.rows)]:
        rows, is_first = iter(view.rows), True
        while (page := list(islice(rows, PAGE))) or is_first:
            drawn = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
            for place, name in enumerate(view.columns):
                cells = [row[place] for row in page if row[place] is not None]
                is_figure = bool(cells) and all(isinstance(cell, int | float) for cell in cells)
                justify: Any = "right" if is_figure and not isinstance(cells[0], Bar) else "left"
                drawn.add_column(Text(printable(name)), justify=justify, no_wrap=is_figure, overflow="fold")
            for row in page:
                drawn.add_row(*map(_text, row))
            with screen_cleared():
                if view.title and is_first:
                    console.print(Text(printable(view.title), style="bold"))
                console.print(drawn, "")
            is_first = False


def _text(cell: Any) -> Text:
    if isinstance(cell, Marked):
        parts = ((printable(text), "" if k is None else f"bold {COLOURS[k % len(COLOURS)]}") for text, k in cell.parts)
        return Text.assemble(*parts)
    if isinstance(cell, Bar):  # box-drawing characters are double width in some Japanese terminals
        return Text("#" * round(cell * BAR_WIDTH), style="cyan")
    if isinstance(cell, Percent):
        return Text(f"{cell:.1%}")
    if isinstance(cell, float):
        return Text(f"{cell:,.1f}" if abs(cell) >= 10 else f"{cell:.3f}" if abs(cell) >= 0.01 else f"{cell:.2g}")
    return Text("" if cell is None else f"{cell:,}" if isinstance(cell, int) else printable(cell))
