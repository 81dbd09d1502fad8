"""The one spelling of a TSV line."""

import re
from collections.abc import Iterable, Sequence

Cell = str | int | float | None

_BREAK = re.compile("\r\n|[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.6g}"
    return "" if cell is None else str(cell)


def tsv_line(cells: Iterable[Cell]) -> bytes:
    texts = [f"{cell:.6g}" if type(cell) is float else _BREAK.sub(" ", cell_text(cell)) for cell in cells]
    return ("\t".join(texts) + "\n").encode("utf-8", "replace")


def beside(fixed: Sequence[str], metadata: Iterable[str]) -> list[str]:
    """Output columns and then metadata columns, renamed where they clash."""
    columns = list(fixed)
    for name in metadata:
        while name in columns:
            name = f"meta_{name}"
        columns.append(name)
    return columns
