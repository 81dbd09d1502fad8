"""The user's phrases, each as one token."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from topiccli.languages.english.text import Placed, placed_tokens, prepared
from topiccli.languages.english.tokens import Kind, Token
from topiccli.languages.hashed import HashedForms
from topiccli.languages.word import Word


class _Phrase(NamedTuple):
    tokens: list[Token]
    word: Word


def tokens_of(entry: str) -> list[Token]:
    return [each.token for each in placed_tokens(prepared(entry))]


def forms_of(tokens: Sequence[Token]) -> set[str]:
    """As it is spelled, and as lemmas. Like the keys of compounds, they have no spaces."""
    return {"".join(token.folded for token in tokens), "".join(token.lemma for token in tokens)}


class Phrases:
    def __init__(self, entries: Iterable[str], stopped: HashedForms) -> None:
        self._stopped = stopped
        self._by_first_lemma: dict[str, list[_Phrase]] = {}
        for entry in entries:
            if tokens := tokens_of(entry):
                word = Word("".join(token.word.key for token in tokens), entry, "phrase")
                self._by_first_lemma.setdefault(tokens[0].lemma, []).append(_Phrase(tokens, word))

    def joined(self, placed: list[Placed], text: str) -> list[Placed]:
        """The longest phrase wins."""
        if not self._by_first_lemma and not self._stopped.hashes:
            return placed
        joined = []
        first = 0
        while first < len(placed):
            matches = [*self._stopped_at(placed, first), *self._kept_at(placed, first, text)]
            if phrase := max(matches, key=lambda match: len(match.tokens), default=None):
                start = placed[first].start
                first += len(phrase.tokens)
                end = placed[first - 1].end
                key = phrase.word.key
                joined.append(Placed(Token(Kind.CONTENT, phrase.word, key, key, end - start), start, end))
            else:
                joined.append(placed[first])
                first += 1
        return joined

    def _kept_at(self, placed: list[Placed], first: int, text: str) -> Iterator[_Phrase]:
        for phrase in self._by_first_lemma.get(placed[first].token.lemma, ()):
            found = placed[first : first + len(phrase.tokens)]
            if (
                len(phrase.tokens) == 1
                and not phrase.word.spelling.islower()
                and found[0].token.kind is not Kind.CONTENT
            ):
                is_match = text[found[0].start : found[0].end] == phrase.word.spelling  # Will is not will
            else:
                is_match = len(found) == len(phrase.tokens) and all(map(_fits, phrase.tokens, found))
            if is_match:
                yield phrase

    def _stopped_at(self, placed: list[Placed], first: int) -> Iterator[_Phrase]:
        tokens = [placed[first].token]
        reach = max(self._stopped.reach(form[:2]) for form in forms_of(tokens))
        for last in range(first + 1, len(placed)):
            tokens = [*tokens, placed[last].token]
            forms = forms_of(tokens)
            if min(map(len, forms)) > reach:
                return
            for form in sorted(forms):
                if form in self._stopped:
                    yield _Phrase(tokens, Word(form, form, "phrase"))


def _fits(wanted: Token, found: Placed) -> bool:
    """A name has no inflections."""
    if wanted.word.pos == "proper":
        return wanted.folded == found.token.folded
    return wanted.lemma == found.token.lemma
