"""CSV and TSV, separated by commas, tabs or semicolons whatever the extension."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from topiccli import limits
from topiccli.errors import InputError
from topiccli.sources.decoding import check_size, decode_lines
from topiccli.sources.document import ReadOptions
from topiccli.sources.grid import Row

SAMPLE_LINES = 200


def read_csv(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Row]:
    return _read(decode_lines(file, name, options.encoding), name, ",\t;")


def read_tsv(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Row]:
    return _read(decode_lines(file, name, options.encoding), name, "\t,;")


def _read(lines: Iterator[str], name: str, separators: str) -> Iterator[Row]:
    csv.field_size_limit(limits.DOCUMENT_CHARACTERS)
    sample = list(islice(lines, SAMPLE_LINES))
    separator = max(separators, key=lambda candidate: _fit(sample, candidate, is_usual=candidate == separators[0]))
    return enumerate(_records(chain(sample, lines), separator, name), 1)


def _fit(sample: list[str], separator: str, is_usual: bool) -> tuple[float, float]:
    """The share of rows that the separator divides, then the share that it divides alike."""
    rows = csv.reader((line[:100_000] for line in sample), delimiter=separator)
    widths = Counter(len(cells) for cells in rows if any(map(str.strip, cells)))
    divided = 1 - widths[1] / widths.total() if widths else 0
    if divided < 0.5:
        return 0, is_usual
    return divided, max(widths.values()) / widths.total()


def _records(lines: Iterator[str], separator: str, name: str) -> Iterator[list[str]]:
    taken: list[str] = []  # the lines of the record being read
    reader = csv.reader(_copied(lines, taken), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            for cells in reader:
                if len(taken) > 1 and _are_whole_rows(taken, separator, len(cells)):
                    raise csv.Error
                taken.clear()
                yield cells
            return
        except csv.Error:
            if separator == "\t":  # so it is unquoted TSV, in which quotes are text
                yield from (line.rstrip("\n").split("\t") for line in chain(taken, lines))
                return
            place = f"{name}, line {reader.line_num - len(taken) + 1}"
            check_size(sum(map(len, taken)), f"A cell that starts at {place},")
            if len(taken) > 1 or taken[0].count('"') % 2:
                raise InputError(
                    f'{place}: a quote is not closed. Close it, and write a quote in a cell as "".'
                ) from None
            yield next(csv.reader([taken.pop()], delimiter=separator))  # such as: "Yes" was the answer


def _copied(lines: Iterable[str], copies: list[str]) -> Iterator[str]:
    for line in lines:
        copies.append(line)
        yield line


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether two stray quotes seem to have made one record of several. Prose holds commas, but seldom tabs."""
    is_telling = width > 1 if separator == "\t" else (width - 1) * len(lines) >= 6
    return is_telling and all(line.count(separator) == width - 1 for line in lines)
