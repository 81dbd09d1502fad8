"""Japanese text to a stream of words.

Each distinct morpheme gets a code (see grammar.py), the grammar finds candidates in a text's codes, and each distinct
candidate is read once. So nearly every morpheme costs only look-ups in dictionaries, and no Python statement.
"""

import re
import threading
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from topiccli.languages.hashed import HashedForms
from topiccli.languages.japanese.candidates import NO_WORD, TOO_LONG, Candidates
from topiccli.languages.japanese.codes import CODE, FILLER, JOINER, SPACE, Codes
from topiccli.languages.japanese.corrections import Corrections
from topiccli.languages.japanese.grammar import CANDIDATES
from topiccli.languages.japanese.links import JOINERS, link_word
from topiccli.languages.japanese.mecab import SPACE_IN_LINE, short_lines, with_features
from topiccli.languages.japanese.morphemes import Morpheme, morpheme_spans, read_morpheme
from topiccli.languages.japanese.phrases import Phrases, StopPhrases
from topiccli.languages.japanese.selection import Selection
from topiccli.languages.language import Choices, Found
from topiccli.languages.normalize import normalize
from topiccli.languages.stream import Spans, Stream, WordTable, by_first_use
from topiccli.languages.word import Span
from topiccli.limits import TERM_CHARACTERS
from topiccli.runtime.memo import Memo

_LONGEST_STRETCH = 20_000  # characters; it bounds MeCab's output
_STRETCH = re.compile(
    rf".{{1,{_LONGEST_STRETCH}}}\Z|.{{1,{_LONGEST_STRETCH}}}[\n。]|.{{1,{_LONGEST_STRETCH}}}", re.DOTALL
)


class Analyser:
    """Threads may share one. They take turns, which costs nothing, since MeCab and `re` hold the GIL."""

    def __init__(self, choices: Choices, stopwords: frozenset[str]) -> None:
        self._turn = threading.Lock()
        self._with_links = choices.with_links
        self._selection = Selection(frozenset(choices.pos), stopwords)
        self._finders: list[Phrases | StopPhrases] = []
        if choices.stop_phrases != HashedForms():
            self._finders.append(StopPhrases(choices.stop_phrases))
        if choices.phrases:
            self._finders.append(Phrases(choices.phrases))
        self._phrase_starts: dict[str, list[Phrases | StopPhrases]] = {}  # the finders to ask at a code
        self._phrase_codes: dict[Morpheme, str] = {}
        self._codes = Codes()
        self._morphemes = self._codes.morphemes
        self._line_codes = Memo(self._line_code)
        self._corrected = Corrections(self._codes)
        self._table = WordTable()
        self._candidates = Candidates()
        self._candidate_numbers = Memo(self._read_candidate)

    def analyse(self, texts: Sequence[str], with_spans: bool) -> Found:
        with self._turn:
            return self._analyse(texts, with_spans)

    def _analyse(self, texts: Sequence[str], with_spans: bool) -> Found:
        stretched = [list(map(normalize, _stretches(text))) for text in texts]
        shown = [" ".join("".join(stretches).split()) for stretches in stretched] if with_spans else []
        outputs = short_lines(chain.from_iterable(stretched))
        numbers = array("i")
        offsets = [0]
        spans: list[Span] = []
        for document, stretches in enumerate(stretched):
            done = 0  # characters of the document's shown text
            for lines in islice(outputs, len(stretches)):
                codes = list(map(self._line_codes.__getitem__, lines))
                joined = self._with_phrases(codes) if self._phrase_starts else codes
                coded = self._corrected("".join(joined))
                numbers.extend(map(self._candidate_numbers.__getitem__, CANDIDATES.findall(coded)))
                if with_spans:
                    places = morpheme_spans(map(self._morphemes.__getitem__, codes), shown[document], done)
                    spans += self._candidate_spans(coded, _code_spans(joined, places))
                    done = places[-1].end
            offsets.append(len(numbers))

        candidates = np.array(numbers, np.int32)
        tokens, touches_next = self._candidates.in_text(candidates)
        stream = Stream(
            tokens=tokens,
            offsets=np.array(offsets),
            weights=np.ones(len(candidates), np.float32),
            touches_next=touches_next,
            spans=Spans.of(spans) if with_spans else None,
        )
        too_long = stream.documents()[stream.tokens == TOO_LONG].tolist()
        stream = stream.where(stream.tokens >= 0)
        tokens, distinct = by_first_use(stream.tokens)  # the same whatever this analyser saw before
        words = list(map(self._table.words.__getitem__, distinct.tolist()))
        return Found(replace(stream, tokens=tokens), words, too_long, shown)

    def _line_code(self, line: str) -> str:
        morpheme = read_morpheme(with_features(line))
        if line == SPACE_IN_LINE:
            return self._code(morpheme, SPACE)
        if morpheme.surface in JOINERS and morpheme.kind.islower():
            return self._code(morpheme, JOINER)
        if morpheme.kind == "L" and not self._selection.candidate([morpheme]):
            return self._code(morpheme, FILLER)
        return self._code(morpheme)

    def _code(self, morpheme: Morpheme, mark: str = "") -> str:
        code = self._codes.add(morpheme, mark)
        if finders := [finder for finder in self._finders if finder.may_start(morpheme)]:
            self._phrase_starts[code] = finders
        return code

    def _with_phrases(self, codes: list[str]) -> list[str]:
        """A phrase's code takes the place of its first morpheme's, and the codes of the others become empty."""
        text = list(map(self._morphemes.__getitem__, codes))
        joined = codes.copy()
        for start, code in enumerate(joined):
            if code not in self._phrase_starts:
                continue
            if matches := [match for finder in self._phrase_starts[code] if (match := finder.longest(text, start))]:
                phrase, end = max(matches, key=lambda match: match.end)
                if phrase not in self._phrase_codes:
                    self._phrase_codes[phrase] = self._code(phrase)
                joined[start:end] = [self._phrase_codes[phrase], *[""] * (end - start - 1)]
        return joined

    def _read_candidate(self, codes: str) -> int:
        run = self._codes.run(codes)
        candidate = self._selection.candidate(run)
        if candidate is None and run and self._with_links and (link := link_word(run)):
            return self._candidates.add(self._table.number(link), len(run), is_link=True)
        if candidate is None:
            return self._candidates.add(NO_WORD)
        if len(candidate.word.spelling) > TERM_CHARACTERS and candidate.word.pos != "phrase":
            return self._candidates.add(TOO_LONG)
        number = self._table.number(candidate.word)
        return self._candidates.add(number, candidate.morphemes, candidate.starts_as_noun, candidate.ends_as_noun)

    def _candidate_spans(self, coded: str, code_spans: list[Span]) -> Iterator[Span]:
        """One for each match of CANDIDATES, which together cover every code."""
        first = 0
        for match in CANDIDATES.finditer(coded):
            morphemes = self._candidates.morphemes[self._candidate_numbers[match[1] or ""]]
            last = first + max(morphemes, 1) - 1
            yield Span(code_spans[first].start, code_spans[last].end)
            first += len(CODE.findall(match[0]))


def _stretches(text: str) -> list[str]:
    return _STRETCH.findall(text) if len(text) > _LONGEST_STRETCH else [text]


def _code_spans(joined: list[str], morpheme_places: list[Span]) -> list[Span]:
    """One for each code that is not empty. A phrase's covers all of its morphemes."""
    spans: list[Span] = []
    for code, span in zip(joined, morpheme_places, strict=True):
        if code:
            spans.append(span)
        else:
            spans[-1] = Span(spans[-1].start, span.end)
    return spans
