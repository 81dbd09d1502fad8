"""Morphemes to words, by a regular grammar over their kinds.

N noun        Q noun or adjectival    C noun or counter    R proper noun    A adjectival noun
L Latin       D digits                K other numeral      W user's phrase
P prefix      S noun suffix           T 的 and its like    Y adjective suffix (やすい)
V verb        v verb or auxiliary     u する, できる       b いる, ある, なる    g すぎる
J adjective   j adjective or auxiliary (いい, ほしい)      k 良く
n negation    m ます, れる, たい      e て    w は, も     o ば, と    d で, だ    q か, でしょう
h hyphen      p full stop             c comma              l + or #    a が, を    z 、    x anything else
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from topiccli.languages.japanese.codes import over_kinds
from topiccli.languages.japanese.links import LINK_SHAPE
from topiccli.languages.japanese.morphemes import Morpheme
from topiccli.languages.word import NEGATED, Word

# Groups are atomic, not possessive, which Python gets wrong before 3.11.5.
_LATIN = "<L>(?>(?:<h>?<LD>|<p><D>)*)(?:<l>{1,2}(?!<LD>))?"  # Wi-Fi, AKB48, C++
_NOUN = f"<P>{{0,3}}(?:{_LATIN}|<NQCRA>)<ST>{{0,4}}"
_AUXILIARIES = "(?:<n><o><vb>|<mn>|<e><w>?<vubjg>|<vubg>){0,12}"  # なければならない is two negations
_NOT = "<w>?(?:<n>|<b><m><n>)"
_ADJECTIVE_END = f"<g>?(?:{_NOT}(?:<o><vb><m>?<n>)?)?"
_SHAPES = {
    "noun": f"{_NOUN}(?!<Y>)(?:<u>{_AUXILIARIES}|<d>{_NOT}(?!<q>)|<g>)?",
    "derived": "<VvJj><Y>?<S>{1,4}",  # 使い方, 高さ
    "adjective": f"(?:(?:{_NOUN}|<Vv>)<Y>|<Jj>|<k>(?={_NOT})){_ADJECTIVE_END}",
    "verb": f"<Vvubg>{_AUXILIARIES}",
    "phrase": "<W>",
    "number": "<DK>(?>(?:<pc>?<DK>)*)(?:<L>(?:<D>|<L>){0,9}|<CST><ST>{0,3})?",  # with its counter or unit
}


# Finds each candidate word, and "" for each stretch between two.
CANDIDATES = over_kinds(rf"(?!\D0)[xnmewodqhpclazSTY\d]++|({'|'.join([*_SHAPES.values(), LINK_SHAPE])})|\D\d+")
_SHAPE = over_kinds("|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items()))

_NAME_WITH_DIGIT = re.compile(r"\d(?![KMGT]B$|[WVALF]$)[A-Z]{1,3}")  # 3D and 5G, but not 8GB
_NEGATIVE_STEM = dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True))
_FUNCTION_KINDS = "ubgnmewod"
_POS_OF_KIND = {"R": "proper", "A": "adjective", "T": "adjective"}


class Reading(NamedTuple):
    word: Word | None = None
    affirmative: Word | None = None  # of 回復しない or 静かではない, the word without its negation


class _Parse(NamedTuple):
    shape: str | None
    stem_size: int  # in morphemes
    negative_ending: str  # the kinds that follow the stem, if they negate it


def read_word(run: Sequence[Morpheme]) -> Reading:
    """The word that a candidate spells."""
    shape, stem_size, negative_ending = _parse(_kinds(run))
    if shape == "phrase":
        return Reading(_joined(run, "phrase"))
    if shape == "number":
        is_name = _NAME_WITH_DIGIT.fullmatch("".join(morpheme.surface for morpheme in run))
        return Reading(_joined(run, "noun") if is_name else None)
    if shape == "derived":
        return Reading(_joined(run, "noun"))
    if shape is None:
        return Reading()
    stem = run[:stem_size]
    if shape == "noun":
        return _noun(stem, negative_ending)
    if run[0].kind == "k":
        stem = [Morpheme("J", "", run[0].surface[:-1] + "い", "良い", "形容詞")]
    word = _joined(stem, "phrase" if run[0].is_phrase else shape)
    if negative_ending:
        word = Word(word.key + NEGATED, _negative(word.spelling, stem[-1].conjugation), word.pos)
    return Reading(word)


def spelling_morphemes(run: Sequence[Morpheme], word: Word) -> int:
    """How many of a candidate's morphemes spell its word: the stem, and all up to a negation that the word keeps."""
    parse = _parse(_kinds(run))
    if word.key.endswith(NEGATED):
        return parse.stem_size + parse.negative_ending.rfind("n") + 1
    return parse.stem_size


def _kinds(run: Sequence[Morpheme]) -> str:
    return "".join([morpheme.kind for morpheme in run])


@lru_cache(maxsize=2**14)
def _parse(kinds: str) -> _Parse:
    match = _SHAPE.fullmatch("0".join(kinds) + "0")
    shape = match.lastgroup if match else None
    function_places = (place for place, kind in enumerate(kinds) if kind in _FUNCTION_KINDS)
    stem_size = 1 if shape == "verb" else next(function_places, len(kinds))
    ending = kinds[stem_size:]
    return _Parse(shape, stem_size, ending if ending.count("n") % 2 else "")


def _noun(stem: Sequence[Morpheme], negative_ending: str) -> Reading:
    last = stem[-1].kind
    word = _joined(stem, _POS_OF_KIND.get(last, "noun"))
    if negative_ending.startswith("u"):
        return Reading(Word(word.key + NEGATED, word.spelling + "しない", "verb"), affirmative=word)
    if negative_ending and last in "AQT":
        return Reading(Word(word.key + NEGATED, word.spelling + "ではない", "adjective"), affirmative=word)
    return Reading(word)


def _joined(stem: Sequence[Morpheme], pos: str) -> Word:
    if len(stem) == 1:
        return Word(stem[0].key, stem[0].base, pos)
    spelling = "".join(morpheme.surface for morpheme in stem[:-1]) + stem[-1].base
    return Word("".join(morpheme.key for morpheme in stem), spelling, pos)


def _negative(base: str, conjugation: str) -> str:
    """The plain negative, whatever form the text used: 行きません is 行かない."""
    if base.endswith("い"):
        return (base[:-2] + "よ" if base.endswith("いい") and "かわ" not in base else base[:-1]) + "くない"
    if base.endswith("ある") and conjugation.startswith("五段"):
        return base[:-2] + "ない"
    if conjugation.startswith("五段"):
        return base[:-1] + _NEGATIVE_STEM.get(base[-1], base[-1]) + "ない"
    if "変格" in conjugation:
        return base[:-2] + {"す": "し", "ず": "じ", "く": "こ"}.get(base[-2:-1], base[-2:-1]) + "ない"
    return base[:-1] + "ない"
