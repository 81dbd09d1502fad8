"""JSON Lines, and JSON arrays of records."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from topiccli import limits
from topiccli.errors import InputError
from topiccli.sources.columns import PROSE_NAMES, column_key, listed
from topiccli.sources.decoding import decode_lines, unix_lines
from topiccli.sources.document import ReadOptions
from topiccli.sources.formats.common import without_surrogates
from topiccli.sources.grid import SAMPLE_ROWS, Row, Table, check_width

WRAPPERS = 3  # levels of objects around the records
CAPTION = 100  # characters; a wrapper's own title is no longer

# Numbers stay as typed, and a raw tab in a string is let through.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def read(file: IO[bytes], name: str, options: ReadOptions) -> Table:
    """The first lines tell a record a line from one value over many, whatever the extension."""
    lines = enumerate(decode_lines(file, name, options.encoding), 1)
    head = list(islice((line for line in lines if line[1].strip()), 2))
    first = head[0][1].strip() if head else "{}"
    is_lines = first[0] + first[-1] in ("{}", '""') and (len(head) != 1 or not name.lower().endswith(".json"))
    if is_lines:
        records = ((number, _parse(line, name, number)) for number, line in chain(head, lines) if line.strip())
        return _table(records, name, options)
    value = _parse("".join(line for _, line in chain(head, lines)), name, head[0][0])
    return _table(enumerate(_array(value, name, options), 1), name, options)


def _array(value: object, name: str, options: ReadOptions) -> list[object]:
    """The records, which objects such as {"data": [...]} may wrap. An article with a list of tags wraps nothing."""
    names = set(map(column_key, options.text_columns or options.pairs or PROSE_NAMES))
    inner, prose = value, ""
    for _ in range(WRAPPERS):
        if not isinstance(inner, dict):
            break
        own = {key: field for key, field in inner.items() if isinstance(field, str)}
        if not names.isdisjoint(map(column_key, own)):
            break
        prose = next((key for key, field in own.items() if len(field) > CAPTION and not field.isascii()), prose)
        nested = [field for field in inner.values() if field and isinstance(field, list | dict)]
        if len(nested) > 1:  # measuring reads every record
            nested.sort(key=lambda field: -len(_cell(field, name, options)))
        inner = nested[0] if nested else None
        if isinstance(inner, list) and isinstance(inner[0], dict):
            if prose and not options.text_columns and names.isdisjoint(map(column_key, inner[0])):
                raise InputError(
                    f"{name} has text in {prose!r}, and a list of records with {listed(inner[0])}. "
                    "Name the text with --text-column."
                )
            return inner
    return value if isinstance(value, list) else [value]


def _parse(text: str, name: str, line: int) -> object:
    try:
        return _DECODER.decode(text.rstrip().lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {line + error.lineno - 1}, column {error.colno} is not valid JSON ({error.msg}). Correct it."
        ) from None
    except RecursionError:
        raise _too_deep(name) from None


def _table(records: Iterable[tuple[int, object]], name: str, options: ReadOptions) -> Table:
    columns: list[str] = []
    known: set[str] = set()

    def rows() -> Iterator[Row]:
        for number, record in records:
            fields = dict(_fields(record if isinstance(record, dict) else {"text": record}, name, options))
            if not known.issuperset(fields):
                columns.extend(key for key in fields if key not in known)
                known.update(fields)
                check_width(len(columns), name)
            yield number, [fields.get(column, "") for column in columns]

    rest = rows()
    sample = list(islice(rest, SAMPLE_ROWS))
    padded = [(number, cells + [""] * (len(columns) - len(cells))) for number, cells in sample]
    return Table(name, columns, chain(padded, rest))


def _fields(record: dict[str, object], name: str, options: ReadOptions, depth: int = 1) -> Iterator[tuple[str, str]]:
    """A nested key is called outer.inner."""
    if depth > limits.JSON_DEPTH:
        raise _too_deep(name)
    for key, value in record.items():
        key = without_surrogates(key)
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", cell) for inner, cell in _fields(value, name, options, depth + 1))
        else:
            yield key, _cell(value, name, options, depth)


def _cell(value: object, name: str, options: ReadOptions, depth: int = 1) -> str:
    if isinstance(value, str):
        return unix_lines(without_surrogates(value))
    if isinstance(value, list | dict):
        if depth >= limits.JSON_DEPTH:
            raise _too_deep(name)
        items = value.values() if isinstance(value, dict) else value
        return (options.separator or "\n").join([_cell(item, name, options, depth + 1) for item in items])
    return "" if value is None else json.dumps(value)


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested past the limit of {limits.JSON_DEPTH} levels. Flatten its records.")
