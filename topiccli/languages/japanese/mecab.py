"""Running MeCab: normalised text in, a line for each morpheme out."""

import re
import shlex
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

PIECE = 2000  # characters; MeCab is quadratic on long runs and crashes on very long input
END_OF_PIECE = "EOS"
SPACE_IN_LINE = "SPACE"
BURST = 32  # texts in a row, so that MeCab's tables stay in the processor's cache

# The best place to cut: a sentence's end, a clause's end, after a particle, anywhere.
_CUT = re.compile(
    rf".{{1,{PIECE}}}\Z|.{{1,{PIECE - 1}}}[。!?]|.{{1,{PIECE - 1}}}[、,.」)]"
    rf"|.{{1,{PIECE - 1}}}[のはがをにと](?![ぁ-ゖ])|.{{1,{PIECE}}}"
)
_NEXT_PIECE = f"\n{END_OF_PIECE}\n"
_NEXT_RUN = f"\n{SPACE_IN_LINE}\n"
_TAGGER_TURN = threading.Lock()  # a tagger has one lattice and one buffer for its output


def output_lines(normalized_texts: Iterable[str]) -> Iterator[list[str]]:
    """`lines_of` each."""
    outputs = map(_output, normalized_texts)
    while burst := list(islice(outputs, BURST)):
        yield from (output.split("\n") for output in burst)


def lines_of(normalized: str) -> list[str]:
    """One line a morpheme, and one with no tab at each white space and at the end."""
    return _output(normalized).split("\n")


def _output(normalized: str) -> str:
    """Cut at all white space too, or MeCab takes the word after it for a suffix."""
    parse = _tagger()
    outputs = []
    with _TAGGER_TURN:
        for line in filter(None, map(str.split, normalized.split("\n"))):
            runs = [
                parse(run) if len(run) <= PIECE else _NEXT_PIECE.join(map(parse, _CUT.findall(run))) for run in line
            ]
            outputs.append(_NEXT_RUN.join(runs))
    return _NEXT_PIECE.join(outputs) + (f"\n{END_OF_PIECE}" if outputs else END_OF_PIECE)


@cache
def _tagger() -> Callable[[str], str]:
    """Text output, cached line by line, is over twice as fast as fugashi's node objects."""
    import fugashi
    import unidic_lite

    folder = Path(unidic_lite.DICDIR)
    line = r"%m\t%H\n"
    arguments = ["-d", str(folder), "-r", str(folder / "mecabrc"), "-O", "", "-F", line, "-U", line]
    parse: Callable[[str], str] = fugashi.GenericTagger(shlex.join([*arguments, "-E", ""])).parse
    return parse
