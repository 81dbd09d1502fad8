"""MeCab's output lines as morphemes, each of a one-letter kind that the grammar matches on."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from topiccli.languages.japanese.mecab import lines_of
from topiccli.languages.normalize import fold, normalize
from topiccli.languages.word import Span


class Morpheme(NamedTuple):
    kind: str  # see grammar.py
    surface: str
    base: str  # the dictionary form, spelled as in the text
    key: str  # the same for every spelling and inflection
    conjugation: str = ""
    is_phrase: bool = False  # stands for a user's phrase
    is_name: bool = False  # may name a person or an organisation

    @property
    def is_gap(self) -> bool:
        """It stands for white space, or for the end of a piece."""
        return self.surface == " "


class _Features(NamedTuple):
    """The first of UniDic's fields. A word that is not in the dictionary has only the first six."""

    pos1: str
    pos2: str
    pos3: str
    pos4: str
    conjugation: str
    inflected_form: str
    lemma_reading: str = ""
    lemma: str = ""
    spelling: str = ""
    pronunciation: str = ""
    base: str | None = None


# By lemma, within a part of speech.
_KIND_OF_LEMMA = {
    "動詞": {"為る": "u", "出来る": "u", "致す": "u", "居る": "b", "有る": "b", "成る": "b", "過ぎる": "g"},
    "形容詞": {"無い": "n", "欲しい": "j"},
    "助動詞": {"ない": "n", "ず": "n", "だ": "d", "です": "q"}
    | dict.fromkeys(["ます", "れる", "られる", "せる", "させる", "たい", "てる"], "m"),
    "助詞": {"て": "e", "は": "w", "も": "w", "ば": "o", "と": "o", "か": "q", "で": "d", "が": "a", "を": "a"},
    "接頭辞": dict.fromkeys(["御", "第", "約", "各", "同", "本", "当", "計"], "x"),
    "接尾辞": dict.fromkeys(["さん", "氏", "達", "様", "君", "ちゃん", "殿", "等", "共", "毎", "振り", "頃"], "x"),
}
# By the start of UniDic's part of speech; the first that fits.
_KIND_OF_TAG = {
    "名詞,普通名詞,助数詞可能": "C",
    "名詞,普通名詞,形状詞可能": "Q",
    "名詞,普通名詞,サ変形状詞可能": "Q",
    "名詞,普通名詞": "N",
    "名詞,固有名詞": "R",
    "名詞,数詞": "K",
    "形状詞,一般": "A",
    "形状詞,タリ": "A",
    "動詞,非自立可能": "v",
    "動詞": "V",
    "形容詞": "J",
    "接頭辞": "P",
    "接尾辞,名詞的": "S",
    "接尾辞,形状詞的": "T",
    "接尾辞,形容詞的": "Y",
}
_LATIN = re.compile("[A-Za-zÀ-ÖØ-öø-ɏ]+")
_KANJI = re.compile("[㐀-鿿]")
_KIND_OF_SIGN = {"、": "z", "-": "h", "&": "h", "‐": "h", ".": "p", ",": "c", "+": "l", "++": "l", "#": "l"}


def morphemes_of(entry: str) -> list[Morpheme]:
    return list(map(read_morpheme, lines_of(normalize(entry))[:-1]))


def morpheme_spans(morphemes: Iterable[Morpheme], normalized: str, start: int = 0) -> list[Span]:
    """For all the morphemes of the text from `start` on, between which lies only what MeCab takes for white space."""
    spans = []
    for morpheme in morphemes:
        surface = "" if morpheme.is_gap else morpheme.surface
        start = normalized.index(surface, start)
        spans.append(Span(start, start + len(surface)))
        start += len(surface)
    return spans


def read_morpheme(line: str) -> Morpheme:
    surface, _, listed = line.partition("\t")
    if not listed:
        return Morpheme("x", " ", " ", " ")
    # Only signs have a quoted comma among these fields, and signs go by their surface.
    features = _Features(*listed.split(",")[: len(_Features._fields)])
    if features.base is None:
        kind = _kind(surface, features, "")
        is_name = surface.istitle() if kind == "L" else surface.isalpha()
        return Morpheme(kind, surface, surface, surface.casefold(), is_name=is_name)
    lemma = features.lemma or surface
    base = features.base or surface
    kind = _kind(surface, features, lemma)
    if kind in "RL":  # UniDic's lemma respells and merges names
        key = fold(base)
    elif features.pos1 in ("動詞", "形容詞"):  # its lemma merges 撮る with 取る
        key = lemma + "".join(kanji for kanji in _KANJI.findall(base) if kanji not in lemma)
    else:
        key = lemma
    return Morpheme(kind, surface, base, key, features.conjugation, is_name=kind == "R" and features.pos3 != "地名")


def _kind(surface: str, features: _Features, lemma: str) -> str:
    if _LATIN.fullmatch(surface):
        return "L"
    if surface.isdecimal():
        return "D"
    if not any(map(str.isalpha, surface)):  # unknown signs are often tagged as nouns
        return _KIND_OF_SIGN.get(surface, "x")
    if lemma == "良い" and surface[0] != "良":
        return "j"
    if lemma == "良く":  # 良くありません is tagged as an adverb
        return "k"
    if surface == "だろう":
        return "q"
    return _KIND_OF_LEMMA.get(features.pos1, {}).get(lemma) or _kind_of_tag(features.pos1, features.pos2, features.pos3)


@cache
def _kind_of_tag(*levels: str) -> str:
    return next((kind for tag, kind in _KIND_OF_TAG.items() if ",".join(levels).startswith(tag)), "x")
