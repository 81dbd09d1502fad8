"""What Aozora Bunko puts around a work: a legend of its symbols, and a colophon."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

LONGEST_PART = 2000  # lines; one that has not closed by then is kept

# In its XHTML files, where they follow the work.
COLOPHON_SELECTOR = ".main_text ~ :is(.bibliographical_information, .after_text, .notation_notes, #card)"

_RULE = "-" * 10
_END_OF_WORK = "［＃本文終わり］"
_SOURCE = ("底本：", "底本:", "底本「", "底本・初出：", "翻訳の底本：")
_OPENINGS = (_RULE, _END_OF_WORK, *_SOURCE)
_LEGEND = re.compile(r"\s*[【《［]テキスト中に現れる記号について[】》］]")
_CREDIT = re.compile(r"入力者?[：:]|青空文庫作成ファイル")
_LAST_LINE = re.compile(r"(?:青空文庫作成ファイル：)?このファイルは、インターネットの?図書館、青空文庫")


def work_lines(lines: Iterable[str]) -> Iterator[str]:
    """The lines, with or without their ends, but for legends and colophons. Any other text passes whole."""
    lines = iter(lines)
    ahead: deque[str] = deque()
    has_legend = False
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        length = 0
        if line.startswith(_OPENINGS):
            ahead.extend(islice(lines, LONGEST_PART - len(ahead)))
            if line.startswith(_RULE):
                length = _legend_length(ahead)
                has_legend = has_legend or length > 0
            else:
                length = _colophon_length(line, ahead, has_legend)
        if not length:
            yield line
        for _ in range(length - 1):
            ahead.popleft()


def _legend_length(following: deque[str]) -> int:
    """The lines of the legend that a rule opens, with both its rules, or 0 if it opens none."""
    if not _LEGEND.match(next(filter(str.strip, following), "")):
        return 0
    return next((number for number, line in enumerate(following, 2) if line.startswith(_RULE)), 0)


def _colophon_length(opening: str, following: deque[str], has_legend: bool) -> int:
    """The lines of the colophon, or 0. Other books name their source too, and another work may follow this one."""
    is_marked = opening.startswith(_END_OF_WORK)
    rest = list(takewhile(lambda line: not line.startswith(_END_OF_WORK if is_marked else _SOURCE), following))
    paragraph = list(takewhile(str.strip, rest))
    for number, line in enumerate(paragraph if is_marked else rest, 2):
        if _LAST_LINE.match(line):
            return number
    ends_the_file = len(rest) == len(following) < LONGEST_PART and not any(map(str.strip, rest[len(paragraph) :]))
    is_colophon = is_marked or (has_legend and ends_the_file) or any(map(_CREDIT.match, paragraph))
    return 1 + len(paragraph) if is_colophon else 0
