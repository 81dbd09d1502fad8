"""A text as tokens in their places."""

import re
from typing import NamedTuple

from topiccli.languages.english.tokens import TOKEN, Kind, Token, read_token
from topiccli.languages.english_words import ACRONYMS, FUNCTION_WORDS
from topiccli.languages.normalize import normalize
from topiccli.sources.latin_wrapping import unwrap_latin

_BEFORE_SENTENCE = frozenset('.!?:"“•*-')
_TITLES = frozenset(["Mr", "Mrs", "Ms", "Dr", "Prof", "St"])
_TWO_WORDS = re.compile("[A-Z] [A-Z]")


class Placed(NamedTuple):
    token: Token
    start: int
    end: int


def prepared(text: str) -> str:
    """Normalised, with one space or one real line break between words."""
    plain = normalize(unwrap_latin(text).replace("´", "'"))  # NFKC would make a space and an accent of it
    return "\n".join(filter(None, (" ".join(line.split()) for line in plain.split("\n"))))


def placed_tokens(text: str) -> list[Placed]:
    placed = []
    start = 0
    for line in text.split("\n"):
        placed += _of_line(line + "\n", start)
        start += len(line) + 1
    return placed[:-1]


def _of_line(line: str, offset: int) -> list[Placed]:
    is_shouted = line.isupper() and bool(_TWO_WORDS.search(line))
    texts = TOKEN.findall(line)
    placed = []
    end = 0
    for number, text in enumerate(texts):
        start = line.index(text, end)
        end = start + len(text)
        previous = texts[number - 1].lower()
        if previous == "no" and text.lower() == "longer":
            token = read_token(text, False)._replace(kind=Kind.STOPWORD)
        elif _is_united(previous, text) or _is_united(text.lower(), texts[(number + 1) % len(texts)]):
            token = read_token(text.title(), True)
        else:
            token = read_token(text, text.islower() or (not is_shouted and _may_be_name(texts, number)))
        placed.append(Placed(token, offset + start, offset + start + token.length))
    return placed


def _is_united(first: str, second: str) -> bool:
    """Before a plural it opens a name, even in lower case: united nations, united airlines."""
    return first == "united" and second.endswith(("s", "S")) and second.lower() not in FUNCTION_WORDS


def _may_be_name(texts: list[str], number: int) -> bool:
    """A sentence's first word has a capital anyway, so it needs another sign: iPhone, AWS, Burns Night, Mr. Burns."""
    text = texts[number]
    if not text.istitle() or text in ACRONYMS or (number and texts[number - 1] not in _BEFORE_SENTENCE):
        return True
    following = texts[number + 1]
    is_before_name = following.istitle() and following.isalpha() and following != "I"
    return is_before_name or (number > 1 and texts[number - 2] in _TITLES)
