"""Japanese text to a stream of words."""

import re
import threading
from array import array
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from topiccli.languages.hashed import HashedForms
from topiccli.languages.japanese.grammar import CANDIDATES, CLAUSE_END, read_word
from topiccli.languages.japanese.morphemes import Morpheme, output_lines, read_morpheme
from topiccli.languages.japanese.phrases import Phrases, StopPhrases, morphemes_of
from topiccli.languages.parts_of_speech import PARTS_OF_SPEECH
from topiccli.languages.stream import Stream, WordTable
from topiccli.languages.word import NEGATED, Word
from topiccli.limits import TERM_CHARACTERS
from topiccli.runtime.memo import Memo

_NOTHING = -4  # a word's code is 4 × its number + 2 if it is a noun + 1 if that noun ends the candidate
_TOO_LONG = -8
_NO_FORMS = HashedForms()
_ACRONYMS = ("IT", "US", "WHO")  # spelled like English function words
_CODE = re.compile(r"\D\d+")
_STRETCH = re.compile(r".{1,20000}\Z|.{1,20000}[\n。]|.{1,20000}", re.DOTALL)  # bounds MeCab's output
_FRAGMENT = re.compile(r"[A-Za-zぁ-ヿ々〆]|[ーっッぁぃぅぇぉァィゥェォゃゅょャュョんン].*|w+")


class Analysed(NamedTuple):
    stream: Stream
    too_long: list[int]  # for each word that was dropped for its length, the number of its text


class Analyser:
    """Threads may share one. They take turns, which costs nothing, since MeCab and `re` hold the GIL."""

    def __init__(
        self,
        pos: Iterable[str] = PARTS_OF_SPEECH,
        default_stopwords: bool = False,
        phrases: Iterable[str] = (),
        stop_phrases: HashedForms = _NO_FORMS,
    ) -> None:
        self.table = WordTable()  # only ever grows, so a number that `analyse` gave is safe to look up
        self._turn = threading.Lock()
        self._pos = frozenset(pos)
        self._stopwords = _default_stopwords() if default_stopwords else frozenset()
        self._finders: list[Phrases | StopPhrases] = [StopPhrases(stop_phrases), Phrases(phrases)]
        self._phrase_starts: dict[str, list[Phrases | StopPhrases]] = {}  # the finders to ask at a code
        self._phrase_codes: dict[Morpheme, str] = {}
        self._morphemes: dict[str, Morpheme] = {}  # by code
        self._line_codes = Memo(lambda line: self._code(read_morpheme(line)))
        self._verb_codes = Memo(self._verb_code)
        self._word_codes = Memo(self._word_code)

    def analyse(self, texts: Iterable[str]) -> Analysed:
        with self._turn:
            return self._analyse(texts)

    def words(self, text: str) -> list[Word]:
        return [self.table.words[number] for number in self.analyse([text]).stream.tokens]

    def _analyse(self, texts: Iterable[str]) -> Analysed:
        found, offsets = array("i"), [0]
        stretched = [_STRETCH.findall(text) if len(text) > 20000 else [text] for text in texts]
        outputs = output_lines(chain.from_iterable(stretched))
        for stretches in stretched:
            for lines in islice(outputs, len(stretches)):
                codes = list(map(self._line_codes.__getitem__, lines))
                if self._phrase_starts:
                    self._join_phrases(codes)
                coded = CLAUSE_END.sub(lambda match: match[1] + self._verb_codes[match[2]], "".join(codes))
                found.extend(map(self._word_codes.__getitem__, CANDIDATES.findall(coded)))
            offsets.append(len(found))
        words = np.array(found, np.int32)
        touches_next = (words & 1) & np.roll(words >> 1, -1) == 1
        stream = Stream(words >> 2, np.array(offsets), np.ones(len(words), np.float32), touches_next)
        return Analysed(stream.where(words >= 0), stream.documents()[words == _TOO_LONG].tolist())

    def _code(self, morpheme: Morpheme) -> str:
        code = f"{morpheme.kind}{len(self._morphemes)}"
        self._morphemes[code] = morpheme
        if finders := [finder for finder in self._finders if finder.may_start(morpheme)]:
            self._phrase_starts[code] = finders
        return code

    def _join_phrases(self, codes: list[str]) -> None:
        text = list(map(self._morphemes.__getitem__, codes))
        for start, code in enumerate(codes):
            if code not in self._phrase_starts:
                continue
            if found := [match for finder in self._phrase_starts[code] if (match := finder.longest(text, start))]:
                phrase, end = max(found, key=itemgetter(1))
                if phrase not in self._phrase_codes:
                    self._phrase_codes[phrase] = self._code(phrase)
                codes[start:end] = [self._phrase_codes[phrase], *[""] * (end - start - 1)]

    def _verb_code(self, noun_code: str) -> str:
        """The verb whose stem this noun is, or else the noun."""
        surface = self._morphemes[noun_code].surface
        verb = morphemes_of(surface + "ます")[0]
        is_stem = verb.kind in "Vv" and verb.surface == surface and "ぁ" <= surface[-1] <= "ん"
        return self._code(verb) if is_stem else noun_code

    def _word_code(self, candidate: str) -> int:
        run = list(map(self._morphemes.__getitem__, _CODE.findall(candidate)))
        word, plain = read_word(run)
        if word and word.pos not in self._pos and plain:
            word = plain
        if not word or not self._is_wanted(word):
            return _NOTHING
        if len(word.spelling) > TERM_CHARACTERS and word.pos != "phrase":
            return _TOO_LONG
        is_noun = word.pos in ("noun", "proper") or (word.pos == "adjective" and run[-1].kind == "A")  # スマートフォン
        return 4 * self.table.number(word) + 2 * is_noun + (is_noun and run[-1].kind.isupper())

    def _is_wanted(self, word: Word) -> bool:
        return word.pos == "phrase" or (
            word.pos in self._pos
            and (word.key.removesuffix(NEGATED) not in self._stopwords or word.spelling in _ACRONYMS)
            and word.spelling not in self._stopwords
            and not _FRAGMENT.fullmatch(word.spelling)
        )


@cache
def _default_stopwords() -> frozenset[str]:
    lines = files("topiccli.languages.japanese").joinpath("stopwords.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
