"""Finding the words that a user's entry means, in any spelling or inflection."""

from collections.abc import Iterable

from topiccli.languages.language import Language
from topiccli.languages.normalize import fold
from topiccli.languages.word import NEGATED, Word, affirmative_key


class Entries:
    def __init__(self, entries: Iterable[str], language: Language, with_negated: bool = False) -> None:
        self.entries = tuple(entries)
        self._with_negated = with_negated
        self._by_spelling: dict[str, list[str]] = {}
        self._by_key: dict[str, list[str]] = {}
        for entry in self.entries:
            self._by_spelling.setdefault(fold(entry), []).append(entry)
            for key in language.keys_of(entry):
                self._by_key.setdefault(key, []).append(entry)

    def __len__(self) -> int:
        return len(self.entries)

    def matching(self, word: Word) -> list[str]:
        if not self.entries:
            return []
        found = self._by_spelling.get(fold(word.spelling), []) + self._by_key.get(word.key, [])
        if self._with_negated and word.key.endswith(NEGATED):
            found += self._by_key.get(affirmative_key(word.key), [])
        return found

    def unmatched(self, words: Iterable[Word]) -> list[str]:
        matched = {entry for word in words for entry in self.matching(word)} if self.entries else set()
        return [entry for entry in self.entries if entry not in matched]
