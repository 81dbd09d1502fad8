"""Which of the grammar's words become terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topiccli.languages import english_words
from topiccli.languages.japanese.grammar import read_word, spelling_morphemes
from topiccli.languages.japanese.morphemes import Morpheme
from topiccli.languages.word import NEGATED, Word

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
        word, affirmative = read_word(run)
        if word and word.pos not in self.pos and affirmative:
            word = affirmative
        if word and word.pos != "phrase" and run[0].kind == "L" and word.spelling == run[0].surface:
            spelling = english_words.plain_lemma(word.spelling)
            word = word._replace(key=english_words.key_of(spelling), spelling=spelling)
        if not word or not self._is_wanted(word):
            return None
        is_noun = word.pos in ("noun", "proper") or (word.pos == "adjective" and run[-1].kind == "A")  # スマートフォン
        return Candidate(word, spelling_morphemes(run, word), is_noun, is_noun and run[-1].kind.isupper())

    def _is_wanted(self, word: Word) -> bool:
        return word.pos == "phrase" or (
            word.pos in self.pos
            and word.key.removesuffix(NEGATED) not in self.stopwords
            and not (self.stopwords and english_words.is_stopword(word.spelling))
            and word.spelling not in self.stopwords
            and not _FRAGMENT.fullmatch(word.spelling)
        )
