"""A user's stopwords. They are often names, so models and corpora hold only their hashes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from topiccli.languages.hashed import HashedForms
from topiccli.languages.normalize import fold
from topiccli.languages.registry import DEFAULT_LANGUAGE, language_named
from topiccli.languages.word import Word, affirmative_key
from topiccli.runtime.hashing import stable_hash


@dataclass(frozen=True)
class Stopwords:
    spellings: frozenset[int] = frozenset()  # one for each entry
    keys: frozenset[int] = frozenset()
    names: HashedForms = field(default_factory=HashedForms)  # these take with them the longer words that hold them
    phrases: HashedForms = field(default_factory=HashedForms)  # the analyser must find these before they can go
    language: str = field(default=DEFAULT_LANGUAGE, compare=False)  # the one that finds `names` in a word
    # The entries that this run was given, with their hashes. They are never saved.
    given: Mapping[str, frozenset[int]] = field(default_factory=dict, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.spellings)

    def __or__(self, other: "Stopwords") -> "Stopwords":
        return Stopwords(
            spellings=self.spellings | other.spellings,
            keys=self.keys | other.keys,
            names=self.names | other.names,
            phrases=self.phrases | other.phrases,
            language=other.language,
            given={**self.given, **other.given},
        )

    def matching(self, word: Word) -> set[int]:
        """The hashes by which this word is dropped."""
        return self.matching_whole(word) | self._names_in(word) if self else set()

    def matching_whole(self, word: Word) -> set[int]:
        spellings = {stable_hash(fold(word.spelling))}
        keys = {stable_hash(key) for key in {word.key, affirmative_key(word.key)}}
        return (spellings & self.spellings) | (keys & self.keys)

    def unmatched(self, words: Iterable[Word]) -> list[str]:
        matched = {found for word in words for found in self.matching(word)} if self.given else set()
        return [entry for entry, hashes in self.given.items() if matched.isdisjoint(hashes)]

    def settings(self) -> dict[str, Any]:
        return {
            "spellings": sorted(self.spellings),
            "keys": sorted(self.keys),
            "names": self.names.settings(),
            "phrases": self.phrases.settings(),
        }

    @classmethod
    def load(cls, settings: Mapping[str, Any], language: str) -> "Stopwords":
        return cls(
            spellings=frozenset(map(int, settings["spellings"])),
            keys=frozenset(map(int, settings["keys"])),
            names=HashedForms.load(settings["names"]),
            phrases=HashedForms.load(settings["phrases"]),
            language=language,
        )

    def _names_in(self, word: Word) -> set[int]:
        if not self.names.hashes:
            return set()
        return set(map(stable_hash, language_named(self.language).names_in(word, self.names)))
