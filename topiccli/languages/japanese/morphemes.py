"""MeCab's output lines as morphemes, each of a one-letter kind that the grammar matches on."""

import re
import shlex
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from topiccli.languages.normalize import fold, normalize
from topiccli.languages.word import Span

PIECE = 2000  # characters; MeCab is quadratic on long runs and crashes on very long input
END_OF_PIECE = "EOS"
BURST = 32  # texts in a row, so that MeCab's tables stay in the processor's cache

# The best place to cut: a sentence's end, a clause's end, after a particle, anywhere.
_CUT = re.compile(
    rf".{{1,{PIECE}}}\Z|.{{1,{PIECE - 1}}}[。!?]|.{{1,{PIECE - 1}}}[、,.」)]"
    rf"|.{{1,{PIECE - 1}}}[のはがをにと](?![ぁ-ゖ])|.{{1,{PIECE}}}"
)
_TAGGER_TURN = threading.Lock()  # a tagger has one lattice and one buffer for its output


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


def output_lines(normalized_texts: Iterable[str]) -> Iterator[list[str]]:
    """`lines_of` each."""
    outputs = map(_output, normalized_texts)
    while burst := list(islice(outputs, BURST)):
        yield from (output.split("\n") for output in burst)


def lines_of(normalized: str) -> list[str]:
    """One line a morpheme, and END_OF_PIECE at each white space and at the end. Equal morphemes have equal lines."""
    return _output(normalized).split("\n")


def _output(normalized: str) -> str:
    with _TAGGER_TURN:
        return "\n".join(map(_tagger(), _pieces(normalized)))


def morpheme_spans(morphemes: Iterable[Morpheme], normalized: str, start: int = 0) -> list[Span]:
    """For all the morphemes of the text from `start` on, between which lies only what MeCab takes for white space."""
    spans = []
    for morpheme in morphemes:
        surface = "" if morpheme.is_gap else morpheme.surface
        start = normalized.index(surface, start)
        spans.append(Span(start, start + len(surface)))
        start += len(surface)
    return spans


def _pieces(normalized: str) -> Iterator[str]:
    """Cut at all white space too, or MeCab takes the word after it for a suffix."""
    for run in normalized.split():
        if len(run) <= PIECE:
            yield run
        else:
            yield from _CUT.findall(run)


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
