"""Rejoins the lines of prose in Latin letters that was wrapped at a margin, between words."""

import re
from itertools import pairwise

from topiccli.sources.wrapping import FULL, LONGEST_MARGIN

_SHORTEST_MARGIN = 40  # characters
_BLOCK = re.compile(r"^[^\S\n]*\S.*(?:\n[^\S\n]*\S.*)+", re.MULTILINE)  # lines with no blank one between them
_RUNS_ON = re.compile(r"[a-z,-] *\r?\n *[a-z]")
_WIDE = re.compile("[\u3000-\u9fff]")
_LIST_ITEM = re.compile(r"[-*+•>#|]|\d+[.)]\s")


def unwrap_latin(text: str) -> str:
    return _BLOCK.sub(_unwrapped, text) if "\n" in text and _RUNS_ON.search(text) else text


def _unwrapped(block: re.Match[str]) -> str:
    """A block is wrapped if a sentence runs on from a line that had no room for the next word."""
    lines = [line.strip() for line in block[0].split("\n")]
    margin = max(map(len, lines))
    if not _SHORTEST_MARGIN <= margin <= LONGEST_MARGIN or _WIDE.search(block[0]):
        return block[0]
    parts = [lines[0]]
    is_wrapped = False
    for line, following in pairwise(lines):
        is_full = len(line) + 1 + len(following.split()[0]) > FULL * margin
        if is_full and not _LIST_ITEM.match(following):
            is_wrapped = is_wrapped or bool(_RUNS_ON.match(f"{line[-1]}\n{following[0]}"))
            parts.append("" if line.endswith("-") and line[-2:-1].isalpha() else " ")
        else:
            parts.append("\n")
        parts.append(following)
    return "".join(parts) if is_wrapped else block[0]
