"""MeCab's output lines as morphemes, each of a one-letter kind that the grammar matches on."""

import re
import shlex
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from topiccli.languages.normalize import fold, pieces

END_OF_PIECE = "EOS"
BURST = 32  # texts in a row, so that MeCab's tables stay in the processor's cache

_TAGGER_TURN = threading.Lock()  # a tagger has one lattice and one buffer for its output


class Morpheme(NamedTuple):
    kind: str  # see grammar.py
    surface: str
    base: str  # the dictionary form, spelled as in the text
    key: str  # the same for every spelling and inflection
    conjugation: str = ""
    is_phrase: bool = False  # stands for a user's phrase
    is_name: bool = False  # may name a person or an organisation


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


def output_lines(texts: Iterable[str]) -> Iterator[list[str]]:
    """For each text, one line a morpheme and END_OF_PIECE at each white space. Equal morphemes have equal lines."""
    outputs = map(_output, texts)
    while burst := list(islice(outputs, BURST)):
        yield from (output.split("\n") for output in burst)


def _output(text: str) -> str:
    with _TAGGER_TURN:
        return "\n".join(map(_tagger(), pieces(text)))


def read_morpheme(line: str) -> Morpheme:
    surface, _, features = line.partition("\t")
    if not features:
        return Morpheme("x", " ", " ", " ")
    fields = features.split(",", 11)  # only signs have a quoted comma among these, and signs go by their surface
    if len(fields) < 11:  # not in the dictionary
        kind = _kind(surface, fields, "")
        is_name = surface.istitle() if kind == "L" else surface.isalpha()
        return Morpheme(kind, surface, surface, surface.casefold(), is_name=is_name)
    lemma, base = fields[7] or surface, fields[10] or surface
    kind = _kind(surface, fields, lemma)
    if kind in "RL":  # UniDic's lemma respells and merges names
        key = fold(base)
    elif fields[0] in ("動詞", "形容詞"):  # its lemma merges 撮る with 取る
        key = lemma + "".join(kanji for kanji in _KANJI.findall(base) if kanji not in lemma)
    else:
        key = lemma
    return Morpheme(kind, surface, base, key, fields[4], is_name=kind == "R" and fields[2] != "地名")


def _kind(surface: str, fields: list[str], lemma: str) -> str:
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
    return _KIND_OF_LEMMA.get(fields[0], {}).get(lemma) or _kind_of_tag(*fields[:3])


@cache
def _kind_of_tag(*levels: str) -> str:
    return next((kind for tag, kind in _KIND_OF_TAG.items() if ",".join(levels).startswith(tag)), "x")


@cache
def _tagger() -> Callable[[str], str]:
    """Text output, cached line by line, is over twice as fast as fugashi's node objects."""
    import fugashi
    import unidic_lite

    folder = Path(unidic_lite.DICDIR)
    line = r"%m\t%H\n"
    arguments = ["-d", str(folder), "-r", str(folder / "mecabrc"), "-O", "", "-F", line, "-U", line]
    parse: Callable[[str], str] = fugashi.GenericTagger(shlex.join([*arguments, "-E", END_OF_PIECE])).parse
    return parse
