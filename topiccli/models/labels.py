"""Naming topics."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from topiccli.errors import InputError
from topiccli.messages import msg
from topiccli.models.model import Model
from topiccli.sources.columns import column_key
from topiccli.sources.likeness import filled
from topiccli.sources.tables import read_rows

_NUMBERED = re.compile(r"(?:topic|トピック)?[ _]?(\d{1,9})(?:\.0)?(?:(?:[.:]\s*|\s+)(.*))?", re.IGNORECASE)
_FRACTION = re.compile(r"\d+\.\d+(?:e-\d+|%)?")
_NUMBER_COLUMNS = ("topic", "トピック")
_NAME_COLUMNS = ("label", "name", "ラベル", "名前")


def with_labels(model: Model, names: Mapping[int, str]) -> Model:
    """Topics that are not listed keep their names."""
    if wrong := [number for number in names if number > model.topics]:
        raise InputError(
            msg("There is no topic {number}: they are 1 to {topics}.", number=wrong[0], topics=model.topics)
        )
    return replace(model, labels=[names.get(number, old) for number, old in enumerate(model.labels, 1)])


def read_labels(path: str, model: Model) -> dict[int, str]:
    """Rows hold a topic's number and its name."""
    rows, number_column, name_column = _body(read_rows(path))
    names: dict[int, str] = {}
    for row in rows:
        cells = dict(enumerate(row))
        if not (match := _numbered(cell := cells.get(number_column, ""))):
            raise InputError(f"{path}: {cell[:40]!r} is not a topic's number. Write a number, a tab and a name.")
        if name_column is None:  # in "1 価格,値上げ", the comma is part of the name
            typed = ",".join(filter(None, [match[2], *row[1:]])) if match[2] else cells.get(1, "")
        else:
            typed = cells.get(name_column, "")
        number, name = int(match[1]), " ".join(typed.split())
        if not 1 <= number <= model.topics:
            raise InputError(f"{path} names topic {number}, but the model's topics are 1 to {model.topics}.")
        if name and names.get(number, name) not in ("", name):
            raise InputError(f"{path} names topic {number} both {names[number]} and {name}. Keep one.")
        names[number] = name or names.get(number, "")
    if names and all(_FRACTION.fullmatch(name) for name in names.values()):
        raise InputError(f"{path} has numbers in place of names. Put the names in a column headed label.")
    if not names or not any([*names.values(), *model.labels]):
        raise InputError(f"{path} names no topic. Write a number, a tab and a name on each line.")
    return names


def _body(rows: list[list[str]]) -> tuple[list[list[str]], int, int | None]:
    """The rows under any title and header, and the columns of the numbers and of the names."""
    for place, row in enumerate(rows):
        if _numbered(row[0]):
            return rows[place:], 0, None
        keys = list(map(column_key, row))
        if filled(row) > 1 and (named := [column for column, key in enumerate(keys) if key in _NAME_COLUMNS]):
            numbered = [column for column, key in enumerate(keys) if key in _NUMBER_COLUMNS]
            return [each for each in rows[place:] if each != row], [*numbered, int(named[0] == 0)][0], named[0]
    return [], 0, None


def _numbered(cell: str) -> re.Match[str] | None:
    return _NUMBERED.fullmatch(unicodedata.normalize("NFKC", cell).strip())
