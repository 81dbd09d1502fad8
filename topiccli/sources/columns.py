"""Finds columns by name, as people type names."""

import unicodedata
from collections.abc import Iterable, Sequence

from topiccli.errors import InputError
from topiccli.sources.document import ReadOptions

PROSE_NAMES = ("text", "本文")  # these settle a doubt


def wanted_columns(options: ReadOptions) -> tuple[str, ...]:
    """Names that the options say a table has."""
    return options.pairs or options.text_columns or ((options.id_column,) if options.id_column else ())


def column_key(name: str) -> str:
    """The same whatever the letter case, width and spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_column(columns: Sequence[str], wanted: str, place: str) -> int:
    if wanted in columns:
        return columns.index(wanted)
    keys = [column_key(column) for column in columns]
    if column_key(wanted) not in keys:
        raise InputError(f"{place} has no column {wanted!r}. Choose from: {listed(columns)}.")
    return keys.index(column_key(wanted))


def listed(names: Iterable[str], most: int = 30) -> str:
    """For a message."""
    shown = [name if len(name) <= 60 else f"{name[:60]}…" for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
