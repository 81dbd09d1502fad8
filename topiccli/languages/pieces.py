"""The parts of a term that other terms of like meaning share: 梅雨 in 梅雨前線, or trans in transfer."""

import re

_KANJI = re.compile("[㐀-鿿]")
_PAIRS = re.compile("(?=([㐀-鿿ァ-ー]{2}))")  # hiragana mostly inflects
_LATIN = re.compile("(?=([a-z]{4}))")


def pieces_of(term: str) -> list[str]:
    return _KANJI.findall(term) + _PAIRS.findall(term) + _LATIN.findall(term.casefold())
