"""Finding the words that a user's entry means, in any spelling or inflection."""

from collections.abc import Iterable
from functools import cache

from topiccli.languages.japanese.analyser import Analyser
from topiccli.languages.japanese.phrases import morphemes_of
from topiccli.languages.normalize import fold
from topiccli.languages.word import NEGATED, Word


class Entries:
    def __init__(self, entries: Iterable[str], is_prose: bool, with_negated: bool = False) -> None:
        self.entries = tuple(entries)
        self._with_negated = with_negated
        self._by_spelling: dict[str, list[str]] = {}
        self._by_key: dict[str, list[str]] = {}
        for entry in self.entries:
            self._by_spelling.setdefault(fold(entry), []).append(entry)
            for key in keys_of(entry) if is_prose else ():
                self._by_key.setdefault(key, []).append(entry)

    def __len__(self) -> int:
        return len(self.entries)

    def matching(self, word: Word) -> list[str]:
        if not self.entries:
            return []
        found = self._by_spelling.get(fold(word.spelling), []) + self._by_key.get(word.key, [])
        if self._with_negated and word.key.endswith(NEGATED):
            found += self._by_key.get(word.key.removesuffix(NEGATED), [])
        return found

    def unmatched(self, words: Iterable[Word]) -> list[str]:
        matched = {entry for word in words for entry in self.matching(word)} if self.entries else set()
        return [entry for entry in self.entries if entry not in matched]


def words_of(entry: str) -> list[Word]:
    return _plain_analyser().words(entry)


def keys_of(entry: str) -> set[str]:
    """As a phrase, and as a word or a compound."""
    as_word = "".join(word.key for word in words_of(entry))
    return {"".join(morpheme.key for morpheme in morphemes_of(entry)), as_word} - {""}


@cache
def _plain_analyser() -> Analyser:
    return Analyser()
