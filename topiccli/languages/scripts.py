"""What a text's letters tell of its language."""

import re

_JAPANESE = re.compile("[ぁ-ゖァ-ヺ㐀-鿿ｦ-ﾝ]+")
_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_LATIN_WORD = re.compile("[A-Za-z]{2}")
_LATIN_WORDS = re.compile("[A-Za-z][,.!]? +[A-Za-z]{2}")
_LATIN_WORD_END = re.compile("[A-Za-z] ")

# From Greek to Myanmar, Georgian, Ethiopic and Khmer, and the syllables of Hangul.
_OTHER_LETTERS = "[\u0370-\u10ff\u1200-\u139f\u1780-\u17ff\uac00-\ud7a3]"
_OTHER_RUN = re.compile(f"{_OTHER_LETTERS}{_OTHER_LETTERS}+")
_HANGUL = re.compile("[\uac00-\ud7a3]{2}")
_GREEK_SYMBOLS = re.compile("[Α-Ωα-ω]+")  # a Greek word has an accent
_FEWEST_LETTERS = 3  # different ones; a face such as (ΦωΦ) or (๑ơ₃ơ) has fewer in a row
_ONLY_CHINESE = re.compile("[这们说为么吗对时过还样东发经现问题务间个很們說嗎麼]")


def has_japanese(text: str) -> bool:
    return not text.isascii() and bool(_JAPANESE.search(text))


def is_only_english(text: str) -> bool:
    """It takes two words, since a word alone is as likely the name of a product."""
    return not has_japanese(text) and bool(_LATIN_WORDS.search(text))


def language_of(text: str) -> str | None:
    """Japanese if its kana and kanji outnumber its Latin words before a space. Otherwise English, if it has a word."""
    letters = 0
    if not text.isascii():
        spaces = text.count(" ")
        for run in _JAPANESE.finditer(text):
            letters += len(run[0])
            if letters > spaces:  # so nearly every Japanese text is known by its opening
                return "ja"
    if letters and letters > len(_LATIN_WORD_END.findall(text)):
        return "ja"
    return "en" if _LATIN_WORD.search(text) else None


def has_other_script(text: str) -> bool:
    """Whether it surely has words that no language here can analyse."""
    if text.isascii():
        return False
    if not _KANA.search(text) and _ONLY_CHINESE.search(text):
        return True
    return any(map(_is_word, _OTHER_RUN.findall(text)))


def _is_word(run: str) -> bool:
    if _HANGUL.search(run):
        return True
    return len(set(filter(str.isalpha, run))) >= _FEWEST_LETTERS and not _GREEK_SYMBOLS.fullmatch(run)
