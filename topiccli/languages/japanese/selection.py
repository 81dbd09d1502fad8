"""Which of the grammar's words become terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topiccli.languages import english_words
from topiccli.languages.japanese.grammar import read_word
from topiccli.languages.japanese.morphemes import Morpheme
from topiccli.languages.japanese.negation import ABSENCE, CAN
from topiccli.languages.word import NEGATED, Word

_CANNOT = Word(CAN + NEGATED, "できない", "verb")
_FRAGMENT = re.compile(r"[A-Za-zぁ-ヿ々〆]|[ーっッぁぃぅぇぉァィゥェォゃゅょャュョんン].*|w+")


class Candidate(NamedTuple):
    word: Word
    morphemes: int  # how many of the run's first morphemes spell the word
    starts_as_noun: bool
    ends_as_noun: bool  # so a noun that follows it may form a compound with it


@dataclass(frozen=True)
class Selection:
    pos: frozenset[str]
    stopwords: frozenset[str]

    def candidate(self, run: Sequence[Morpheme]) -> Candidate | None:
        """For a run that the grammar matched."""
        word, morphemes, affirmative = read_word(run)
        if word and affirmative and affirmative.word:
            if word.pos not in self.pos and word.pos != "phrase":
                word, morphemes, _ = affirmative
            elif affirmative.word.pos != "adjective" and self._says_little(affirmative.word):
                word = _negation_alone(word, affirmative.word, run[affirmative.morphemes])
        if not word or not self._is_wanted(word):
            return None
        is_noun = word.pos in ("noun", "proper") or (word.pos == "adjective" and run[-1].kind == "A")  # スマートフォン
        return Candidate(word, morphemes, is_noun, is_noun and run[-1].kind.isupper())

    def _is_wanted(self, word: Word) -> bool:
        return word.pos == "phrase" or (word.pos in self.pos and not self._says_little(word))

    def _says_little(self, word: Word) -> bool:
        return self._is_stopword(word) or bool(_FRAGMENT.fullmatch(word.spelling))

    def _is_stopword(self, word: Word) -> bool:
        """出る says little, but 出ない is a complaint. So a negated word is a stopword only if it is listed so."""
        if word.key in self.stopwords or word.spelling in self.stopwords:
            return True
        return bool(self.stopwords) and word.spelling.isascii() and english_words.is_stopword(word.spelling)


def _negation_alone(negated: Word, noun: Word, following: Morpheme) -> Word | None:
    """What is left of 今はできない or 食べるものがない without its stopword."""
    ending = negated.spelling.removeprefix(noun.spelling)
    if ending == _CANNOT.spelling:
        return _CANNOT
    return ABSENCE if ending == ABSENCE.spelling and following.surface in ("が", "は") else None
