"""MeCab's mistakes that the neighbours of a morpheme give away. Each code is replaced by exactly one."""

import re

from topiccli.languages.japanese.codes import Codes, over_kinds
from topiccli.languages.japanese.morphemes import morphemes_of
from topiccli.runtime.memo import Memo

_CLAUSE_END = over_kinds("(?P<particle><a>)(?P<noun><N>)(?=<z>)")  # the verb of 子どもが笑い、 is taken for a noun


class Corrections:
    def __init__(self, codes: Codes) -> None:
        self._codes = codes
        self._verb_codes = Memo(self._verb_code)

    def __call__(self, coded: str) -> str:
        return _CLAUSE_END.sub(self._with_verb, coded)

    def _with_verb(self, clause_end: re.Match[str]) -> str:
        return clause_end["particle"] + self._verb_codes[clause_end["noun"]]

    def _verb_code(self, noun_code: str) -> str:
        """The verb whose stem this noun is, or else the noun."""
        surface = self._codes.morphemes[noun_code].surface
        verb = morphemes_of(surface + "ます")[0]
        is_stem = verb.kind in "Vv" and verb.surface == surface and "ぁ" <= surface[-1] <= "ん"
        return self._codes.add(verb) if is_stem else noun_code
