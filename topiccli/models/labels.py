"""Naming topics."""

import re
import unicodedata
from dataclasses import replace

from topiccli.errors import InputError
from topiccli.models.model import Model
from topiccli.sources.tables import read_rows

_NUMBERED = re.compile(r"(?:topic|トピック)?[ _]?(\d{1,9})(?:\.0)?(?:(?:[.:]\s*|\s+)(.*))?", re.IGNORECASE)
_FRACTION = re.compile(r"\d+\.\d+(?:e-\d+|%)?")
_NAME_COLUMNS = ("label", "name", "ラベル", "名前")


def with_labels(model: Model, path: str) -> Model:
    """Rows hold a topic's number and its name. Topics that are not listed keep theirs."""
    column, names = 1, dict[int, str]()
    for row in read_rows(path):
        match = _NUMBERED.fullmatch(unicodedata.normalize("NFKC", row[0]).strip())
        if not match and names:
            raise InputError(f"{path}: {row[0][:40]} is not a topic's number. Write a number, a tab and a name.")
        if not match:  # a title or a header
            column = next((n for n, cell in enumerate(row) if cell.strip().lower() in _NAME_COLUMNS), 1)
            continue
        number, name = int(match[1]), " ".join((row[column] if column < len(row) else match[2] or "").split())
        if not 1 <= number <= model.topics:
            raise InputError(f"{path} names topic {number}, but the model's topics are 1 to {model.topics}.")
        if name and names.get(number, name) not in ("", name):
            raise InputError(f"{path} names topic {number} both {names[number]} and {name}. Keep one.")
        names[number] = name or names.get(number, "")
    if names and all(_FRACTION.fullmatch(name) for name in names.values()):
        raise InputError(f"{path} has numbers in place of names. Put the names in a column headed label.")
    if not names or not any([*names.values(), *model.labels]):
        raise InputError(f"{path} names no topic. Write a number, a tab and a name on each line.")
    return replace(model, labels=[names.get(number, old) for number, old in enumerate(model.labels, 1)])
