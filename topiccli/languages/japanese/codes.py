"""A text as a string of codes, each a morpheme's kind and then its number, so that the grammar runs inside `re`."""

import re

from topiccli.languages.japanese.morphemes import Morpheme

CODE = re.compile(r"\D\d+")

# Marks, between the kind and the number, of the morphemes that can link two words of a name.
JOINER = "0"  # の and 等
SPACE = "00"
FILLER = "000"  # a Latin word that is no term


class Codes:
    def __init__(self) -> None:
        self.morphemes: dict[str, Morpheme] = {}

    def add(self, morpheme: Morpheme, mark: str = "") -> str:
        code = f"{morpheme.kind}{mark}{len(self.morphemes) + 1}"
        self.morphemes[code] = morpheme
        return code

    def run(self, coded: str) -> list[Morpheme]:
        return list(map(self.morphemes.__getitem__, CODE.findall(coded)))


def over_kinds(pattern: str) -> re.Pattern[str]:
    """In the pattern, <NQ> is one morpheme of either kind, and <=00> one with that mark.

    <NQ*> skips a dozen or so of them far faster than a repeat, but may stop inside a code, so it is for lookaheads.
    """
    pattern = re.sub(r"<(\w+)\*>", r"[\1\\d]{0,90}+", pattern)
    pattern = re.sub(r"<=(0+)>", r"(?:\\D\1[1-9]\\d*+)", pattern)
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", r"(?:[\1]\\d++)", pattern), re.ASCII)
