"""The leading lines of an article that are metadata."""

import re
from collections.abc import Container, Sequence

from topiccli.messages import msg
from topiccli.sources.dates import periods_of
from topiccli.sources.document import ReadOptions
from topiccli.sources.remarks import Remarks

NOT_APPLIED = msg(
    "Files read whole, since they do not start with the header lines that the model was fitted with: {count:,}, "
    "first {place}. {option.header_lines} says what their leading lines are."
)

_ADDRESS = re.compile(r"https?://[!-~]+")
_DATE_ALONE = re.compile(
    r"(?:令和|平成|昭和)?[\d元]{1,4}[-/.年]\d\d?[-/.月][-+\d:. TZ日時分秒]+(?:[(（].[)）][\d: ]*)?"
)


def names_of_lines(opening: Sequence[str], name: str, options: ReadOptions, remarks: Remarks) -> tuple[str, ...]:
    """Those that the user gave, or the model's if the file fits them. `opening` has a line more than they name."""
    if options.header_lines:
        return options.header_lines
    names = options.remembered.header_lines
    if names and (len(opening) <= len(names) or not all(map(_fits, names, opening))):
        remarks.add(NOT_APPLIED, name)
        return ()
    return names


def evident_names(opening: Sequence[str], known: Container[str]) -> tuple[str, ...]:
    """An address or a date alone on the first lines. They hold no term, and are of use as metadata."""
    names: list[str] = []
    for line in opening[:-1][:2]:
        name = _evident_name(line.strip())
        if name is None or name in names or name in known:
            break
        names.append(name)
    return tuple(names)


def title_of(header: dict[str, str]) -> str:
    """It stays in the text."""
    return next((line for name, line in header.items() if name.lower() == "title"), "")


def _evident_name(line: str) -> str | None:
    if _ADDRESS.fullmatch(line):
        return "url"
    return "date" if _DATE_ALONE.fullmatch(line) and periods_of([line]) else None


def _fits(name: str, line: str) -> bool:
    line = line.strip()
    match name.lower():
        case "title":
            return True
        case "url":
            return bool(_ADDRESS.fullmatch(line))
        case "date" | "日付":
            return bool(periods_of([line]))
    return "。" not in line
