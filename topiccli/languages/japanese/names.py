"""Names of people and organisations, as far as the dictionary knows them."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from topiccli.languages.hashed import HashedForms
from topiccli.languages.japanese.kinds import COMMON_NOUN_KINDS, NOUN_KINDS
from topiccli.languages.japanese.mecab import lines_of
from topiccli.languages.japanese.morphemes import Morpheme, morpheme_spans, morphemes_of, read_morpheme
from topiccli.languages.japanese.phrases import without_gaps
from topiccli.languages.normalize import fold, normalize
from topiccli.languages.word import Span, Word

_PERSON_TAG = "\t名詞,固有名詞,人名,"
_SIMPLE_WORD = re.compile(".|[ぁ-ゖ]+")
_LONGEST_NAME = 6  # morphemes


def person_names(text: str) -> list[str]:
    return [read_morpheme(line).surface for line in lines_of(normalize(text)) if _PERSON_TAG in line]


def is_name(entry: str, run: Sequence[Morpheme]) -> bool:
    """Alone, 千葉 is a place, and 森 and さくら are things. Before さん they are people, but so would be サイト."""
    kinds = {morpheme.kind for morpheme in run}
    if "R" in kinds or (kinds <= set(COMMON_NOUN_KINDS) and _SIMPLE_WORD.fullmatch(entry)):
        run = [*run, *morphemes_of(entry + "さん")]
    return any(morpheme.is_name for morpheme in run)


def without_titles(run: Sequence[Morpheme]) -> list[Morpheme]:
    """山田 of 山田様."""
    places = [place for place, morpheme in enumerate(run) if morpheme.kind not in "xsfiry"]
    return list(run[places[0] : places[-1] + 1] if places else run)


def names_in(word: Word, forms: HashedForms) -> set[str]:
    """On whole morphemes, so that 森 is in 森部長 but not in 森林."""
    if not any(forms.spans(without_gaps(fold(word.spelling)))):
        return set()
    run = [morpheme for part in (word.parts or word.spelling).split("+") for morpheme in morphemes_of(part)]
    surfaces = [without_gaps(morpheme.surface.casefold()) for morpheme in run]
    edges = [0, *accumulate(map(len, surfaces))]
    proper_starts = {start for start, morpheme in zip(edges, run, strict=False) if morpheme.kind == "R"}
    text = "".join(surfaces)
    return {
        text[start:end]
        for start, end in forms.spans(text)
        # One kanji is as often an ordinary word: 光 is no name in 太陽光.
        if start in edges and end in edges and (end - start > 1 or start in proper_starts)
    }


def possible_names(normalized: str) -> Iterator[tuple[Span, Word]]:
    """Runs of morphemes that hold a noun, and not just words, since a name may be part of a compound."""
    morphemes = [each for each in map(read_morpheme, lines_of(normalized)) if not each.is_gap]
    spans = morpheme_spans(morphemes, normalized)
    for first in range(len(morphemes)):
        key = ""
        has_noun = False
        for last in range(first, min(first + _LONGEST_NAME, len(morphemes))):
            key += morphemes[last].key
            has_noun = has_noun or morphemes[last].kind in NOUN_KINDS + "LF"
            if has_noun:
                span = Span(spans[first].start, spans[last].end)
                yield span, Word(key, span.of(normalized), "noun")
