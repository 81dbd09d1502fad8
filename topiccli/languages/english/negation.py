"""Which word a negation falls on: the next of its clause that says something."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topiccli.languages.english.text import Placed
from topiccli.languages.english.tokens import Kind, Token
from topiccli.languages.english_words import word_set
from topiccli.languages.word import NEGATED, Word

_CLAUSE_ENDS = word_set("""
    and but or nor because although though unless while whereas since if when until however who which what why how
    i we he she they
""")
_QUOTES = word_set("\" ' “ ” ‘ ’ * _ $")
# Of the light words, the first take a negation themselves. The others pass it on if a word follows to take it.
_TAKING = word_set("like know go come give take say tell see keep let put make")
_PASSING = word_set("think believe seem feel look get become have enough well")
_OPINIONS = word_set("think believe")  # their negation reaches into the next clause
_SUBJECTS = word_set("i we he she they")
_PRAISE = word_set("better happier nicer easier friendlier more")  # couldn't be better
_BEFORE_NOUNS = word_set("no without any have enough")
_LONGEST_REACH = 12  # tokens


class Negation(NamedTuple):
    negator: int  # places among the tokens
    target: int
    word: Word


def negations(placed: Sequence[Placed]) -> Iterator[Negation]:
    done = 0
    for place in [place for place, each in enumerate(placed) if each.token.kind is Kind.NEGATOR]:
        if place < done or _is_idiom(placed, place):
            continue
        following = [each.token for each in placed[place + 1 : place + 1 + _LONGEST_REACH]]
        distance = _distance_to_target(following)
        if distance is None:
            continue
        target = place + 1 + distance
        done = target + 1
        # "not without" and "never not" cancel out, but "don't have no" is one negation.
        if sum(token.folded in ("not", "without") for token in following[:distance]) % 2:
            continue
        prefix = _prefix([placed[place].token, *following[:distance]])
        yield Negation(place, target, _negated(placed[target].token.word, prefix))
        while _folded(placed, target + 1) == "or" and _is_content(placed, target + 2):  # not clean or quiet
            target += 2
            yield Negation(target, target, _negated(placed[target].token.word, prefix))


def _is_idiom(placed: Sequence[Placed], place: int) -> bool:
    negator = placed[place].token.folded
    following = _folded(placed, place + 1)
    if negator == "no":
        return following == "matter"
    if following == "only" or (negator == "not" and following in ("just", "merely")):
        return True
    if negator == "not" and _folded(placed, place - 1) == "or" and _folded(placed, place - 2) == "whether":
        return True
    be = place + 2 if following == "have" else place + 1
    is_able = negator.startswith(("could", "can", "never")) or _folded(placed, place - 1) == "could"
    return is_able and _folded(placed, be) in ("be", "been") and _folded(placed, be + 1) in _PRAISE


def _distance_to_target(following: list[Token]) -> int | None:
    passed = None
    for distance, token in enumerate(following):
        if token.kind is Kind.CONTENT or token.lemma in _TAKING:
            return distance
        if token.lemma in _PASSING:
            passed = distance
        elif token.kind is Kind.SIGN and token.folded not in _QUOTES:
            break
        elif token.folded in _CLAUSE_ENDS:
            is_opinion = passed is not None and following[passed].lemma in _OPINIONS
            if not (token.folded in _SUBJECTS and (is_opinion or distance == 0)):  # why don't they pay
                break
    return passed


def _prefix(before: list[Token]) -> str:
    """It decides only the spelling: no problem, not happy."""
    words = [token.folded for token in before if token.folded not in ("a", "an", "the")]
    return "no" if words[-1] in _BEFORE_NOUNS else "not"


def _negated(word: Word, prefix: str) -> Word:
    return Word(word.key + NEGATED, f"{prefix} {word.spelling}", word.pos)


def _folded(placed: Sequence[Placed], place: int) -> str:
    return placed[place].token.folded if 0 <= place < len(placed) else ""


def _is_content(placed: Sequence[Placed], place: int) -> bool:
    return place < len(placed) and placed[place].token.kind is Kind.CONTENT
