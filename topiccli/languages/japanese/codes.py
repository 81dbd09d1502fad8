"""A text as a string of codes, each a morpheme's kind and then its number, so that the grammar runs inside `re`."""

import re

from topiccli.languages.japanese.morphemes import Morpheme

CODE = re.compile(r"\D\d+")


class Codes:
    def __init__(self) -> None:
        self.morphemes: dict[str, Morpheme] = {}

    def add(self, morpheme: Morpheme) -> str:
        code = f"{morpheme.kind}{len(self.morphemes)}"
        self.morphemes[code] = morpheme
        return code

    def run(self, coded: str) -> list[Morpheme]:
        return list(map(self.morphemes.__getitem__, CODE.findall(coded)))


def over_kinds(pattern: str) -> re.Pattern[str]:
    """In the pattern, <NQ> is one morpheme of either kind."""
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", r"(?:[\1]\\d++)", pattern))
